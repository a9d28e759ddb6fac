import ezdxf
import numpy as np
import pytest

from eigenscope.files.dxf import Circle, Points, Polyline, write_dxf

SURVEY = np.array([581327.4123, 4934653.9612, 1095.4101])


def test_entities_keep_their_layer_and_every_digit(tmp_path):
    line = SURVEY + np.arange(12.0).reshape(4, 3)
    layers = {
        "断面 1/2": [Polyline(line, closed=True), Polyline(line[:, :2])],
        "marks": [Points(line[:2]), Circle(SURVEY, 0.25, (3.0, 0.0, 4.0))],
    }
    write_dxf(tmp_path / "a.dxf", layers, "m")
    drawing = ezdxf.readfile(tmp_path / "a.dxf")
    assert drawing.units == ezdxf.units.M and not drawing.audit().has_errors
    solid, flat, first, _, circle = drawing.modelspace()
    assert solid.is_closed and not flat.closed and solid.dxf.layer == "断面 1_2"
    assert np.array_equal(list(solid.points()), line)
    assert np.array_equal(flat.get_points("xy"), line[:, :2])
    assert np.array_equal(first.dxf.location, line[0]) and first.dxf.layer == "marks"
    rim = np.array(list(circle.vertices([0, 90, 200]))) - SURVEY
    assert np.linalg.norm(rim, axis=1) == pytest.approx(0.25)
    assert rim @ [3, 0, 4] == pytest.approx(0, abs=1e-7)


def test_a_gap_opens_a_closed_line_there(tmp_path):
    ring = np.array([[0, 0], [1, 0], [np.nan, np.nan], [1, 1], [0, 1]])
    write_dxf(tmp_path / "a.dxf", {"ring": [Polyline(ring, closed=True)]})
    (line,) = ezdxf.readfile(tmp_path / "a.dxf").modelspace()
    assert not line.closed and np.array_equal(line.get_points("xy"), ring[[3, 4, 0, 1]])
