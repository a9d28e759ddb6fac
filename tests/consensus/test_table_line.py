"""Lines through measurements: in any units, in any order, and with honest errors."""

import datetime as dt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import eigenscope as es
from accuracy.lines import UNRELATED, attempt, regression_tables
from consensus.planted import degrees_between, line_among_outliers, turned

SEEDS = st.integers(0, 10**6)


def measurements(seed, count=120, outliers=0.1):
    """y = 3x + 40 with r near 0.7, rounded, and some gross errors."""
    random = np.random.default_rng(seed)
    x = random.normal(50, 10, count).round()
    y = (3 * x + 40 + random.normal(0, 30, count)).round()
    y[: round(outliers * count)] += random.uniform(300, 900, round(outliers * count)).round()
    return np.column_stack([x, y])


def test_real_tables_get_the_mm_slope_in_any_units(data):
    for name, xy, slope, error in regression_tables(data):
        fits = [attempt(xy * scale) for scale in ((1, 1), (1000, 1), (1, 1000))]
        if abs(slope) < 2 * error:
            assert fits == [None] * 3, name
            continue
        slopes = [fit.model.slope for fit in fits] * np.array([1, 1000, 0.001])
        assert slopes == pytest.approx(slope, rel=0.05) and np.ptp(slopes) < 1e-6 * abs(slope), name
        assert fits[0].residuals == "vertical" and not fits[0].weak, name


@given(SEEDS, st.integers(-150, 150), st.integers(-20, 20))
def test_units_and_order_change_nothing(seed, x_power, y_power):
    xy, scale = measurements(seed), 10.0 ** np.array([x_power, y_power])
    order = np.random.default_rng(seed).permutation(len(xy))
    plain, other = es.fit_line(xy), es.fit_line(xy[order] * scale)
    assert plain.residuals == other.residuals == "vertical"
    factor = scale[1] / scale[0]
    assert other.model.slope / factor == pytest.approx(plain.model.slope, rel=1e-4)
    assert other.model.slope_error / factor == pytest.approx(plain.model.slope_error, rel=1e-3)
    assert other.threshold / scale[1] == pytest.approx(plain.threshold, rel=0.02)
    assert (other.inliers != plain.inliers[order]).sum() <= 1 and not plain.inliers[:12].any()


@given(SEEDS, st.sampled_from([(1000, 1), (1, 1000), (1e-9, 1e9)]))
def test_a_line_among_clutter_is_the_same_in_any_units(seed, scale):
    xy, normal = line_among_outliers(seed)
    plain, other = es.fit_line(xy), es.fit_line(xy * scale)
    assert plain.residuals == "perpendicular" and degrees_between(plain.model.normal, normal) < 2
    assert other.model.slope * scale[0] / scale[1] == pytest.approx(plain.model.slope, rel=1e-6)
    assert np.array_equal(
        np.abs(other.model.residuals(xy * scale, other.residuals)) <= other.threshold, other.inliers
    )


@pytest.mark.parametrize("kind", UNRELATED)
def test_unrelated_columns_get_no_slope(kind):
    fits = [attempt(UNRELATED[kind](np.random.default_rng(seed), 150)) for seed in range(60)]
    assert sum(not abs(fit.model.slope) < 3.5 * fit.model.slope_error for fit in fits if fit) <= 1
    assert sum(map(bool, fits)) <= 3


def test_two_standard_errors_cover_the_truth():
    lines = [es.fit_line(measurements(seed)).model for seed in range(200)]
    slopes = np.array([(line.slope - 3) / line.slope_error for line in lines])
    heights = np.array([(line.predict(70) - 250) / line.error_at(70) for line in lines])
    for misses in slopes, heights:
        assert 0.91 < np.mean(np.abs(misses) < 2) < 0.99 and abs(misses.mean()) < 0.2


def test_the_errors_of_least_squares_are_the_textbooks():
    xy = measurements(0, outliers=0)
    line, expected = es.fit_line(xy, "ols").model, stats.linregress(*xy.T)
    assert (line.slope_error, line.error_at(0)) == pytest.approx(
        (expected.stderr, expected.intercept_stderr), rel=1e-5
    )


def test_the_error_of_a_perpendicular_fit_is_its_scatter_over_seeds():
    lines = [
        es.fit_line(line_among_outliers(s, 50, 0, 0.03, 1.2)[0], "tls").model for s in range(300)
    ]
    foretold = np.mean([line.slope_error for line in lines])
    assert foretold == pytest.approx(np.std([line.slope for line in lines]), rel=0.1)


def test_a_threshold_is_perpendicular_unless_residuals_are_vertical():
    xy, _ = line_among_outliers(0, angle=1.1)
    for residuals, kind in ("auto", "perpendicular"), ("vertical", "vertical"):
        fit = es.fit_line(xy, threshold=0.05, residuals=residuals)
        along_y = np.abs(xy[:, 1] - fit.model.predict(xy[:, 0]))
        misses = along_y if kind == "vertical" else along_y / np.hypot(1, fit.model.slope)
        assert fit.residuals == kind and np.array_equal(fit.inliers, misses <= 0.05)


@pytest.mark.parametrize("residuals", ["auto", "perpendicular"])
def test_a_few_clean_points_are_all_kept_and_a_blunder_is_not(residuals):
    lost = missed = 0
    for seed in range(140):
        random, count = np.random.default_rng(seed), 6 + seed % 7
        x = np.arange(count) + random.random(count)
        xy = np.column_stack([x, 0.7 * x + random.normal(0, 0.1, count)])
        lost += not es.fit_line(xy, residuals=residuals).inliers.all()
        xy[count // 2, 1] += 4
        missed += es.fit_line(xy, residuals=residuals).inliers[count // 2]
    assert lost <= 3 and missed == 0


def test_rounded_growth_is_not_taken_for_one_of_its_exact_runs():
    x = np.arange(100)
    fit = es.fit_line(np.column_stack([x, np.round(3.1 * x)]))
    assert fit.model.slope == pytest.approx(3.1, abs=0.003) and fit.inliers.all()


def test_an_area_that_lies_askew_has_no_slope_but_uniform_noise_on_y_has():
    random = np.random.default_rng(0)
    for degrees in 20, 45, 70:
        with pytest.raises(es.NoModelError, match="fill an area"):
            es.fit_line(turned(random.random((400, 2)) * (3, 1), degrees))
    x, noise = random.random((2, 400))
    assert es.fit_line(np.column_stack([x, x + noise])).model.slope == pytest.approx(1, abs=0.15)


def test_dates_count_in_days():
    days = np.arange(0, 900, 9)
    level = 0.02 * days + np.random.default_rng(0).normal(0, 1, len(days))
    dates = [dt.datetime(2020, 1, 1) + dt.timedelta(int(day)) for day in days]
    line = es.fit_line(list(zip(dates, level, strict=True))).model
    assert line.slope == pytest.approx(0.02, abs=0.0015)
    assert line.predict(np.datetime64("2021-05-15")) == pytest.approx(0.02 * 500, abs=0.4)
