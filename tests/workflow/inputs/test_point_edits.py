import numpy as np
import pytest

import eigenscope as es
from eigenscope.workflow.inputs.point_edits import edit_points
from eigenscope.workflow.setup import Edit
from eigenscope_app.widgets.plots.density import density_picture


def test_edits_apply_in_order_and_leave_the_source_alone():
    xy = np.arange(6.0).reshape(3, 2)
    added = edit_points(xy, ()).add([(7, 7), (8, 8)])
    points = edit_points(xy, (added,))
    edits = (added, points.move(4, 9, 9), points.move(0, -1, -1), points.delete([1, 3]))
    expected = [(-1, -1), (np.nan, np.nan), (4, 5), (np.nan, np.nan), (9, 9)]
    np.testing.assert_array_equal(edit_points(xy, edits).xy, expected)
    assert xy.ravel().tolist() == [0, 1, 2, 3, 4, 5]


def test_edits_survive_a_change_in_the_number_of_points_but_not_of_columns():
    xy = np.zeros((3, 2))
    added = edit_points(xy, ()).add((7, 7))
    points = edit_points(xy, (added,))
    edits = (added, points.move(3, 9, 9), points.delete([2]))
    assert edit_points(np.zeros((2, 2)), edits).xy.tolist() == [[0, 0], [0, 0], [9, 9]]
    assert edit_points(xy, edits, axes=(1, 0)).xy is xy


def test_a_damaged_edit_is_explained():
    with pytest.raises(es.InputError, match="damaged"):
        edit_points(np.zeros((3, 2)), (Edit("move", (0, 1, 2)),))


def test_one_far_point_does_not_set_the_frame():
    xy = np.vstack([np.random.default_rng(0).random((100, 2)), (1e6, 0)])
    assert edit_points(xy, ()).bounds.round(1).tolist() == [[0, 0], [1, 1]]


def test_density_shows_every_occupied_cell_in_its_points_colour():
    xy = np.vstack([np.random.default_rng(0).normal(size=(2000, 2)), (np.nan, 0)])
    corners, colors = np.array([[-2.0, -1], [2, 3]]), np.array([(200, 0, 0), (0, 0, 100)])
    picture, count = density_picture(xy, xy[:, 0] >= 0, colors, corners, (10, 20))
    counts = np.histogram2d(xy[:, 1], xy[:, 0], (10, 20), corners.T[::-1])[0]
    assert count == counts.sum()
    assert np.array_equal(picture[..., 3] > 0, counts > 0)
    assert (picture[2, 9, :3].tolist(), picture[2, 10, :3].tolist()) == ([200, 0, 0], [0, 0, 100])
