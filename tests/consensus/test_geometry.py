"""Curves in a plane: whichever way it is turned, among placeholders, and several at once."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from accuracy.lines import STRUCTURES, attempt, structures_found
from consensus.planted import circle_among_outliers, degrees_between, line_among_outliers, turned

SEEDS, DEGREES = st.integers(0, 10**6), st.floats(0, 180)


@given(SEEDS, DEGREES, st.sampled_from([1, 3, 8, 40]))
def test_a_rectangle_of_noise_is_a_line_only_if_it_is_a_strip(seed, degrees, length):
    xy = turned(np.random.default_rng(seed).random((300, 2)) * (length, 1), degrees)
    assert (attempt(xy, residuals="perpendicular") is None) == (length < 15)


@given(SEEDS, DEGREES, st.sampled_from([0, 0.1, 0.7]))
def test_the_line_turns_with_its_points_in_any_order(seed, degrees, outliers):
    xy, _ = line_among_outliers(seed, outliers=outliers)
    order = np.random.default_rng(seed).permutation(len(xy))
    plain, other = (
        es.fit_line(each, residuals="perpendicular") for each in (xy, turned(xy[order], degrees))
    )
    assert degrees_between(turned(plain.model.normal, degrees), other.model.normal) < 0.3
    assert (plain.inliers[order] != other.inliers).mean() < 0.03


@pytest.mark.parametrize("method", ["ransac", "textbook"])
@pytest.mark.parametrize("threshold", [None, 0.03])
@pytest.mark.parametrize("copies", [200, 100_000])
def test_many_copies_of_one_point_count_once(method, threshold, copies):
    xy, normal = line_among_outliers(0, outliers=0.4, angle=2.2)
    fit = es.fit_line(np.vstack([xy, np.zeros((copies, 2))]), method, threshold=threshold)
    assert degrees_between(fit.model.normal, normal) < 1 and not fit.inliers[300:].any()


def test_copies_on_the_model_are_inliers_with_no_more_say_than_one():
    xy = line_among_outliers(0, outliers=0.4, angle=np.pi / 4)[0]
    copies = np.tile((0.02, 0), (5000, 1))
    once, often = (
        es.fit_line(np.vstack([xy, each]), threshold=0.03) for each in (copies[:1], copies)
    )
    assert often.inliers[300:].all()
    assert (often.model.slope, often.rms) == pytest.approx((once.model.slope, once.rms))


@pytest.mark.parametrize("threshold", [None, 0.02])
def test_missing_depth_at_the_origin_tilts_no_plane(threshold):
    random = np.random.default_rng(0)
    wall = np.column_stack([random.uniform(-1, 1, (3000, 2)), random.normal(2, 0.004, 3000)])
    fit = es.fit_plane(np.vstack([wall, np.zeros((9000, 3))]), threshold=threshold)
    assert (fit.model.normal[2], fit.model.offset) == pytest.approx((1, -2), abs=1e-3)


@pytest.mark.parametrize(("name", "least"), [("stairs4", 4), ("circles5", 5), ("star11", 10)])
def test_the_j_linkage_structures_are_found(data, name, least):
    xy = es.read_table(data / f"real/structures/{name}.csv").values
    for seed in range(3):
        fits = STRUCTURES[name][0](xy, seed=seed)
        assert (
            least <= structures_found(name, xy, [fit.model.distances for fit in fits]) == len(fits)
        )


@pytest.mark.parametrize("seed", range(4))
def test_short_steps_are_not_taken_for_their_diagonal(seed):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 5, 400)
    stairs = np.column_stack([x, np.floor(x) + random.normal(0, 0.02, 400)])
    fits = es.fit_lines(turned(np.vstack([stairs, random.uniform(0, 5, (300, 2))]), 25 * seed))
    ends = turned(np.array([[(k, k), (k + 1, k)] for k in range(5)]), 25 * seed)
    misses = np.array([np.abs(fit.model.distances(ends)).max(axis=1) for fit in fits])
    assert len(fits) == 5 and misses.min(axis=0).max() < 0.07


def test_small_circles_among_clutter_are_found_and_clutter_is_not():
    for seed in range(3):
        rings = [
            circle_among_outliers([seed, i], 120, 0.55, 0.01) + np.array(divmod(i, 2))
            for i in range(4)
        ]
        fits = es.fit_circles(np.vstack(rings))
        assert [fit.model.radius for fit in fits] == pytest.approx([0.3] * 4, abs=0.01)
    with pytest.raises(es.NoModelError):
        es.fit_circles(np.random.default_rng(0).random((300, 2)))
