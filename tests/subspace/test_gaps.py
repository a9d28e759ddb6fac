import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import eigenscope as es
from eigenscope.subspace.gaps.conditioning import condition
from eigenscope.subspace.gaps.factors import Factors
from eigenscope_resources import SAMPLES


def planted(rows, columns, rank=3, noise=1.0, seed=0):
    rng = np.random.default_rng(seed)
    signal = (
        rng.normal(size=(rows, rank)) * 0.6 ** np.arange(rank) @ rng.normal(size=(rank, columns))
    )
    return 2 * signal + rng.normal(10, noise, (rows, columns))


def holed(values, seed=0, share=0.2):
    return np.where(np.random.default_rng([1, seed]).random(values.shape) < share, np.nan, values)


def first_variance_errors(values, masks, standardize):
    whole = np.linalg.svd(
        (values - values.mean(axis=0)) / (values.std(axis=0, ddof=1) if standardize else 1),
        compute_uv=False,
    )[0] ** 2 / (len(values) - 1)
    found = [es.fit_pca(holed(values, seed), 1, standardize).variances[0] for seed in range(masks)]
    return np.array(found) / whole - 1


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shape", [(2000, 3), (500, 10), (25_000, 6), (300, 100), (40, 600)])
def test_a_fifth_missing_leaves_the_first_variance_within_3_percent(shape, standardize):
    assert np.abs(first_variance_errors(planted(*shape), 3, standardize)).max() < 0.03


@pytest.mark.parametrize("standardize", [False, True])
def test_so_it_does_for_wine_on_average(standardize):
    wine = es.read_table(SAMPLES / "tables/wine.csv").values[:, :13]
    assert abs(first_variance_errors(wine, 30, standardize).mean()) < 0.015


@pytest.mark.parametrize("standardize", [False, True])
def test_and_for_usarrests(data, standardize):
    arrests = es.read_table(data / "tables/USArrests.csv").values
    assert abs(first_variance_errors(arrests, 60, standardize).mean()) < 0.02


def test_gaps_in_one_column_give_the_closed_form_of_maximum_likelihood():
    """y is missing where x is large, which misleads both filling with means and dropping rows."""
    x, y = planted(4000, 2).T
    seen = x < np.quantile(x, 0.7)
    slope, intercept = np.polyfit(x[seen], y[seen], 1)
    rest = np.var(y[seen] - slope * x[seen])
    covariance = np.var(x) * np.outer([1, slope], [1, slope]) + np.diag([0, rest])
    pca = es.fit_pca(np.c_[x, np.where(seen, y, np.nan)])
    assert_allclose(pca.variances, np.linalg.eigvalsh(covariance)[::-1], rtol=0.01)
    assert_allclose(pca.mean, [x.mean(), intercept + slope * x.mean()], atol=0.01)


@given(st.integers(1, 12), st.integers(0, 99))
def test_conditioning_agrees_with_the_partitioned_covariance(width, seed):
    covariance = np.atleast_2d(np.cov(planted(40, width, seed=seed).T))
    row = holed(planted(1, width, seed=seed), seed, 0.5)
    m = np.isnan(row[0])
    gain = np.linalg.solve(covariance[~m][:, ~m], covariance[~m][:, m]).T
    expected = gain @ row[0, ~m]
    doubt = condition(row, np.linalg.inv(covariance))
    assert_allclose(row[0, m], expected, atol=1e-9)
    assert_allclose(doubt[m][:, m], covariance[m][:, m] - gain @ covariance[~m][:, m], atol=1e-9)


def test_factors_fill_as_their_covariance_would():
    axes = np.linalg.qr(planted(30, 4))[0].T * np.sqrt([0.999, 0.9, 0.5, 0.1])[:, None]
    rows = holed(planted(20, 30), share=0.6)
    rows[0] = np.nan
    expected = rows.copy()
    condition(expected, np.eye(30) - axes.T @ axes)
    Factors(axes).fill(rows)
    assert_allclose(rows, expected, atol=1e-5)


