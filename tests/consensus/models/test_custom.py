import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es


def parabola(rows):
    return np.polyfit(*rows.T, 2)


def misses(terms, rows):
    return np.polyval(terms, rows[:, 0]) - rows[:, 1]


def arc(seed, good=150, outliers=150):
    random = np.random.default_rng(seed)
    x = random.uniform(-3, 3, good + outliers)
    y = x * x - x + 2 + random.normal(0, 0.1, len(x))
    y[good:] = random.uniform(0, 15, outliers)
    return np.column_stack([x, y])


@given(st.integers(0, 10**6), st.sampled_from([1e-9, 1, 1e9]))
def test_a_parabola_is_found_with_its_noise_in_any_unit(seed, unit):
    rows = arc(seed) * (1, unit)
    fit = es.fit_model(rows, parabola, misses, sample_size=3)
    assert fit.model / unit == pytest.approx(np.polyfit(*arc(seed)[:150].T, 2), abs=0.03)
    assert fit.threshold / unit == pytest.approx(0.3, rel=0.35) and not fit.weak
    assert np.array_equal(fit.inliers, np.abs(misses(fit.model, rows)) <= fit.threshold)


@pytest.mark.parametrize("draw", ["uniform", "normal", "lognormal", "poisson"])
def test_noise_is_refused_unless_a_threshold_is_given(draw):
    for seed in range(3):
        random = np.random.default_rng(seed)
        noise = np.column_stack([random.random(200), getattr(random, draw)(size=200)])
        with pytest.raises(es.NoModelError, match="chance"):
            es.fit_model(noise, parabola, misses, 3, iterations=500)
    assert es.fit_model(noise, parabola, misses, 3, iterations=500, threshold=0.1).weak


def test_a_solver_for_minimal_samples_alone_is_enough():
    def exact(rows):
        return np.linalg.solve(np.vander(rows[:, 0], 3), rows[:, 1])

    def first_three(rows):
        return None if rows[0, 0] > 2 else exact(rows[:3])

    for solve in exact, first_three:
        fit = es.fit_model(arc(0), solve, misses, 3, trace=True)
        assert fit.model == pytest.approx([1, -1, 2], abs=0.1) and fit.inliers[:150].mean() > 0.95
        assert len(fit.trace) == fit.iterations


def test_a_rigid_motion_with_distances_in_two_dimensions_gaps_and_many_rows():
    random = np.random.default_rng(0)
    before = random.uniform(0, 100, (50_000, 2)) @ (1, 1j)
    after = before * np.exp(0.3j) + (5 - 2j) + random.normal(0, 0.1, (50_000, 2)) @ (1, 1j)
    after[20_000:] = random.permutation(after[20_000:])
    rows = np.column_stack([before.real, before.imag, after.real, after.imag])
    rows[0] = np.nan

    def solve(rows):
        p, q = rows[:, :2] @ (1, 1j), rows[:, 2:] @ (1, 1j)
        turn = np.exp(1j * np.angle(np.vdot(p - p.mean(), q - q.mean())))
        return turn, q.mean() - turn * p.mean()

    def apart(motion, rows):
        return abs(motion[0] * (rows[:, :2] @ (1, 1j)) + motion[1] - rows[:, 2:] @ (1, 1j))

    fit = es.fit_model(rows, solve, apart, 2)
    assert fit.model == pytest.approx((np.exp(0.3j), 5 - 2j), abs=0.005)
    assert (
        fit.skipped == 1
        and fit.inliers[1:20_000].mean() > 0.99 > 0.01 > fit.inliers[20_000:].mean()
    )


def test_one_column_has_a_robust_mean():
    random = np.random.default_rng(0)
    values = np.append(random.normal(7, 0.1, 100), random.uniform(0, 50, 200))
    for data in values, values.tolist():
        fit = es.fit_model(data, np.mean, lambda mean, rows: rows - mean, 1)
        assert fit.model == pytest.approx(7, abs=0.03)


def test_faults_in_the_users_functions_are_not_hidden():
    with pytest.raises(es.InputError, match="one number for each"):
        es.fit_model(arc(0), parabola, lambda terms, rows: rows, 3)
    with pytest.raises(KeyError):
        es.fit_model(arc(0), lambda rows: {}["terms"], misses, 3)
    with pytest.raises(es.NoModelError, match="degenerate"):
        es.fit_model(arc(0), lambda rows: None, misses, 3)
    with pytest.raises(es.InputError, match="solve must be a function"):
        es.fit_model(arc(0), 3, misses, 3)
