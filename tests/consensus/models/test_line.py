import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import eigenscope as es
from consensus.planted import line_among_outliers
from eigenscope_resources import SAMPLES


def columns(data, name):
    return es.read_table(data / "tables" / f"{name}.csv").values


def test_norris_to_ten_digits(data):
    line = es.fit_line(columns(data, "norris"), "ols").model
    assert line.intercept == pytest.approx(-0.262323073774029, rel=1e-10, abs=0)
    assert line.slope == pytest.approx(1.00211681802045, rel=1e-10, abs=0)


def test_pearsons_orthogonal_slope(data):
    xy = columns(data, "pearson_york")[:, :2]
    assert es.fit_line(xy, "tls").model.slope == pytest.approx(-0.546, abs=5e-4)


def test_anscombes_four_sets_share_one_least_squares_line(data):
    table = columns(data, "anscombe")
    for index in range(4):
        line = es.fit_line(table[:, [index, index + 4]], "ols").model
        assert (round(line.intercept, 2), round(line.slope, 3)) == (3.0, 0.5)
    assert np.flatnonzero(~es.fit_line(table[:, [2, 6]]).inliers).tolist() == [2]


def test_giant_stars_mislead_least_squares_but_not_ransac(data):
    stars = columns(data, "starsCYG")
    line = es.fit_line(stars, "ols").model
    assert (line.intercept, line.slope) == pytest.approx((6.793467, -0.413304), abs=1e-6)
    for seed in range(20):
        fit = es.fit_line(stars, seed=seed)
        assert fit.model.slope > 0 and not fit.weak and fit.inliers.sum() >= 39
        assert not fit.inliers[[10, 19, 29, 33]].any()


@pytest.mark.parametrize("count", [100, 101, 3000])
def test_theil_sen_agrees_with_its_definition(count):
    xy, _ = line_among_outliers(0, count, outliers=0.2, angle=0.5)
    steps = (xy[:, None] - xy)[np.triu_indices(count, 1)]
    slope = np.median(steps[:, 1] / steps[:, 0])
    expected = (slope, np.median(xy[:, 1] - slope * xy[:, 0]))
    line = es.fit_line(xy, "theil-sen").model
    assert (line.slope, line.intercept) == pytest.approx(
        expected, abs=1e-12 if count < 999 else 1e-3
    )


def test_huber_is_the_fixed_point_of_its_weights():
    xy, _ = line_among_outliers(0, outliers=0.2, angle=0.5)
    line = es.fit_line(xy, "huber").model
    errors = np.abs(xy[:, 1] - line.slope * xy[:, 0] - line.intercept)
    weights = np.minimum(1, 1.345 * np.median(errors) / 0.6745 / errors)
    again = LinearRegression().fit(xy[:, :1], xy[:, 1], weights)
    assert (again.coef_[0], again.intercept_) == pytest.approx(
        (line.slope, line.intercept), abs=1e-6
    )


@pytest.mark.parametrize("method", ["ransac", "textbook", "ols", "tls", "huber", "theil-sen"])
@pytest.mark.parametrize("count", [2, 3, 50])
def test_exact_points_at_survey_coordinates(method, count):
    x = np.arange(count)
    fit = es.fit_line(np.column_stack([500_000 + x, 5_000_000 + 3 * x]), method)
    assert fit.inliers.all()
    assert (fit.model.slope, fit.model.intercept) == pytest.approx((3, 3_500_000), rel=1e-12)


def test_a_vertical_line():
    xy = [(4, y) for y in range(30)]
    for method in "ransac", "textbook", "tls":
        line = es.fit_line(xy, method).model
        assert (line.slope, line.normal.tolist(), line.offset) == (np.inf, [1, 0], -4)
    for method in "ols", "huber", "theil-sen":
        with pytest.raises(es.NoModelError, match="same x"):
            es.fit_line(xy, method)


def test_lines_in_turn_stop_when_only_noise_is_left():
    for seed in range(10):
        parts = [
            line_among_outliers([seed, i], 200, 0.3, 0.004, angle)[0]
            for i, angle in enumerate((0.3, 1.2, 2.4))
        ]
        fits = es.fit_lines(np.vstack(parts))
        angles = sorted(np.arctan(fit.model.slope) % np.pi for fit in fits)
        assert angles == pytest.approx([0.3, 1.2, 2.4], abs=0.01)
        assert np.sum([fit.inliers for fit in fits], axis=0).max() == 1
    assert len(es.fit_lines(np.vstack(parts), 2)) == 2
    with pytest.raises(es.NoModelError):
        es.fit_lines(np.random.default_rng(0).random((200, 2)))


def test_a_door_splits_a_wall_into_two_segments():
    x = np.concatenate([np.linspace(0, 3, 60), np.linspace(4, 9, 100)])
    wall = np.column_stack([x, 0.5 * x + 1])
    segments = es.fit_line(wall).model.segments(wall)
    assert segments == pytest.approx(np.array([[(0, 1), (3, 2.5)], [(4, 3), (9, 5.5)]]))


def test_the_laser_sweep_has_walls_at_right_angles():
    xy = es.read_table(SAMPLES / "tables" / "lidar2d.csv").values
    walls = [f.model for f in es.fit_lines(xy) if f.threshold < 0.05 and f.inliers.sum() >= 25]
    cosines = np.abs([wall.normal @ walls[0].normal for wall in walls[1:]])
    assert cosines.min() < 0.02 and np.minimum(cosines, 1 - cosines).max() < 0.02


@pytest.mark.parametrize("count", [40, 2000])
def test_a_tight_clump_is_no_line_and_hides_none(count):
    rng = np.random.default_rng(count)
    clump, scatter = rng.normal(5, 0.02, (count, 2)), rng.uniform(0, 10, (count // 2, 2))
    with pytest.raises(es.NoModelError):
        es.fit_line(np.vstack([clump, scatter]))
    x = rng.uniform(0, 10, 15 + count // 5)
    for intercept in 0, 2.5:  # past the clump, and through it
        line = np.column_stack([x, intercept + x / 2]) + rng.normal(0, 0.02, (len(x), 2))
        fit = es.fit_line(np.vstack([clump, line]))
        assert (fit.model.slope, fit.model.intercept) == pytest.approx((0.5, intercept), abs=0.04)
        assert fit.inliers[:count].mean() == pytest.approx(intercept / 2.5, abs=0.1)
