import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import eigenscope as es
from eigenscope.vision.faces.distances import DISTANCES, distances, nearest
from eigenscope.vision.faces.pipeline import METHODS
from eigenscope.vision.faces.planes import to_pixels, to_planes
from eigenscope_resources import SAMPLES


@pytest.fixture(scope="module")
def orl():
    return es.read_faces(SAMPLES / "faces/orl")


def invented(counts, shape=(16, 12), seed=0):
    """Each person is a random picture, and each photo is that picture with some noise."""
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(len(counts)), counts)
    looks = rng.integers(0, 230, (len(counts), *shape), np.uint8)[person]
    return es.Faces.from_arrays(looks + rng.integers(0, 25, looks.shape, np.uint8), person)


@pytest.mark.parametrize(
    ("how", "rate"),
    [
        ({"method": "eigenfaces", "components": 40}, 0.885),
        ({"method": "2dpca", "components": 8}, 0.925),
        ({}, 0.915),
        ({"mean": "global"}, 0.93),
    ],
)
def test_orl_reference_rates(orl, how, rate):
    assert es.evaluate_faces(orl, **how).accuracy == pytest.approx(rate, abs=0.01)


def test_london_reference_rates(data):
    london = es.read_faces(data / "faces/london")
    for color, rate in {"grey": 0.353, "rgb": 0.363, "riq": 0.402}.items():
        found = es.evaluate_faces(london, color=color)
        assert found.accuracy == pytest.approx(rate, abs=0.01)
    assert found.notes == ("One image a person has no scatter, so the global mean is used.",)


def test_fisherfaces_halve_the_errors_of_eigenfaces(orl):
    def errors(method):
        runs = (es.evaluate_faces(orl, method, split="random", seed=seed) for seed in range(20))
        return sum((~run.correct).sum() for run in runs)

    assert 0 < errors("fisherfaces") <= errors("eigenfaces") / 2


def test_eigenfaces_agree_with_scikit_learn(orl):
    from sklearn.decomposition import PCA

    found = es.evaluate_faces(orl, "eigenfaces", 20, split="random", people=15)
    train, test = (orl.images.reshape(400, -1)[r] for r in (found.split.train, found.split.test))
    pca = PCA(20, svd_solver="full").fit(train)
    apart = cdist(pca.transform(test), pca.transform(train))
    assert np.array_equal(found.nearest, found.split.train[apart.argmin(axis=1)])
    assert found.neighbours(7).distances == pytest.approx(np.sort(apart[7])[:5], rel=1e-3)
    assert found.embedding.space.shares == pytest.approx(pca.explained_variance_ratio_, rel=1e-3)


def test_the_published_pipeline_follows_its_formulas():
    faces = invented([4] * 5, (17, 13, 3))
    found = es.evaluate_faces(faces, "riq", 3, 3, wavelet="db2", levels=1)
    riq = faces.images @ np.array([[1, 0, 0], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]]).T
    expected = np.zeros(15)
    for plane in np.moveaxis(riq, 3, 0):
        low = pywt.dwt2(plane, "db2", "periodization")[0].reshape(5, 4, 9, 7) / 2
        b = low[:, :3] - low[:, :3].mean(axis=1, keepdims=True)
        x = np.linalg.eigh(np.einsum("pnhi,pnhj->ij", b, b))[1][:, -3:]
        expected += np.linalg.norm((low[:, :3] - low[2, 3]) @ x, axis=2).sum(axis=2).ravel() / 3
    assert found.neighbours(2).distances == pytest.approx(np.sort(expected)[:5], rel=1e-3)


@given(st.sampled_from(DISTANCES), st.integers(1, 3), st.integers(1, 4), st.integers(0, 99))
def test_one_pass_gives_the_distances_of_every_count(distance, planes, length, seed):
    a, b = np.random.default_rng(seed).normal(size=(2, planes, 9, 6, length))

    def direct(count):
        metric = "cosine" if distance == "cosine" else "euclidean"
        parts = range(count) if distance == "columns" else [slice(count)]
        pairs = [(a[p, :, k], b[p, :, k]) for p in range(planes) for k in parts]
        return sum(cdist(x.reshape(9, -1), y.reshape(9, -1), metric) for x, y in pairs) / planes

    counts = [2, 3, 6]
    assert np.array_equal(nearest(a, b, counts, distance), [direct(c).argmin(1) for c in counts])
    assert distances(a, b, 4, distance) == pytest.approx(direct(4))


