import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import least_squares

import eigenscope as es
from accuracy.matches import errors_over_seeds, magsac, ours, real_matches
from consensus.planted_pairs import TRUTH, pairs_among_outliers, project
from eigenscope.consensus.models.homography import Homography

CORNERS = np.array([(0, 0), (1000, 0), (1000, 1000), (0, 1000.0)])


def corner_error(matrix):
    return np.hypot(*(project(matrix, CORNERS) - project(TRUTH, CORNERS)).T).mean()


@pytest.mark.parametrize("threshold", [None, 3])
def test_four_correspondences_map_exactly(threshold):
    src = [(320, 512), (960, 512), (0, 1024), (1280, 1024)]
    dst = [(0, 0), (1280, 0), (0, 1024), (1280, 1024)]
    fit = es.fit_homography(src, dst, threshold=threshold)
    assert project(fit.model.matrix, src) == pytest.approx(np.array(dst), abs=1e-9)
    assert fit.inliers.all()
    assert fit.weak


@given(st.integers(0, 10**6), st.integers(4, 40))
def test_exact_pairs_give_the_exact_matrix(seed, count):
    src = np.vstack([CORNERS, np.random.default_rng(seed).uniform(0, 1000, (count - 4, 2))])
    fit = es.fit_homography(src, project(TRUTH, src), seed=seed)
    assert corner_error(fit.model.matrix) < 1e-7
    assert fit.inliers.all()


@pytest.mark.parametrize("share", [0.9, 0.3, 0.15])
@pytest.mark.parametrize("threshold", [None, 3.5])
def test_it_is_as_accurate_as_least_squares_on_the_true_inliers(share, threshold):
    src, dst, good = pairs_among_outliers(2000, share)
    fit = es.fit_homography(src, dst, threshold=threshold)
    ideal = cv2.findHomography(src[good], dst[good])[0]
    assert corner_error(fit.model.matrix) < corner_error(ideal) + 0.1
    assert (fit.inliers != good).mean() < 0.01
    assert fit.threshold == pytest.approx(3.5, rel=0.15)
    assert np.array_equal(fit.inliers, fit.model.distances(src, dst) <= fit.threshold)
    assert not fit.weak


def test_the_refit_minimises_geometric_error():
    src, dst, _ = pairs_among_outliers(200, 1.0, noise=5)

    def residuals(h):
        return (project(np.append(h, 1).reshape(3, 3), src) - dst).ravel()

    best = least_squares(residuals, TRUTH.ravel()[:8], x_scale="jac", method="lm")
    found = es.fit_homography(src, dst, threshold=100).model.matrix
    assert np.square(residuals(found.ravel()[:8])).sum() == pytest.approx(2 * best.cost, rel=1e-6)


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (0.01, (5e5, 5.4e6))])
def test_either_side_may_have_any_units(scale, offset):
    src, dst, good = pairs_among_outliers(500, 0.5)
    for a, b in (src * scale + offset, dst), (src, dst * scale + offset):
        assert (es.fit_homography(a, b).inliers != good).mean() < 0.01


def test_gaps_and_a_far_point_are_outliers():
    src, dst, good = pairs_among_outliers(500, 0.5)
    src[0], dst[1], good[:2] = np.nan, 1e15, False
    src.flags.writeable = False
    fit = es.fit_homography(src, dst)
    assert fit.skipped == 1
    assert (fit.inliers != good).mean() < 0.01


@pytest.mark.parametrize("threshold", [None, 3])
@pytest.mark.parametrize(
    ("count", "noise", "strays"),
    [(4, 0, 0), (50, 0, 0), (12, 0.3, 0), (200, 0.5, 0), (200, 0.5, 60)],
)
def test_collinear_points_are_refused(count, noise, strays, threshold):
    random = np.random.default_rng(count)
    line = np.linspace(0, 1000, count)[:, None] * (0.8, 0.6)
    src, dst = (
        np.vstack([xy + random.normal(0, noise, xy.shape), random.uniform(0, 800, (strays, 2))])
        for xy in (line, project(TRUTH, line))
    )
    with pytest.raises(es.NoModelError, match="line"):
        es.fit_homography(src, dst, threshold=threshold)


