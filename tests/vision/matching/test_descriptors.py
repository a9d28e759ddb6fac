import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import eigenscope as es
from eigenscope.vision.matching.features import detect
from eigenscope.vision.matching.nearest import two_nearest
from eigenscope_resources import SAMPLES


@pytest.fixture(scope="module")
def sift():
    images = (es.read_image(SAMPLES / "pairs" / name) for name in ("box.png", "box_in_scene.png"))
    return [detect(image).descriptors for image in images]


def assert_brute_force(a, b):
    rows, distances = two_nearest(a, b)
    table = cdist(a, b)
    expected = np.argsort(table, axis=1, kind="stable")[:, :2]
    assert np.array_equal(rows, expected)
    assert np.allclose(distances, np.take_along_axis(table, expected, 1), rtol=1e-12, atol=0)


@given(st.integers(1, 70), st.integers(2, 700), st.integers(1, 140), st.booleans())
def test_any_shape_gives_what_brute_force_gives(n, m, d, ties):
    random = np.random.default_rng(n * m)
    a, b = (random.normal(size=(count, d)) for count in (n, m))
    assert_brute_force(*((np.rint(a), np.rint(b)) if ties else (a, b)))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x * 1e-100,
        lambda x: x + 1e9,
        lambda x: np.vstack([x, x[:1] * 1e12]),
        lambda x: x * np.geomspace(1e-4, 1e4, len(x))[:, None],
        lambda x: np.rint(x[:, :1] * 3) * 1000 + x * 1e-3,
        lambda x: np.tile(x[:9], (40, 1)),
        lambda x: x * 0,
    ],
    ids=["tiny", "offset", "far", "uneven", "clustered", "copies", "equal"],
)
def test_awkward_vectors_give_what_brute_force_gives(spoil):
    random = np.random.default_rng(1)
    assert_brute_force(spoil(random.normal(size=(300, 6))), spoil(random.normal(size=(1500, 6))))


def test_without_pca_the_matches_are_opencvs(sift):
    found = cv2.BFMatcher().knnMatch(*sift, k=2)
    expected = [[p.queryIdx, p.trainIdx] for p, q in found if p.distance < 0.75 * q.distance]
    assert len(expected) > 50
    assert es.match_descriptors(*sift, None, 0.75).pairs.tolist() == expected


@pytest.mark.parametrize("components", [2, 7, 20, 128])
def test_with_pca_the_matches_are_brute_forces_on_pooled_components(sift, components):
    pooled = np.vstack(sift).astype(float)
    axes = np.linalg.svd(pooled - pooled.mean(axis=0), full_matrices=False)[2][:components]
    table = cdist(sift[0] @ axes.T, sift[1] @ axes.T)
    best = np.sort(table, axis=1)
    rows = np.flatnonzero(best[:, 0] < 0.6 * best[:, 1])
    expected = np.column_stack([rows, table.argmin(axis=1)[rows]])
    assert np.array_equal(es.match_descriptors(*sift, components).pairs, expected)


def test_type_layout_and_threads_do_not_matter(sift, set_threads):
    a, b = sift
    expected = es.match_descriptors(a, b).pairs
    frozen = np.asfortranarray(b, np.float64)
    frozen.flags.writeable = False
    set_threads(1)
    for x, y in (
        (a.astype(np.uint8), b.astype(np.uint8)),
        (a.tolist(), frozen),
        (a * 1e30, b * 1e30),
    ):
        assert np.array_equal(es.match_descriptors(x, y).pairs, expected)


def test_no_table_of_all_distances_is_held():
    a, b = np.random.default_rng(0).random((2, 6000, 24), np.float32)
    es.match_descriptors(a[:50], b[:50])
    tracemalloc.start()
    es.match_descriptors(a, b)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(a) * len(b) / 2


@pytest.mark.parametrize(("n", "m"), [(0, 0), (0, 5), (5, 0), (5, 1)])
def test_with_nothing_to_compare_nothing_matches(n, m):
    a, b = np.random.default_rng(0).random((2, 5, 128))
    assert es.match_descriptors(a[:n], b[:m]).pairs.shape == (0, 2)


@pytest.mark.parametrize(
    ("b", "options", "cause"),
    [
        (np.ones((3, 64)), {}, "differ in length"),
        (np.ones(128), {}, "shape"),
        (np.full((3, 128), np.nan), {}, "finite"),
        (np.ones((3, 128)), {"components": 129}, "at most 128"),
        (np.ones((3, 128)), {"components": 0}, "at least 1"),
        (np.ones((3, 128)), {"ratio": 1.5}, "at most 1"),
    ],
)
def test_bad_input_names_its_cause(b, options, cause):
    with pytest.raises(es.InputError, match=cause):
        es.match_descriptors(np.ones((3, 128)), b, **options)
