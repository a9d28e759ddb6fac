import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import eigenscope as es
from eigenscope.subspace.kernel_pca import LANDMARKS, fit_kernel_pca
from eigenscope.subspace.pca import principal_axes


def table(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns)) + 10


def test_usarrests_deviations(data):
    values = es.read_table(data / "tables/USArrests.csv").values
    deviations = np.sqrt(es.fit_pca(values, standardize=True).variances)
    assert_allclose(deviations, [1.5748783, 0.9948694, 0.5971291, 0.4164494], atol=1e-7)


@given(st.integers(2, 40), st.integers(1, 40), st.integers(0, 99), st.integers(-100, 100))
def test_agrees_with_an_svd_in_any_shape_and_scale(rows, columns, seed, exponent):
    values = table(rows, columns, seed) * 10.0**exponent
    _, singular, axes = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    pca, rank = es.fit_pca(values), min(rows - 1, columns)
    assert_allclose(pca.variances[:rank], singular[:rank] ** 2 / (rows - 1), rtol=1e-7)
    assert_allclose(np.abs(np.vecdot(pca.components, axes))[:rank], 1, atol=1e-7)
    assert_allclose(pca.components @ pca.components.T, np.eye(len(axes)), atol=1e-8)
    assert_allclose(
        pca.inverse_transform(pca.transform(values)), values, atol=10.0 ** (exponent - 8)
    )


def test_signs_are_fixed():
    values = table(50, 6)
    axes = es.fit_pca(values).components
    assert (axes.max(axis=1) == np.abs(axes).max(axis=1)).all()
    assert_allclose(es.fit_pca(-values[::-1]).components, axes, atol=1e-9)


@pytest.mark.parametrize("spreads", [(1, 0.1, 0.001), (1, 1e-3, 1e-8)])
def test_small_spreads_survive_a_tilt_and_survey_coordinates(spreads):
    rng = np.random.default_rng(1)
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    points = rng.normal(size=(100_000, 3)) * spreads @ turn + (5e5, 5e6, 0)
    assert_allclose(np.sqrt(es.fit_pca(points).variances), spreads, rtol=0.01)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_constant_column_adds_nothing(standardize):
    values = table(30, 3)
    padded = es.fit_pca(np.c_[values, np.full(30, 0.1)], standardize=standardize)
    plain = es.fit_pca(values, standardize=standardize)
    assert_allclose(padded.variances, [*plain.variances, 0], atol=1e-12)
    assert not es.fit_pca(np.full((5, 2), 0.3), standardize=standardize).explained.any()


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("rows", "count", "gaps"), [(200, 2, 0), (200, None, 0), (5, 2, 0), (200, 2, 9)]
)
def test_a_column_that_is_constant_but_for_rounding_is_constant(dtype, rows, count, gaps):
    values = np.abs(table(rows, 7, 3)).astype(dtype)
    total = (values / values.sum(axis=1, keepdims=True)).sum(axis=1)
    total[0] = np.nextafter(total[1], dtype(2))
    values[:gaps, 0] = np.nan
    padded, plain = (es.fit_pca(each, count, True) for each in (np.c_[values, total], values))
    assert padded.constant.tolist() == [False] * 7 + [True]
    assert padded.total_variance == pytest.approx(7)
    assert_allclose(padded.variances[:2], plain.variances[:2], rtol=1e-3)


def test_a_small_spread_on_a_large_value_is_no_rounding():
    values = table(50, 3) * [1, 1e-3, 1e-200] + [0, 1.7e9, 0]
    assert es.fit_pca(values, standardize=True).total_variance == pytest.approx(3)


@pytest.mark.parametrize("share", [0.3, 0.8, 0.95, 0.999])
@pytest.mark.parametrize("shape", [(60, 12), (10, 30)])
def test_a_share_keeps_as_many_components_as_scikit_learn(share, shape):
    from sklearn.decomposition import PCA

    values = table(*shape)
    theirs = PCA(share, svd_solver="full").fit(values)
    assert_allclose(es.fit_pca(values, share).variances, theirs.explained_variance_)
    assert len(es.fit_pca(values, 1.0).variances) == 1


def test_takes_lists_and_small_integers_and_leaves_arrays_alone():
    values = np.random.default_rng(0).integers(0, 256, (20, 3)).astype(np.uint8)
    floats = values.astype(float)
    for given_values in values, values.tolist(), floats:
        assert_allclose(es.fit_pca(given_values, standardize=True).total_variance, 3)
    assert (floats == values).all()


@pytest.mark.parametrize(
    ("values", "components", "cause"),
    [
        ([[1, 2]], None, "two rows"),
        ([[np.nan, np.nan], [1, 2]], None, "two rows"),
        ([1, 2, 3], None, "shape"),
        ([[1, np.inf], [2, 3]], None, "infinity"),
        ([[1e200, 0], [0, 1]], None, "too large"),
        (table(9, 3), 4, "3 components"),
        (table(9, 3), 0, "at least 1"),
        (table(9, 3), 1.5, "whole number"),
    ],
)
def test_bad_input_names_its_cause(values, components, cause):
    with pytest.raises(es.InputError, match=cause):
        es.fit_pca(values, components)


def test_the_bare_method_keeps_float32_and_zeroes_axes_beyond_the_rank():
    values = table(10, 300)
    centred = (values - values.mean(axis=0)).astype(np.float32)
    axes, variances = principal_axes(centred, 10)
    assert axes.dtype == np.float32
    assert_allclose(axes[:9], es.fit_pca(values, 9).components, atol=1e-4)
    assert not axes[9].any()
    assert variances[9] == 0


def test_kernel_pca_agrees_with_scikit_learn():
    from sklearn.decomposition import KernelPCA

    rows = table(120, 3) - 10
    theirs = KernelPCA(4, kernel="rbf", gamma=1 / (2 * 1.5**2)).fit_transform(rows)
    ours = fit_kernel_pca(rows, 4, 1.5)
    assert_allclose(np.abs(ours.transform(rows)), np.abs(theirs), atol=1e-6)
    assert_allclose(ours.variances, theirs.var(axis=0, ddof=1), rtol=1e-6)


@pytest.mark.parametrize("count", [100, 10 * LANDMARKS])
def test_a_kernel_separates_rings_that_no_line_can(count):
    rng = np.random.default_rng(0)
    outer = np.arange(count) % 2 == 1
    turn = np.linspace(0, 2 * np.pi, count)
    rings = np.c_[np.cos(turn), np.sin(turn)] * np.where(outer, 3e-4, 1e-4)[:, None]
    rings += rng.normal(0, 1e-5, rings.shape)

    def separated(score):
        return score[outer].min() > score[~outer].max() or score[outer].max() < score[~outer].min()

    assert separated(fit_kernel_pca(rings, 2).transform(rings)[:, 0])
    assert not any(map(separated, es.fit_pca(rings).transform(rings).T))