def test_a_mirror_fits_unless_it_is_ruled_out():
    src, dst, _ = pairs_among_outliers(100, 1.0, noise=0)
    with pytest.raises(es.NoModelError, match="mirrored"):
        es.fit_homography(src, dst * (1, -1), allow_mirror=False)
    flipped = es.fit_homography(src, dst * (1, -1)).model.matrix
    assert corner_error(np.diag([1, -1, 1]) @ flipped) < 1e-6


@pytest.mark.parametrize("targets", [300, 6])
@pytest.mark.parametrize("seed", range(3))
def test_chance_and_many_to_one_matches_are_refused(seed, targets):
    random = np.random.default_rng(seed)
    dst = random.uniform(0, 1000, (targets, 2))[np.arange(300) % targets]
    with pytest.raises(es.NoModelError):
        es.fit_homography(random.uniform(0, 1000, (300, 2)), dst, seed=seed)


@pytest.mark.parametrize(
    ("src", "dst", "cause"),
    [
        (CORNERS[:3], CORNERS[:3], "at least 4"),
        (CORNERS, CORNERS[:3], "has 4 points"),
        (np.zeros((4, 3)), CORNERS, "shape"),
        (CORNERS, CORNERS + np.inf, "infinity"),
    ],
)
def test_bad_input_names_its_cause(src, dst, cause):
    with pytest.raises(es.InputError, match=cause):
        es.fit_homography(src, dst)


def test_the_uncertainty_is_the_scatter_of_repeated_fits():
    random = np.random.default_rng(5)
    truth = Homography(np.array([[0.9, 0.2, 30], [-0.1, 1.1, 5], [4e-4, -2e-4, 1]]))
    src, at = random.uniform(300, 500, (25, 2)), np.array([(400.0, 400), (0, 0), (800, 100)])
    errors, foretold = [], []
    for _ in range(300):
        dst = truth.apply(src) + random.normal(0, 0.3, src.shape)
        found = Homography(cv2.findHomography(src, dst)[0])
        errors.append(found.distances(at, truth.apply(at)))
        foretold.append(found.uncertainty(src, dst, at))
    expected = np.sqrt(np.square(errors).mean(axis=0))
    assert np.mean(foretold, axis=0) == pytest.approx(expected, rel=0.1)
    assert expected[1] > 10 * expected[0]


@pytest.mark.parametrize("count", [4, 7, 30])
def test_control_points_from_a_map_to_pixels_fit(count):
    pixels = np.vstack([CORNERS, np.random.default_rng(0).uniform(0, 1000, (count - 4, 2))])
    ground = project(TRUTH, pixels) * (0.2, -0.2) + (512_000, 5_403_000)
    fit = es.fit_homography(ground, pixels)
    assert fit.inliers.all() and fit.model.apply(ground) == pytest.approx(pixels, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_two_walls_are_not_merged_and_the_second_is_mentioned(seed):
    src, dst, good = pairs_among_outliers(500, 0.7, 0.5, seed)
    assert not es.fit_homography(src, dst).note
    second = good & (src[:, 0] > 600)
    dst[second, 0] += 0.1 * (src[second, 0] - 600)
    fit = es.fit_homography(src, dst)
    assert fit.model.distances(src, dst)[good & ~second].mean() < 1 and fit.threshold < 3
    assert int(fit.note.split()[1]) == pytest.approx(second.sum(), rel=0.3)


@pytest.mark.parametrize("seed", range(3))
def test_a_few_patches_that_match_by_repetition_are_no_plane(seed):
    random = np.random.default_rng(seed)
    patches = np.repeat(random.uniform(100, 900, (4, 4)), 20, axis=0)
    patches += np.tile(random.uniform(-25, 25, (80, 2)), 2) + random.normal(0, 1, (80, 4))
    pairs = np.vstack([patches, random.uniform(0, 1000, (200, 4))])
    with pytest.raises(es.NoModelError):
        es.fit_homography(pairs[:, :2], pairs[:, 2:])


def test_real_matches_are_right_as_often_as_magsacs_and_wrong_half_as_often(data):
    sets = real_matches(data)
    found, peer = (
        np.array([errors_over_seeds(m, *each) for each in sets.values()]) for m in (ours, magsac)
    )
    assert (found < 5).sum() >= (peer < 5).sum() and (found > 10).sum() <= (peer > 10).sum() / 2
    pairs, truth = sets["EVD_cafe"]
    false = pairs[np.abs(pairs[:, None] - truth[:, :4]).max(axis=2).min(axis=1) > 1]
    assert np.isnan(errors_over_seeds(ours, false, truth)).all()
