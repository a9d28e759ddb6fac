import json
from dataclasses import asdict

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDoubleSpinBox,
    QPushButton,
    QSlider,
    QToolButton,
)

from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.synthetic import UTM
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.workflow.inputs.cloud_edits import passing
from eigenscope.workflow.setup import Edit
from eigenscope_app import opengl
from eigenscope_app.scene import (
    Categories,
    CloudView,
    Label,
    Lines,
    Markers,
    Mesh,
    Rgb,
    Scalars,
    Solid,
)
from eigenscope_app.scene.renderers import blocks, studio
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale, band_colors
from eigenscope_app.widgets.legend import Swatch

LEFT = Qt.MouseButton.LeftButton
# Millimetres apart at survey coordinates, where float32 would merge them all.
GRID = np.mgrid[:6, :5, :1].reshape(3, -1).T * 0.001 + UTM
WALL = np.mgrid[-1:1:200j, -1:1:200j, :1].reshape(3, -1).T
RED = Solid("#ff0000")


@pytest.fixture(params=opengl.RENDERERS)
def view(qtbot, request):
    """Under each renderer in turn."""
    choice = opengl.renderer_choice()
    before = choice.name
    choice.choose(request.param)
    view = CloudView(crop=True, select=True)
    qtbot.addWidget(view)
    opengl.prepare_window(view)
    view.resize(640, 480)
    view.show()
    view.main.set_cloud(GRID, RED)
    view.viewpoint.look_from(0, 90)
    view.viewpoint.change(shading=False)
    drawn(view)
    assert (view.main.canvas.gl is not None) == (request.param == "opengl")
    yield view
    choice.choose(before)


def drawn(view):
    """The picture as it is on screen, once there is nothing more to draw."""
    while view.busy:
        QTest.qWait(1)
    return view.main.stage.grab().toImage()


def place(view, point):
    x, y, _ = view.main.canvas.view_screen().project(np.array([point]))[:, 0]
    return QPoint(int(x), int(y))


def color_at(view, point):
    return drawn(view).pixelColor(place(view, point)).name()


def drag(qtbot, view, start, *path, button=LEFT):
    qtbot.mousePress(view.main.canvas, button, pos=start)
    for end in path:
        qtbot.mouseMove(view.main.canvas, end)
    qtbot.mouseRelease(view.main.canvas, button, pos=end)


def press(qtbot, view, name):
    qtbot.mouseClick(view.findChild(QToolButton, name), LEFT)


def test_points_take_their_colours_and_nan_is_grey(view):
    values, scale = np.r_[np.nan, np.arange(29.0)], ColorScale(0, 28, title="Height")
    view.main.set_cloud(GRID, Scalars(values, scale))
    assert color_at(view, GRID[0]) == theme().neutral
    assert color_at(view, GRID[-1]) == "#fde725"  # the end of viridis
    assert view.main.color_bar.scale == scale
    swatches = [Swatch("even", "#112233"), Swatch("odd", "#445566")]
    view.main.set_cloud(GRID, Categories(np.arange(30) % 2 == 1, swatches))
    assert [color_at(view, point) for point in GRID[:2]] == ["#112233", "#445566"]
    assert view.main.legend.swatches == tuple(swatches)
    view.main.set_cloud(GRID, Rgb(np.full((30, 3), 16, np.uint8)))
    view.main.set_lit(np.arange(30) == 3)
    assert color_at(view, GRID[3]) == "#101010" != color_at(view, GRID[4])


