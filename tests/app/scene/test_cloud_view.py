import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication, QSlider, QToolButton

from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.region import inside
from eigenscope.clouds.synthetic import UTM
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
    canvas,
)
from eigenscope_app.scene import view as view_module
from eigenscope_app.theme import theme
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import Swatch

LEFT = Qt.MouseButton.LeftButton
# Millimetres apart at survey coordinates, where float32 would merge them all.
GRID = np.mgrid[:6, :5, :1].reshape(3, -1).T * 0.001 + UTM
RED = Solid("#ff0000")


def open_view(qtbot):
    view = CloudView(crop=True, select=True)
    qtbot.addWidget(view)
    view.resize(640, 480)
    view.show()
    view.main.set_cloud(GRID, RED)
    view.viewpoint.look_from(0, 90)
    view.viewpoint.change(shading=False)
    qtbot.waitUntil(lambda: not view.busy)
    return view


@pytest.fixture
def view(qtbot, monkeypatch):
    """A view with no OpenGL."""
    for module in canvas, view_module:
        monkeypatch.setattr(module, "probe_opengl", lambda: opengl.OpenGL("No driver."))
    return open_view(qtbot)


def place(view, point):
    x, y, _ = view.main.canvas.view_screen().project(np.array([point]))[:, 0]
    return QPoint(int(x), int(y))


def color_at(view, point):
    return view.main.stage.grab().toImage().pixelColor(place(view, point)).name()


def drag(qtbot, view, start, end, button=LEFT):
    qtbot.mousePress(view.main.canvas, button, pos=start)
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
    drawn = [row for row in range(30) if color_at(view, GRID[row]) == "#000000"]
    assert drawn == sorted(shown)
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
    assert view.main.canvas.overlays["measure"][-1].text.startswith("0.005 ")


@pytest.mark.parametrize(
    ("tool", "signal"), [("select", "region_selected"), ("crop", "crop_requested")]
)
def test_a_box_holds_the_points_behind_it(view, qtbot, tool, signal):
    view.viewpoint.look_from(20, 50)
    press(qtbot, view, tool)
    with qtbot.waitSignal(getattr(view, signal)) as caught:
        drag(qtbot, view, QPoint(400, 300), QPoint(200, 100))
    x, y, _ = view.main.canvas.view_screen().project(GRID)
    expected = (abs(x - 300) < 100) & (abs(y - 200) < 100)
    assert expected.any()
    assert np.array_equal(inside(GRID, json.loads(json.dumps(caught.args[0]))), expected)


def test_orbit_pan_and_zoom_follow_the_mouse(view, qtbot):
    start = place(view, GRID[8])
    drag(qtbot, view, QPoint(50, 50), QPoint(90, 70), Qt.MouseButton.RightButton)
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


def test_a_large_cloud_is_thinned_then_refined_then_only_recoloured(view, qtbot, monkeypatch):
    monkeypatch.setattr(canvas, "_MOST", 1 << 17)
    cloud = np.random.default_rng(0).random((300_000, 3))
    view.main.set_cloud(cloud, RED)
    view.grab()
    assert view.main.canvas.drawn_count < len(cloud)
    qtbot.waitUntil(lambda: not view.busy)
    assert view.main.canvas.drawn_count == len(cloud)
    monkeypatch.setattr(view.main.canvas.layer, "rasterize", None)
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


def test_opengl_draws_what_the_rasteriser_draws(qtbot, monkeypatch):
    assert not opengl.probe_opengl().problem
    monkeypatch.setattr(canvas, "probe_opengl", lambda: opengl.OpenGL(accelerated=True))
    view = open_view(qtbot)
    qtbot.waitUntil(lambda: view.main.canvas.gl is not None, timeout=60_000)
    colors = np.random.default_rng(0).integers(0, 200, (30, 3), np.uint8)
    view.main.set_cloud(GRID, Rgb(colors))
    view.viewpoint.look_from(30, 40)
    qtbot.waitUntil(lambda: not view.busy)
    assert view.main.canvas._picture.frame is None
    image = view.main.canvas.grab().toImage()
    assert [image.pixelColor(place(view, p)).getRgb()[:3] for p in GRID] == list(map(tuple, colors))
    assert view.main.canvas.pick(QPointF(place(view, GRID[11]))) == 11
