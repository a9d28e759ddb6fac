import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from eigenscope.clouds import synthetic
from eigenscope.clouds.spatial.neighbours import nearest
from eigenscope.clouds.spatial.normals import fit_planes
from eigenscope.clouds.spatial.tree import build_tree, first_copies

RNG = np.random.default_rng(0)
TORUS = synthetic.torus(6000)
CLOUDS = {
    "surface": TORUS.points,
    "survey coordinates": TORUS.points + synthetic.UTM,
    "minute": TORUS.points * 1e-30,
    "volume": RNG.random((4000, 3)),
    "lattice": np.indices((60, 60, 1), float).reshape(3, -1).T.copy(),
    "line": np.outer(RNG.random(2000), [1.0, 2.0, 3.0]),
    "far outlier": np.vstack([TORUS.points, [1e15, 0, 0]]),
    "uneven": np.vstack([TORUS.points, TORUS.points / 1000 + [4, 0, 0]]),
    "copies": np.repeat(TORUS.points[:200], RNG.integers(1, 80, 200), axis=0),
    "one place": np.ones((500, 3)),
}


@pytest.mark.parametrize("name", CLOUDS)
@pytest.mark.parametrize("k", [1, 20, 70])
def test_neighbours_are_those_of_scipy(name, k):
    points = CLOUDS[name]
    distances, rows = nearest(build_tree(points), k)
    expected = KDTree(points).query(points, range(1, k + 1))[0]
    np.testing.assert_allclose(distances, expected, rtol=1e-3)
    np.testing.assert_allclose(np.linalg.norm(points[rows] - points[:, None], axis=2), distances)
    assert (np.diff(np.sort(rows), axis=1) > 0).all()


@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 40), st.integers(0, 99))
def test_other_queries_match_brute_force(count, asked, k, seed):
    rng = np.random.default_rng(seed)
    points, queries = rng.normal(size=(count, 3)), rng.normal(size=(asked, 3)) * 3
    expected = np.sort(np.linalg.norm(queries[:, None] - points, axis=2))[:, :k]
    np.testing.assert_allclose(nearest(build_tree(points), k, queries)[0], expected, rtol=1e-4)


def test_copies_are_found():
    tree = build_tree(CLOUDS["copies"])
    first = first_copies(tree)
    assert len(np.unique(first)) == 200
    assert (tree.points[first] == tree.points).all()


def test_planes_match_an_eigendecomposition():
    points = synthetic.torus(3000, noise=0.02).points
    tree = build_tree(points)
    planes = fit_planes(tree, 15)
    distances, rows = nearest(tree, 15)
    centred = points[rows] - points[rows].mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(centred.mT @ centred)
    np.testing.assert_allclose(abs(np.vecdot(planes.normals, vectors[:, :, 0])), 1, atol=1e-6)
    np.testing.assert_allclose(planes.variation, values[:, 0] / values.sum(axis=1), atol=1e-6)
    np.testing.assert_allclose(planes.reach, distances[:, -1])


def test_a_line_has_no_normals():
    assert np.isnan(fit_planes(build_tree(CLOUDS["line"])).normals).all()
