import ezdxf
import laspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPolygonF

import eigenscope as es
from eigenscope.clouds.spatial.region import inside_outline
from eigenscope.clouds.synthetic import UTM, tunnel
from eigenscope.files.clouds.cloud import Cloud

POINTS = np.random.default_rng(0).random((500, 3))
RAMP, NOTHING = np.arange(500), np.zeros(500)


def written(result, key, path):
    next(each for each in result.exports() if each.key == key).write(path)
    return path


def test_a_real_survey_opens_in_its_colours_and_feet_and_hides_a_class(data, tmp_path):
    path = data / "real/scans/autzen_trim.laz"
    result = es.run_lab("scan", path, hide="unclassified")
    assert (result.color, result.unit, result.values["shown"]) == ("rgb", "ft", 26_107)
    source, ground = laspy.read(path), laspy.read(written(result, "cloud", tmp_path / "a.laz"))
    assert np.array_equal(ground.xyz, source.xyz[source.classification == 2])


@pytest.mark.parametrize(
    ("fields", "color"),
    [
        ({"red": RAMP, "green": RAMP, "blue": RAMP, "intensity": RAMP}, "rgb"),
        ({"red": NOTHING, "green": NOTHING, "blue": NOTHING, "Intensity": RAMP}, "Intensity"),
        ({"intensity": NOTHING, "name": RAMP.astype(str)}, "height"),
    ],
)
def test_the_colour_is_the_first_that_the_scan_really_has(fields, color):
    assert es.run_lab("scan", Cloud(POINTS, fields)).color == color


@pytest.mark.parametrize("kind", [bool, np.int8, np.uint16, np.int64, np.float32, np.float64])
def test_a_field_of_any_type_is_counted_filtered_and_classed(kind):
    values = (RAMP % 7 - 3 * (kind is not np.uint16)).astype(kind)
    cloud = Cloud(POINTS, {"classification": values})
    result = es.run_lab("scan", cloud, filter="CLASSIFICATION", low=0, high=2, hide="1")
    assert np.array_equal(result.shown, (values == 0) | (values == 2))
    assert result.histogram.counts.sum() == 500
    found = [(row[0], row[2]) for row in result.listings[0].rows]
    assert found == list(zip(*np.unique(values, return_counts=True), strict=True))


def test_gaps_and_strays_leave_the_histogram_readable():
    values = np.r_[np.nan, np.inf, 1e9, POINTS[3:, 0]]
    found = es.run_lab("scan", Cloud(POINTS, {"gap": values}), color="gap").histogram
    assert found.edges[-1] < 3 and found.counts.sum() == 497 and found.span[1] == 1e9


def test_a_level_slice_is_the_houses_plan_in_survey_coordinates(tmp_path):
    result = es.run_lab("scan", slice="z", position=UTM[2] + 1.5, thickness=0.2)
    drawing = ezdxf.readfile(written(result, "slice", tmp_path / "plan.dxf"))
    walls = np.array([p.dxf.location for p in drawing.modelspace() if p.dxf.layer == "Building"])
    corners = np.array([walls.min(axis=0), walls.max(axis=0)])[:, :2] - UTM[:2]
    assert corners == pytest.approx(np.array([[-9, 1], [3, 9]]), abs=0.02)
    assert drawing.units == ezdxf.units.M
    table = es.read_cloud(written(result, "slice_points", tmp_path / "plan.csv"))
    points = result.cloud.points
    assert np.array_equal(table.points, points[np.abs(points[:, 2] - UTM[2] - 1.5) <= 0.1])


def test_an_upright_slice_finds_the_long_side_and_shows_a_round_bore():
    made = tunnel(40_000, length=40, heading=60, origin=UTM)
    flat = es.run_lab("scan", made.points, slice="upright").flat
    fit = es.fit_circle(flat)
    assert len(flat) > 200 and np.hypot(*(flat - fit.model.center).T).std() < 0.01


def test_edits_narrow_the_cloud_for_other_labs_too():
    edits = [("hide classification", [4, 5]), ("remove", [2])]
    edits += [("range z", [UTM[2] + 1, 1e9]), ("crop", [1, 0, 0, -1e9, UTM[0]])]
    whole = es.run_lab("scan").cloud
    (x, _, z), classes = (whole.points - UTM).T, whole.fields["classification"]
    expected = whole.points[~np.isin(classes, [4, 5]) & ~((z >= 1) & (x <= 0))]
    assert np.array_equal(es.run_lab("scan", edits=edits).cloud.points, expected)
    shapes = es.run_lab("shapes", sample="courtyard", edits=edits, count=1)
    assert np.array_equal(shapes.cloud.points, expected)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"color": "red"}, "there are: height, x, y, z"),
        ({"edits": [("remove", [3])]}, "no edit 'remove'"),
        ({"edits": [("range z", [1])]}, "no edit 'range z'"),
        ({"edits": [("lasso", [1, 2])]}, "three corners"),
        ({"edits": [("range z", [5, 6])]}, "leaves no points"),
        ({"reading": {"unit": "furlong"}}, "unit must be one of m, cm"),
    ],
)
def test_mistakes_are_named(options, cause):
    with pytest.raises(es.InputError, match=cause):
        es.run_lab("scan", POINTS, **options)


def test_a_unit_is_never_invented_and_can_be_declared():
    assert es.run_lab("scan", POINTS).unit == ""
    assert es.run_lab("scan", POINTS, reading={"unit": " MM"}).metrics[-1].text.endswith(" mm")


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=3, max_size=12))
def test_a_lasso_holds_what_qts_polygon_holds(corners):
    from_above = [8, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 1]
    polygon = QPolygonF([QPointF(*corner) for corner in corners])
    rule = Qt.FillRule.OddEvenFill
    expected = [polygon.containsPoint(QPointF(x, y), rule) for x, y, _ in 8 * POINTS]
    assert inside_outline(POINTS, [*from_above, *np.ravel(corners)]).tolist() == expected
