import numpy as np
import pytest
import scipy.linalg

from eigenscope.subspace.fisher import discriminant_axes


@pytest.mark.parametrize("dimension", [2, 10, 60])
def test_the_axes_solve_the_generalised_eigenproblem(dimension):
    rng = np.random.default_rng(0)
    classes = rng.permutation(np.repeat(np.arange(5), [2, 3, 4, 5, 9]))
    rows = rng.normal(size=(5, dimension))[classes] + rng.normal(size=(23, dimension))
    rows -= rows.mean(axis=0)
    means = np.array([rows[classes == each].mean(axis=0) for each in classes])
    within = (rows - means).T @ (rows - means)
    ridge = within.trace() / dimension
    values, vectors = scipy.linalg.eigh(means.T @ means, within + ridge * np.eye(dimension))

    axes, ratios = discriminant_axes(rows, classes)
    assert len(axes) == min(4, dimension)
    assert ratios == pytest.approx(values[::-1][:4])
    assert abs(axes) == pytest.approx(np.sqrt(ridge) * abs(vectors.T[::-1][:4]), abs=1e-8)