@pytest.mark.parametrize("shape", [(300, 12), (60, 200)])
@pytest.mark.parametrize("fitted_with_gaps", [False, True])
def test_incomplete_rows_are_scored_where_they_belong(shape, fitted_with_gaps):
    values = planted(*shape, noise=0.2)
    gappy, whole = holed(values), es.fit_pca(values, 3)
    pca = pickle.loads(pickle.dumps(es.fit_pca(gappy, 3) if fitted_with_gaps else whole))
    errors = pca.transform(gappy)[:, 0] - whole.transform(values)[:, 0]
    assert errors.std() < 0.04 * np.sqrt(whole.variances[0])
    known = ~np.isnan(gappy)
    assert (pca.complete(gappy)[known] == values[known]).all() and np.isnan(gappy).any()


def test_a_thin_direction_stays_thin():
    rng = np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    points = rng.normal(size=(500, 3)) * (3, 1, 1e-3) @ turn + (5e5, 5e6, 0)
    assert_allclose(es.fit_pca(holed(points)).variances, es.fit_pca(points).variances, rtol=0.2)


def test_columns_that_repeat_or_sum_others_fill_each_other_exactly():
    values = planted(5000, 8)
    values = np.c_[values, values[:, 0], values[:, :3].sum(axis=1), np.ones(5000)]
    gappy = holed(values)
    filled = es.fit_pca(gappy).complete(gappy)
    twinned = ~np.isnan(gappy[:, 0])
    assert_allclose(filled[twinned, 8], values[twinned, 8], atol=1e-4)
    assert_allclose(filled[:, 9], filled[:, :3].sum(axis=1), atol=1e-4)
    assert np.abs(filled - values).max() < 15 and (filled[:, 10] == 1).all()


SHAPES = st.sampled_from([(30, 4), (80, 9), (20, 70)])


@given(SHAPES, st.integers(0, 99), st.sampled_from([0, 0.2]))
def test_standardised_results_ignore_units_and_origins(shape, seed, share):
    values, rng = holed(planted(*shape, seed=seed), seed, share), np.random.default_rng(seed)
    other = (values + rng.uniform(-1e4, 1e4, shape[1])) * 10 ** rng.uniform(-30, 30, shape[1])
    one, two = es.fit_pca(values, 2, True), es.fit_pca(other, 2, True)
    assert_allclose(one.variances, two.variances, rtol=1e-6)
    assert_allclose(one.transform(values), two.transform(other), atol=1e-5)


@given(SHAPES, st.integers(0, 99), st.sampled_from([0, 0.2]), st.booleans())
def test_results_ignore_the_order_of_rows_and_columns(shape, seed, share, standardize):
    values, rng = holed(planted(*shape, seed=seed), seed, share), np.random.default_rng(seed)
    rows, columns = rng.permutation(shape[0]), rng.permutation(shape[1])
    other = values[rows][:, columns]
    one, two = es.fit_pca(values, 1, standardize), es.fit_pca(other, 1, standardize)
    slack = 1e-2 if share and shape[0] < shape[1] else 1e-8  # factors stop short of their limit
    assert_allclose(one.variances, two.variances, rtol=slack)
    assert abs(one.components[0, columns] @ two.components[0]) == pytest.approx(1, abs=slack)


@given(st.integers(2, 12), st.integers(1, 25), st.integers(0, 999), st.floats(0.05, 0.9))
def test_any_pattern_of_gaps_gives_a_sound_result(rows, columns, seed, share):
    values = holed(np.rint(planted(rows, columns, seed=seed) / 4), seed, share)
    values[:2, 0] = 1, 2
    pca = es.fit_pca(values)
    assert np.isfinite(pca.transform(values)).all()
    assert pca.variances.sum() == pytest.approx(pca.total_variance)
    assert (np.diff(pca.variances) <= 0).all()
    assert_allclose(pca.components @ pca.components.T, np.eye(len(pca.variances)), atol=1e-8)
    empty = np.isnan(values).all(axis=1)
    assert (pca.rows_left_out, pca.cells_filled) == (empty.sum(), np.isnan(values[~empty]).sum())


def test_the_number_of_threads_changes_nothing(set_threads):
    values, found = holed(planted(30_000, 5)), []
    for count in 1, 3:
        set_threads(count)
        found.append(es.fit_pca(values).transform(values))
    assert (found[0] == found[1]).all()
