import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import eigenscope as es
from eigenscope.vision.codec.bases import Basis, block_statistics, dct_basis
from eigenscope.vision.codec.packing import pack, unpack
from eigenscope_resources import SAMPLES

COUNTS = (4, 8, 16)


@pytest.fixture(scope="module")
def camera():
    return es.read_image(SAMPLES / "images/camera.png").reshape(256, 2, 256, 2).mean(axis=(1, 3))


@pytest.fixture(scope="module")
def cat():
    return es.read_image(SAMPLES / "images/chelsea.png")


def psnrs(image, **how):
    return np.array([es.compress_image(image, count, **how).psnr for count in COUNTS])


@st.composite
def images(draw):
    shape = (draw(st.integers(1, 40)), draw(st.integers(1, 40)), *draw(st.sampled_from([(), (3,)])))
    dtype = draw(st.sampled_from([np.uint8, np.uint16]))
    return np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def test_reference_figures(camera):
    assert_allclose(psnrs(camera), [24.67, 27.41, 30.65], atol=0.006)
    assert_allclose(psnrs(camera, method="dct"), [24.12, 27.01, 29.63], atol=0.006)


def test_the_published_rate_stalls_below_the_dct(camera):
    stalled = psnrs(camera, method="sanger", rate=5e-8, epochs=1000)
    assert (stalled > [24, 26, 27.5]).all()
    assert (stalled < psnrs(camera, method="dct"))[1:].all()


@pytest.mark.parametrize("name", ["kodim03.png", "kodim13.png", "kodim19.png"])
def test_networks_match_exact_pca_on_photographs(data, name):
    photo = es.read_image(data / "images" / name)
    if name != "kodim19.png":
        photo = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    exact = psnrs(photo)
    assert_allclose(psnrs(photo, method="sanger"), exact, atol=0.05)
    assert_allclose(psnrs(photo, method="apex"), exact, atol=0.2)


def test_oja_learns_the_first_component(camera):
    result = es.compress_image(camera, method="oja")
    assert result.ratio == 64
    assert result.psnr == pytest.approx(es.compress_image(camera, 1).psnr, abs=0.01)


def test_a_diverging_rate_is_an_error(camera):
    with pytest.raises(es.NoModelError, match="diverged"):
        es.compress_image(camera, method="sanger", rate=1e-4)


@given(images(), st.sampled_from([4, 8, 16]), st.sampled_from(["pca", "dct"]))
def test_all_components_give_the_image_back(image, block, method):
    result = es.compress_image(image, block**2 * (3 if image.ndim == 3 else 1), block, method)
    assert result.reconstruction.dtype == image.dtype
    assert_array_equal(result.reconstruction, image)
    assert (result.psnr, result.ratio, result.ssim) == (np.inf, 1, 1)


def test_agrees_with_scikit_learn_and_scikit_image(cat):
    from skimage.metrics import peak_signal_noise_ratio, structural_similarity
    from sklearn.decomposition import PCA

    image = cat[:296, :448]
    rows = image.reshape(37, 8, 56, 8, 3).swapaxes(1, 2).reshape(-1, 192).astype(float)
    peer = PCA(10, svd_solver="full").fit(rows)
    rebuilt = peer.inverse_transform(peer.transform(rows)).reshape(37, 56, 8, 8, 3).swapaxes(1, 2)
    result = es.compress_image(image, 10)
    copy = result.reconstruction
    assert_allclose(copy, rebuilt.reshape(image.shape).clip(0, 255), atol=0.51)
    assert result.psnr == pytest.approx(peak_signal_noise_ratio(image, copy))
    assert result.snr == pytest.approx(
        10 * np.log10((rows**2).sum() / ((1.0 * image - copy) ** 2).sum())
    )
    how = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 2}
    assert result.ssim == pytest.approx(structural_similarity(image, copy, **how), abs=1e-4)


def test_the_dct_is_scipys_in_zigzag_order():
    from scipy.fft import dctn

    block = np.random.default_rng(0).normal(size=(8, 8))
    zigzag = [0, 1, 8, 16, 9, 2, 3, 10, 17, 24]
    expected = dctn(block, norm="ortho").ravel()[zigzag]
    assert_allclose(dct_basis(8, 1).axes[:10] @ block.ravel(), expected)


