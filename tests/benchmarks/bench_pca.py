"""Image compression, learning networks and PCA of tables."""

from functools import partial

import cv2
import numpy as np
from sklearn.decomposition import PCA, KernelPCA

import eigenscope as es
from benchmarks.harness import Race
from eigenscope.subspace.kernel_pca import fit_kernel_pca
from eigenscope.subspace.training import train_network
from eigenscope.vision.codec.blocks import cut_blocks
from eigenscope_resources import SAMPLES

TITLE = "PCA and image compression"


def photo(megapixels, name):
    """A sample tiled to size, so that it keeps a photograph's detail."""
    tile = es.read_image(SAMPLES / "images" / name)[:-3, :-5]
    height, width = (round(side * (megapixels / 12) ** 0.5 / 16) * 16 for side in (3000, 4000))
    return cv2.copyMakeBorder(
        tile, 0, height - len(tile), 0, width - tile.shape[1], cv2.BORDER_REFLECT
    )


def our_psnr(image, components):
    return es.compress_image(image, components).psnr


def scikit_psnr(image, components):
    grid = image.reshape(len(image) // 8, 8, image.shape[1] // 8, -1).swapaxes(1, 2)
    rows = grid.reshape(-1, 8 * grid.shape[3]).astype(np.float32)
    pca = PCA(components, svd_solver="covariance_eigh")
    rebuilt = pca.inverse_transform(pca.fit_transform(rows))
    np.rint(rebuilt, out=rebuilt).clip(0, 255, out=rebuilt)
    picture = rebuilt.astype(np.uint8).reshape(grid.shape).swapaxes(1, 2).reshape(image.shape)
    assert picture.shape == image.shape
    rebuilt -= rows
    return 10 * np.log10(255**2 / np.vecdot(rebuilt, rebuilt).mean() * rows.shape[1])


def our_sanger(samples, epochs):
    return train_network(samples, 8, "sanger", 5e-8, epochs).filters()


def numpy_sanger(samples, epochs, start):
    weights = start.copy()
    for _ in range(epochs):
        for x in samples:
            y = weights @ x
            weights += (5e-8 * y)[:, None] * (x - np.cumsum(y[:, None] * weights, axis=0))
    return weights


def races(scale):
    for name, kind, components, target in (
        ("camera.png", "grey", 8, 3),
        ("camera.png", "grey", 32, None),
        ("coffee.png", "colour", 16, None),
    ):
        image = photo(12 * scale, name)
        yield Race(
            f"{12 * scale:g}-megapixel {kind} photo, {components} components, picture and PSNR",
            partial(our_psnr, image, components),
            {"scikit-learn, float32": partial(scikit_psnr, image, components)},
            target,
            lambda psnr: f"{psnr:.2f} dB",
        )

    samples = cut_blocks(es.read_image(SAMPLES / "images/camera.png")[::2, ::2], 8).astype(float)
    epochs = round(200 * scale)
    start = train_network(samples, 8, "sanger", 5e-8, 1).filters(0)
    yield Race(
        f"Sanger's rule, 8 neurons, {epochs} epochs of 1,024 blocks",
        partial(our_sanger, samples, epochs),
        {"NumPy, sample by sample": partial(numpy_sanger, samples, epochs, start)},
        30,
        lambda w: f"RMS error {np.sqrt(np.mean((samples - samples @ w.T @ w) ** 2)):.2f}",
        repeats=3,
    )

    rng = np.random.default_rng(0)
    for rows, columns, kept in (round(200_000 * scale), 50, 10), (200, round(10_000 * scale), 40):
        values = rng.normal(size=(rows, columns)) / np.arange(1, columns + 1) ** 0.5
        yield Race(
            f"PCA of a {rows:,} × {columns:,} table, {kept} components",
            lambda values=values, kept=kept: es.fit_pca(values, kept).variances,
            {"scikit-learn": lambda v=values, k=kept: PCA(k).fit(v).explained_variance_},
            accuracy=lambda variances: f"variance found {variances.sum():.5f}",
        )

    survey = rng.normal(size=(round(1_000_000 * scale), 3)) * (1, 0.1, 0.001) + (5e5, 5e6, 0)
    yield Race(
        f"PCA of {len(survey):,} thin points in survey coordinates",
        lambda: es.fit_pca(survey).variances,
        {"scikit-learn, full SVD": lambda: PCA(svd_solver="full").fit(survey).explained_variance_},
        accuracy=lambda variances: f"least spread {variances[-1] ** 0.5:.5f} (true 0.001)",
    )

    cloud = rng.normal(size=(round(3000 * scale**0.5), 2)) * (2, 1)
    yield Race(
        f"Kernel PCA of {len(cloud):,} points",
        lambda: fit_kernel_pca(cloud, 2, 1.0).transform(cloud),
        {"scikit-learn": lambda: KernelPCA(2, kernel="rbf", gamma=0.5).fit_transform(cloud)},
        accuracy=lambda scores: f"variance found {scores.var(axis=0).sum():.4f}",
    )