def test_the_nearer_point_hides_the_farther(view):
    both = np.vstack([GRID, GRID + np.array([0, 0, 1e-4])])
    swatches = [Swatch("", "#000011"), Swatch("", "#000022")]
    view.main.set_cloud(both, Categories(np.arange(60) // 30, swatches))
    assert color_at(view, GRID[7]) == "#000022"
    view.viewpoint.look_from(0, -90)
    assert color_at(view, GRID[7]) == "#000011"


def test_a_preview_draws_and_picks_only_its_points(view, qtbot):
    shown = detail_order(30, 10)
    view.main.set_cloud(GRID, Rgb(np.zeros((10, 3), np.uint8)))
    black = [row for row in range(30) if color_at(view, GRID[row]) == "#000000"]
    assert black == sorted(shown)
    assert view.main.canvas.pick(QPointF(place(view, GRID[shown[4]]))) == shown[4]


def test_a_click_picks_and_two_measure(view, qtbot):
    picked = []
    view.point_picked.connect(picked.append)
    for position in place(view, GRID[17]), QPoint(2, 2):
        qtbot.mouseClick(view.main.canvas, LEFT, pos=position)
    press(qtbot, view, "measure")
    for row in 0, 19:
        qtbot.mouseClick(view.main.canvas, LEFT, pos=place(view, GRID[row]))
    assert picked == [17, None]
    assert view.main.canvas.overlays["measure"][-1].text.split()[:5] == [
        "0.005",
        "Horizontal",
        "0.005",
        "Vertical",
        "0",
    ]


@pytest.mark.parametrize("projection", ["parallel", "perspective"])
@pytest.mark.parametrize("tool", ["select", "crop", "lasso"])
def test_a_box_or_a_lasso_holds_the_points_behind_it(view, qtbot, tool, projection):
    points = np.random.default_rng(0).random((2000, 3)) + UTM
    view.main.set_cloud(points, RED)
    view.viewpoint.project(projection)
    press(qtbot, view, tool)
    corners = [(400, 300), (400, 100), (200, 100)]
    with qtbot.waitSignal(view.region_selected if tool == "select" else view.trim_requested) as got:
        drag(qtbot, view, *(QPoint(*corner) for corner in corners))
    x, y, _ = view.main.canvas.view_screen().project(points)
    expected = (
        (abs(x - 300) < 100) & (abs(y - 200) < 100) & (y < x - 100 if tool == "lasso" else True)
    )
    edits = [Edit("crop", got.args[0])] if tool == "select" else got.args[0]
    saved = [Edit(**json.loads(json.dumps(asdict(edit), allow_nan=False))) for edit in edits]
    assert expected.sum() > 100 and np.array_equal(passing(Cloud(points), saved), expected)


def test_orbit_pan_and_zoom_follow_the_mouse(view, qtbot):
    start = place(view, GRID[8])
    drag(qtbot, view, QPoint(50, 50), QPoint(90, 70), button=Qt.MouseButton.RightButton)
    moved, span = place(view, GRID[8]), view.viewpoint.look.camera.span[0]
    assert (moved - start - QPoint(40, 20)).manhattanLength() <= 2
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(moved, moved, QPoint(), QPoint(0, 240), *none, False)
    QApplication.sendEvent(view.main.canvas, wheel)
    assert view.viewpoint.look.camera.span[0] == pytest.approx(span / 1.44)
    assert (place(view, GRID[8]) - moved).manhattanLength() <= 2
    drag(qtbot, view, QPoint(100, 200), QPoint(100, 100))
    assert view.viewpoint.look.camera.elevation == 50


def test_clipping_hides_the_near_side(view, qtbot):
    view.viewpoint.look_from(0, 0)
    press(qtbot, view, "clip")
    view.findChild(QSlider, "clip_depth").setValue(180)
    view.viewpoint.look_from(0, 90)
    assert [color_at(view, point) == "#ff0000" for point in GRID[:5]] == [False] * 4 + [True]


def test_home_ignores_strays_and_a_variant_keeps_the_camera(view):
    cloud = np.random.default_rng(0).normal(size=(3000, 3))
    cloud[:20] *= 1e6
    cloud[20] = np.nan
    view.main.set_cloud(cloud, RED)
    assert 4 < max(view.viewpoint.look.camera.span) < 12
    view.viewpoint.look_from(90, 0)
    view.main.set_cloud(cloud * 1.01, RED)
    assert view.viewpoint.look.camera.azimuth == 90


@pytest.mark.parametrize("points", [GRID[:0], GRID[:1], GRID[[0, 0, 0]], GRID[:5], GRID * 1e-20])
def test_degenerate_clouds_are_drawn(view, points):
    view.main.set_cloud(points, RED)
    assert color_at(view, (points if len(points) else GRID)[0]) == (
        "#ff0000" if len(points) else theme().canvas
    )


def test_the_look_survives_json_and_damage(view):
    view.viewpoint.clip_at(0.3)
    look, state = view.viewpoint.look, json.loads(json.dumps(view.tools.state()))
    view.viewpoint.go_home()
    view.tools.restore(state)
    assert view.viewpoint.look == look
    state["look"]["camera"]["span"] = [0, 1]
    for damaged in state, {"look": 3}, {}:
        view.tools.restore(damaged)
    assert view.viewpoint.look == look


def test_overlays_are_drawn_and_removed(view):
    middle = GRID[[0, 6]].mean(axis=0)
    for item in (
        Markers(middle[None], "#0000ff"),
        Lines(GRID[[0, 6]], "#0000ff", 5),
        Mesh.grid(GRID.reshape(6, 5, 3), "#0000ff", 1),
    ):
        view.main.set_overlay("item", item, Label(GRID[-1], "<b>"))
        assert color_at(view, middle) == "#0000ff"
    view.main.set_overlay("item")
    assert color_at(view, middle) == theme().canvas


def test_a_large_cloud_is_glimpsed_and_then_drawn_whole(view, qtbot, monkeypatch):
    monkeypatch.setattr(blocks, "GLIMPSE", 1000)
    monkeypatch.setattr(studio, "GLIMPSE", 1000)
    cloud = np.random.default_rng(0).random((30_000, 3))
    view.main.set_cloud(cloud, RED)
    qtbot.waitUntil(lambda: view.main.canvas.drawn_count == 1000)
    drawn(view)
    assert view.main.canvas.drawn_count == len(cloud)
    monkeypatch.setattr(blocks, "_sorted", None)
    view.main.set_cloud(cloud, Solid("#00ff00"))
    assert color_at(view, [0.5, 0.5, 0.5]) == "#00ff00"


def test_depth_shading_darkens_a_slope_but_not_a_wall_that_faces_us(view):
    x, y = np.mgrid[-1:1:200j, -1:1:200j].reshape(2, -1)
    view.main.set_cloud(np.column_stack([x, y, np.maximum(x, 0) * 2]), RED)
    view.viewpoint.look_from(0, 90)
    view.viewpoint.change(shading=True)
    assert color_at(view, [-0.5, 0, 0]) == "#ff0000"
    assert 120 < QColor(color_at(view, [0.5, 0, 1])).red() < 230


def test_an_image_shows_both_panes_at_any_size(view):
    view.set_split(True)
    view.beside.set_cloud(GRID[:15], Solid("#0000ff"))
    image = view.to_image(1500, 700, 2)
    pixels = np.array(image.constBits()).view(np.uint32).reshape(700, 1500) & 0xFFFFFF
    red, blue = pixels[:, :750] == 0xFF0000, pixels[:, 750:] == 0x0000FF
    assert blue.sum() == pytest.approx(red.sum() / 2, rel=0.05)
    assert red[blue].all()


def test_a_stray_point_casts_no_halo(view):
    view.main.set_cloud(np.vstack([WALL, [0, 0, 0.5]]), RED)
    view.viewpoint.look_from(0, 90)
    view.viewpoint.change(shading=True)
    image, at = drawn(view), place(view, [0, 0, 0])
    near = (at + QPoint(x, y) for x in range(-15, 16) for y in range(-15, 16))
    assert min(image.pixelColor(each).red() for each in near) > 245


def test_hidden_points_are_neither_drawn_nor_picked(view):
    view.main.set_shown(np.arange(30) != 7)
    assert (color_at(view, GRID[7]), color_at(view, GRID[8])) == (theme().canvas, "#ff0000")
    assert view.main.canvas.pick(QPointF(place(view, GRID[7]))) is None


@pytest.mark.parametrize("projection", ["parallel", "perspective"])
def test_overlays_are_hidden_by_what_stands_in_front(view, projection):
    view.main.set_cloud(WALL, RED)
    view.viewpoint.look_from(0, 90)
    view.viewpoint.project(projection)
    for height, color in (-0.4, "#ff0000"), (0, "#0000ff"), (0.4, "#0000ff"):
        square = np.mgrid[-0.5:0.5:2j, -0.4:0.5:2j, height:height:1j].T[0]
        line = np.array([[-3, 0, height], [3, 0, height]])
        dot = Markers(line.mean(axis=0), "#0000ff")
        for item in Lines(line, "#0000ff", 5), dot, Mesh.grid(square, "#0000ff", 1):
            view.main.set_overlay("item", item)
            assert color_at(view, [0, 0, height]) == color
    view.main.set_overlay("item", Lines(line - [0, 0, 0.8], "#0000ff", 5))
    assert color_at(view, [1.35, 0, -0.4]) == "#0000ff"
    view.main.set_overlay("item", Lines(line - [0, 0, 0.8], "#0000ff", 5, through=True))
    assert color_at(view, [0, 0, -0.4]) == "#0000ff"


def test_a_mesh_is_a_surface_even_from_within(view):
    corners = np.array([[0.0, 0, 0], [9, 0, 0], [0, 9, 0]]) + UTM
    view.main.set_scan(corners, np.array([[0, 1, 2]]), None)
    view.main.set_cloud(corners, Rgb(np.eye(3, dtype=np.uint8) * 240))
    spot = np.array([0.5, 0.25, 0.25]) @ corners
    for stand in False, True:
        if stand:
            view.stand_at(np.add(spot, (-1, -1, 1)), (1, 1, -0.8))
        assert QColor(color_at(view, spot)).getRgb()[:3] == pytest.approx((120, 60, 60), abs=3)
        assert view.main.canvas.pick(QPointF(place(view, spot))) == 0
    view.viewpoint.change(surfaces=False)
    assert color_at(view, spot) == theme().canvas


def test_a_walker_sees_by_the_laws_of_perspective_and_nothing_behind(view, qtbot):
    points = np.array([[1.0, 4, 0], [2, 16, 0], [0, -4, 0]]) + UTM
    view.main.set_cloud(points, RED)
    view.stand_at(UTM, (0, 2, 0))
    canvas = view.main.canvas
    middle = canvas.rect().center()
    focal = canvas.height() / 2 / np.tan(np.radians(65 / 2))
    image = drawn(view)
    for row, slope in enumerate([1 / 4, 2 / 16]):
        at = middle + QPoint(round(focal * slope), 0)
        assert image.pixelColor(at).name() == "#ff0000" and canvas.pick(QPointF(at)) == row
    assert image.pixelColor(middle).name() == theme().canvas
    qtbot.keyClick(canvas, Qt.Key.Key_W)
    eye = view.viewpoint.look.camera.eye
    assert eye[1] > UTM[1] + 0.05 and eye[::2] == pytest.approx(UTM[::2], abs=1e-6)
    drag(qtbot, view, QPoint(100, 100), QPoint(200, 150))
    camera = view.viewpoint.look.camera
    assert camera.eye == pytest.approx(eye, abs=1e-6) and camera.azimuth > 10


def test_the_colour_bar_is_edited_in_place_and_saved(view, qtbot):
    coloring = Scalars(np.arange(30) / 1000, ColorScale(0, 0.03, title="Gap", unit="m"))
    view.main.set_cloud(GRID, coloring)
    qtbot.mouseClick(view.main.color_bar, LEFT)
    for name, millimetres in ("scale.low", 2.5), ("scale.high", 20.5):
        view.findChild(QDoubleSpinBox, name).setValue(millimetres)
    view.main.set_cloud(GRID, coloring)
    assert color_at(view, GRID[21]) == "#fde725"
    view.findChild(QCheckBox, "scale.bands").click()
    labels = ["Below 10.00% (3)", "Within 60.00% (18)", "Above 30.00% (9)"]
    assert [each.label for each in view.main.legend.swatches] == labels
    assert [color_at(view, GRID[row]) for row in (2, 3, 21)] == list(band_colors())
    saved = json.loads(json.dumps(view.strip.state()))
    view.findChild(QPushButton, "scale.reset").click()
    assert view.main.color_bar.scale == coloring.scale
    view.strip.restore(saved)
    assert [each.label for each in view.main.legend.swatches] == labels
    QApplication.activePopupWidget().close()