@pytest.mark.parametrize("method", ["pca", "dct", "oja", "sanger", "apex"])
@pytest.mark.parametrize("level", [0, 77])
def test_a_flat_image_is_exact(method, level):
    flat = np.full((20, 27), level, np.uint8)
    assert_array_equal(es.compress_image(flat, method=method, epochs=3).reconstruction, flat)


def test_depth_and_layout_do_not_change_the_quality(cat):
    expected = es.compress_image(cat).psnr
    frozen = np.asfortranarray(cat)
    frozen.flags.writeable = False
    for same in cat.astype(">u2") * 257, cat / np.float32(255), cat.astype(int), frozen:
        assert es.compress_image(same).psnr == pytest.approx(expected, abs=0.05)


def test_threads_do_not_change_the_result(cat, set_threads):
    large = np.tile(cat, (3, 2, 1))
    results = []
    for count in 1, 3:
        set_threads(count)
        results.append(es.compress_image(large).reconstruction)
    assert_array_equal(*results)


@pytest.mark.parametrize(
    ("image", "how", "cause"),
    [
        (np.zeros(9), {}, "shape"),
        (np.zeros((0, 9)), {}, "shape"),
        (np.zeros((9, 9, 2)), {}, "shape"),
        (np.full((9, 9), np.nan), {}, "NaN"),
        (np.zeros((9, 9)), {"components": 65}, "64 components"),
        (np.zeros((9, 9)), {"block": 5}, "block"),
        (np.zeros((9, 9)), {"method": "jpeg"}, "method"),
        (np.zeros((9, 9)), {"quantization": -1}, "quantization"),
    ],
)
def test_bad_input_names_its_cause(image, how, cause):
    with pytest.raises(es.InputError, match=cause):
        es.compress_image(image, **how)


@given(images(), st.sampled_from(["pca", "dct"]), st.sampled_from([1e-9, 0.5, 20, 1000]))
def test_the_counted_bytes_alone_rebuild_the_picture(image, method, step):
    result = es.compress_image(image, 12, method=method, quantization=step)
    packed = pack(result.coded)
    assert len(packed) == result.size
    assert_allclose(unpack(packed).astype(int), result.reconstruction, atol=1)


def test_a_coarser_step_costs_quality_and_saves_bytes_and_the_basis_is_paid_for(camera):
    fine, coarse = (es.compress_image(camera, 16, quantization=step) for step in (4, 32))
    assert es.compress_image(camera, 16).psnr - 0.1 < fine.psnr > coarse.psnr
    assert coarse.size < fine.size / 2
    corner = camera[96:128, 96:128]
    sizes = [es.compress_image(corner, 15, 8, m, quantization=8).size for m in ("pca", "dct")]
    assert sizes[0] > sizes[1] + 15 * 64 / 2


def test_errors_follow_from_the_covariance_for_any_axes(camera):
    rng = np.random.default_rng(0)
    basis = Basis(4, rng.normal(100, 9, 16), rng.normal(0, 0.2, (5, 16)))
    rows = camera.reshape(64, 4, 64, 4).swapaxes(1, 2).reshape(-1, 16) - basis.mean
    expected = [((rows - rows @ basis.axes[:m].T @ basis.axes[:m]) ** 2).mean() for m in range(6)]
    assert_allclose(block_statistics(camera, 4).errors(basis), expected)


@pytest.mark.parametrize("shrink", [2, 8])
def test_a_shrunken_window_is_the_average_or_a_sample_of_the_picture(camera, shrink):
    result = es.compress_image(camera)
    window, blocks = result.reconstruction[16:48, 40:104], (slice(2, 6), slice(5, 13))
    average = window.reshape(32 // shrink, shrink, -1, shrink).mean(axis=(1, 3))
    assert_allclose(result.coded.rebuild(*blocks, shrink)[..., 0], average)
    assert_allclose(
        result.coded.rebuild(*blocks, shrink, False)[..., 0], window[::shrink, ::shrink]
    )


def test_values_whose_squares_overflow_are_refused():
    with pytest.raises(es.InputError, match="at most"):
        es.compress_image(np.eye(16) * -1e200)