@pytest.mark.parametrize("color", ["rgb", "yiq", "riq"])
def test_colour_spaces_invert(color):
    images = invented([2], (4, 5, 3)).images
    assert to_pixels(to_planes(images, "haar", 0, color), color) == pytest.approx(images, abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_nothing_from_the_test_images_reaches_the_fit(orl, method):
    before = es.evaluate_faces(orl, method, split="random", seed=3, people=12)
    images = orl.images.copy()
    others = np.setdiff1d(np.arange(400), [*before.split.train, before.split.test[0]])
    images[others] = 255 - images[others, ::-1]
    after = es.evaluate_faces(
        replace(orl, images=images), method, split="random", seed=3, people=12
    )
    assert after.accuracy < before.accuracy / 2
    assert np.array_equal(after.embedding.space.axes, before.embedding.space.axes)
    assert np.array_equal(after.embedding.space.mean, before.embedding.space.mean)
    assert np.array_equal(after.neighbours(0).distances, before.neighbours(0).distances)


@pytest.mark.parametrize("method", ["riq", "2dpca", "eigenfaces"])
def test_all_components_rebuild_a_training_face(method):
    found = es.evaluate_faces(invented([3] * 4, (16, 12, 3)), method, 100)
    face, space = found.planes[0], found.embedding.space
    errors = [np.square(space.rebuild(face, d) - face).mean() for d in (1, 3, found.components)]
    assert errors[0] > errors[1] > 1e-4 > errors[2]
    assert f"There are only {found.components} components here." in found.notes


def test_unequal_counts_keep_an_image_to_test():
    found = es.evaluate_faces(invented([1, 2, 5, 8]), train_per_person=5, split="random")
    person = found.faces.person
    assert np.bincount(person[found.split.train]).tolist() == [1, 1, 4, 5]
    assert np.bincount(person[found.split.test]).tolist() == [0, 1, 1, 3]
    assert "People who train on fewer images: 3." in found.notes


def test_a_random_split_follows_its_seed_and_not_the_number_of_people(orl):
    def train(seed, people):
        return es.evaluate_faces(orl, "2dpca", split="random", seed=seed, people=people).split.train

    assert np.array_equal(train(1, 4), train(1, 9)[:20])
    assert not np.array_equal(train(1, 4), train(2, 4))


@given(
    st.sampled_from(list(METHODS)),
    st.lists(st.integers(1, 4), min_size=1, max_size=5),
    st.sampled_from([(1, 9), (9, 1), (5, 7), (33, 31, 3), (48, 48)]),
    st.sampled_from([None, 0, 9]),
)
def test_any_small_set_is_scored(method, counts, shape, levels):
    found = es.evaluate_faces(invented([2, *counts], shape), method, levels=levels)
    assert found.nearest.shape == found.split.test.shape
    assert np.isin(found.nearest, found.split.train).all()
    assert np.isfinite(found.neighbours(0).distances).all()


@pytest.mark.parametrize("convert", [lambda a: a / 255, lambda a: a * 1e-30, lambda a: a + 5e6])
def test_the_scale_of_the_values_does_not_matter(orl, convert):
    faces = es.Faces.from_arrays(convert(orl.images[:100].astype(float)), orl.person[:100])
    expected = es.evaluate_faces(orl, people=10).nearest
    assert np.array_equal(es.evaluate_faces(faces).nearest, expected)


def test_threads_do_not_change_the_result(set_threads):
    faces, results = invented([10] * 80, (4, 4)), []
    for threads in 1, 3:
        set_threads(threads)
        results.append(es.evaluate_faces(faces, components=1).nearest)
    assert np.array_equal(*results)


@pytest.mark.parametrize("method", METHODS)
def test_a_photo_is_named_only_if_someone_is_close(orl, method):
    found = es.evaluate_faces(orl, method, split="random", people=30)
    known = found.split.test[::5]
    named = [found.identify(orl.images[row]).name == orl.names[orl.person[row]] for row in known]
    strangers = [found.identify(image).name is not None for image in orl.images[300::4]]
    assert np.mean(named) > 0.7 > 0.3 > np.mean(strangers)
    assert found.identify(es.read_image(SAMPLES / "images/chelsea.png")).name is None
    enlarged = orl.images[found.split.train[7]].repeat(4, 0).repeat(4, 1)
    assert found.identify(np.dstack([enlarged / 255] * 3)).name == "s2"


@pytest.mark.parametrize(
    ("faces", "how", "cause"),
    [
        (invented([4]), {}, "at least two people"),
        (invented([1, 1, 1]), {}, "only one image"),
        (invented([3, 3]), {"train_per_person": 3}, "leaves none to test; the most is 2"),
        (invented([3, 3]), {"people": 3}, "There are 2 people"),
        (invented([3, 3]), {"components": 0}, "components"),
        (invented([3, 3]), {"method": "lda"}, "method must be one of"),
        (invented([3, 3]), {"wavelet": "morl"}, "wavelet must be one of"),
        (es.Faces.from_arrays(np.full((6, 40, 40), 77), "aaabbb"), {}, "all alike"),
        (np.zeros((4, 8, 8)), {}, "read_faces"),
    ],
)
def test_what_cannot_be_scored_says_why(faces, how, cause):
    with pytest.raises(es.InputError, match=cause):
        es.evaluate_faces(faces, **how)


def test_4000_faces_take_memory_in_proportion():
    def peak(people):
        faces = invented([10] * people, (32, 24))
        tracemalloc.start()
        accuracy = es.evaluate_faces(faces).accuracy
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert accuracy == 1
        return size

    assert peak(400) < min(4 * peak(100), 4 * 2000**2)  # less than one table of all distances
