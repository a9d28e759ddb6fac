"""Homographies from real matches, and from large photos."""

import cv2
import numpy as np

import eigenscope as es
from eigenscope.vision.matching.warps import corner_error

SEEDS = 5
LARGE = [
    ("graf", 2),
    ("graf", 3),
    ("graf", 4),
    ("boat", 2),
    ("boat", 3),
    ("bikes", 3),
    ("leuven", 3),
]


def real_matches(data):
    def load(path):
        return np.loadtxt(path, delimiter=",", skiprows=1)

    paths = sorted((data / "real/matches").glob("*_truth.csv"))
    names = [path.stem.removesuffix("_truth") for path in paths]
    return {n: (load(p.with_stem(n)), load(p)) for n, p in zip(names, paths, strict=True)}


def ours(pairs, seed):
    try:
        return es.fit_homography(pairs[:, :2], pairs[:, 2:], seed=seed).model.matrix
    except es.NoModelError:
        return None


def magsac(pairs, seed):
    """OpenCV takes no seed, so the rows are shuffled."""
    src, dst = np.hsplit(np.random.default_rng(seed).permutation(pairs), 2)
    return cv2.findHomography(src, dst, cv2.USAC_MAGSAC, 3.0, maxIters=10_000, confidence=0.999)[0]


def errors_over_seeds(method, pairs, truth):
    """The mean transfer distance on the plane that fits best; NaN for a refusal."""
    errors = np.full(SEEDS, np.nan)
    for seed in range(SEEDS):
        if (matrix := method(pairs, seed)) is not None:
            off = es.Homography(matrix).distances(truth[:, :2], truth[:, 2:4])
            errors[seed] = min(off[truth[:, 4] == plane].mean() for plane in set(truth[:, 4]))
    return errors


def opencv_images(a, b):
    (keys_a, first), (keys_b, second) = (
        cv2.SIFT_create().detectAndCompute(p, None) for p in (a, b)
    )
    found = cv2.FlannBasedMatcher().knnMatch(first, second, k=2)
    kept = [one for one, two in found if one.distance < 0.75 * two.distance]
    return magsac(np.array([(*keys_a[m.queryIdx].pt, *keys_b[m.trainIdx].pt) for m in kept]), 0)


def report(data):
    yield "| Method | Under 5 px | 5 to 10 px | Accepted over 10 px | Refused |"
    yield "| --- | --- | --- | --- | --- |"
    for label, method in ("Eigenscope, no threshold", ours), ("OpenCV MAGSAC, 3 px", magsac):
        errors = np.ravel(
            [errors_over_seeds(method, *each) for each in real_matches(data).values()]
        )
        counts = *np.histogram(errors, [0, 5, 10, np.inf])[0], np.isnan(errors).sum()
        yield f"| {label} | " + " | ".join(map(str, counts)) + " |"

    yield ""
    yield "| Oxford photo 1 to | Enlarged | Eigenscope | OpenCV SIFT and MAGSAC |"
    yield "| --- | --- | --- | --- |"
    table = []
    for zoom in 2, 3:
        grow = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]])
        for scene, number in LARGE:
            folder = data / "oxford" / scene
            photos = (cv2.imread(str(folder / f"img{n}.png"), 0) for n in (1, number))
            a, b = (
                cv2.resize(p, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC) for p in photos
            )
            truth = es.Homography(
                grow @ np.loadtxt(folder / f"H1to{number}p") @ np.linalg.inv(grow)
            )
            found = es.match_images(a, b).homography, es.Homography(opencv_images(a, b))
            table.append([corner_error(each, truth, a.shape) for each in found])
            yield f"| {scene} {number} | {zoom}× | {table[-1][0]:.2f} | {table[-1][1]:.2f} |"
    yield "| Mean | | {:.2f} | {:.2f} |".format(*np.mean(table, axis=0))
