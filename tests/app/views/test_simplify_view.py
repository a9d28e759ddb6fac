import numpy as np
import pytest
from PySide6.QtCore import QPoint

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.labs.simplify import stages
from pointer import drag_on_plot, drag_on_widget

POINTS = synthetic.tunnel(8000, length=4, strays=0.01, origin=synthetic.UTM).points


@pytest.fixture
def lab(window, tmp_path):
    es.write_cloud(tmp_path / "scan.ply", es.Cloud(POINTS))
    return window("simplify", tmp_path / "scan.ply")


def test_both_panes_follow_the_controls(lab):
    cloud = lab.view.cloud
    lab.drag("keep", 0.9, 0.2, 0.5)
    expected = es.simplify_cloud(POINTS, lab.params.keep)
    assert lab.params.keep < 0.05
    assert np.array_equal(cloud.beside.points, POINTS[expected.indices])
    assert np.array_equal(cloud.main.coloring.values, expected.error, equal_nan=True)

    lab.click("color.fates")
    assert np.array_equal(np.flatnonzero(cloud.main.coloring.values == 2), expected.strays)
    lab.type("tolerance", 0.03)
    assert len(cloud.beside.points) == len(es.simplify_cloud(POINTS, tolerance=0.03).indices)

    assert not lab.view.spectrum.isVisible()
    lab.choose("method", "curvature-pca")
    assert lab.view.spectrum.isVisible()
    assert 10 ** lab.view.spectrum.lines[0].yData[0] == pytest.approx(lab.result.spectrum.max())


def test_a_large_cloud_is_shown_before_its_first_result(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "_WORTH_A_PREVIEW", 1000)
    es.write_cloud(tmp_path / "large.ply", es.Cloud(POINTS[:5000]))
    cloud, shown = lab.view.cloud, []
    lab.workspace.computed.connect(
        lambda: shown.append((len(cloud.main.points), len(cloud.beside.points)))
    )
    lab.open(tmp_path / "large.ply")
    assert (5000, 0) in shown
    assert shown[-1] == (5000, 500)


def test_the_curves_pass_through_the_result_and_their_marker_sets_keep(lab):
    curves = lab.view.curves
    x, y = curves.lines[0].getData()
    assert 10 ** np.interp(np.log10(800), x, y) == pytest.approx(lab.result.values["surface_rms"])
    drag_on_plot(lab, curves, *((np.log10(count), y.mean()) for count in (800, 400, 160)))
    assert lab.idle().params.keep == pytest.approx(0.02, rel=0.05)


def test_a_crop_and_the_camera_are_shared_with_the_other_cloud_labs(lab):
    canvas = lab.view.cloud.main.canvas
    lab.click("crop")
    x, y, _ = canvas.view_screen().project(POINTS)
    corner = QPoint(canvas.width() // 2, canvas.height() - 1)
    drag_on_widget(lab, canvas, QPoint(1, 1), corner)
    behind = (x >= 1) & (y >= 1) & (x <= corner.x()) & (y <= corner.y())
    assert np.array_equal(lab.idle().view.cloud.main.points, POINTS[behind])

    drag_on_widget(lab, canvas, QPoint(50, 50), QPoint(90, 60))
    look = lab.idle().view.cloud.viewpoint.look
    lab.trigger("lab.curvature")
    assert lab.view.cloud.viewpoint.look == look
    assert len(lab.view.cloud.main.points) == behind.sum()
    assert len(lab.click("uncrop").view.cloud.main.points) == len(POINTS)
