import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import eigenscope as es
from eigenscope.vision.matching import mosaic
from eigenscope.vision.matching.scale_space import patch
from eigenscope_app.views.match.keypoint import arms
from eigenscope_resources import SAMPLES

BOX, SCENE = SAMPLES / "pairs" / "box.png", SAMPLES / "pairs" / "box_in_scene.png"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def d(window):
    return window("match", BOX, SCENE)


def page(d, name):
    return d.click(f"page.{name}").view.pages.current


def click_at(d, pane, xy):
    QTest.mouseClick(pane, LEFT, pos=pane.to_widget().map(QPointF(*xy)).toPoint())
    d.idle()


def test_the_drawn_matches_follow_the_sliders(d):
    d.drag("components", 0.2, 0.4).drag("ratio", 0.5, 0.75).type("threshold", 2)
    images = es.read_image(BOX), es.read_image(SCENE)
    expected = es.match_images(*images, d.params.components, d.params.ratio, threshold=2)
    outliers, inliers = d.view.pages.current.pane.marks
    on_sheet = d.result.sheet.places[1].apply(expected.dst)
    assert np.array_equal(inliers.points[:, 1], on_sheet[expected.inliers])
    assert np.array_equal(outliers.points[:, 1], on_sheet[~expected.inliers])


def test_the_cuts_can_be_dragged(d):
    matches = d.view.pages.current
    for plot, start, end in (matches.ratios, 0.6, 0.8), (matches.spectrum, 20.5, -1):
        spots = [
            plot.canvas.mapFromScene(plot.box.mapViewToScene(QPointF(x, 2)))
            for x in np.linspace(start, end, 4)
        ]
        viewport = plot.canvas.viewport()
        QTest.mouseMove(viewport, spots[0])
        QTest.mousePress(viewport, LEFT, pos=spots[0])
        for spot in spots[1:]:
            QTest.qWait(20)  # pyqtgraph drops moves that come faster
            QTest.mouseMove(viewport, spot)
        QTest.mouseRelease(viewport, LEFT, pos=spots[-1])
        d.idle()
    assert d.params.ratio == pytest.approx(0.8, abs=0.01)
    assert d.params.components == 2
    drawn = matches.ratios.outliers.counts**2
    assert drawn.sum() == pytest.approx(d.result.values["matches"])


@pytest.mark.parametrize("style", ["blend", "checker", "stitch"])
def test_the_overlay_shows_the_librarys_picture(d, style):
    pane = page(d, "overlay").pane
    d.click(f"style.{style}")
    photos, matrix = d.result.photos, d.result.homography.matrix
    placed, shape = mosaic.canvas(*photos, matrix, style)
    expected = mosaic.combine(photos, (placed @ matrix, placed), shape, style)[0]
    assert np.abs(pane.patch(pane.source)[0].pixels[..., 0].astype(int) - expected).mean() < 1


def test_the_timeline_shows_each_draw(d):
    draws, registration = page(d, "draws"), d.result.registration
    d.click("timeline.first").click("timeline.forward")
    sample = d.result.sheet.places[0].apply(registration.src[registration.trace.samples[1]])
    assert np.array_equal(draws.pane.marks[-1].points[:, 0], sample)
    d.click("timeline.last")
    assert len(draws.pane.marks[1].points) == d.result.values["inliers"]


def test_a_click_on_a_match_explains_it(d):
    result = d.result
    (first, second), pairs = result.features, result.matches.pairs
    spots = first.points[pairs[:, 0]]
    gaps = np.sort(np.linalg.norm(spots[:, None] - spots, axis=2), axis=1)[:, 1]
    index, partner = pairs[gaps.argmax()]
    click_at(d, d.view.pages.current.pane, result.sheet.places[0].apply(first.points[index]))
    cards = d.view.pages.current
    assert np.array_equal(cards.whole.descriptor, first.descriptors[index])
    assert np.array_equal(cards.nearest.descriptor, second.descriptors[partner])
    assert np.abs(cards.rebuilt.descriptor - cards.whole.descriptor).max() > 10
    d.type("components", 128)
    assert cards.rebuilt.descriptor == pytest.approx(first.descriptors[index], abs=0.01)


def test_a_descriptors_arms_point_along_the_gradients_of_its_patch(d):
    first, agreement = d.result.features[0], []
    for index in np.argsort(first.frames[:, 2])[100:500:10]:
        lines = arms(first.descriptors[index])
        drawn = (lines[:, 1] - lines[:, 0]).reshape(4, 4, 8, 2).sum(axis=2)
        down, right = np.gradient(patch(first, index, 160).astype(float))
        cells = np.dstack([right, down])[16:144, 16:144].reshape(4, 32, 4, 32, 2).sum(axis=(1, 3))
        agreement.append(np.corrcoef(drawn.ravel(), cells.ravel())[0, 1])
    assert np.median(agreement) > 0.75


def test_the_pyramid_rings_the_keypoints_of_its_level(d):
    pyramid, first = page(d, "pyramid"), d.result.features[0]
    d.choose("octave", "0").choose("layer", "3")
    here = (first.levels == (0, 3)).all(axis=1)
    assert np.array_equal(pyramid.rings[:, :2], first.points[here])
    click_at(d, pyramid.pane, pyramid.rings[0, :2])
    assert d.view.state()["page"] == "keypoint"
    assert d.view.selection.point == first.points[here][0].tolist()


def test_without_a_model_the_matches_still_show_and_every_page_draws(d, tmp_path):
    d.open(BOX, SAMPLES / "images" / "chelsea.png").type("ratio", 0.8)
    outliers, inliers = d.view.pages.current.pane.marks
    assert d.result.no_model
    assert len(outliers.points) == d.result.values["matches"] > 0 == len(inliers.points)
    es.write_image(tmp_path / "blank.png", np.zeros((2, 3)))
    for paths in (), (BOX, tmp_path / "blank.png"), (tmp_path / "blank.png", BOX):
        if paths:
            assert "no keypoints" in d.open(*paths).result.no_model
        for name in "overlay", "draws", "keypoint", "pyramid", "matches":
            assert not page(d, name).grab().isNull()


def test_dropped_files_join_the_photo(window, tmp_path):
    box = shutil.copy(BOX, tmp_path)
    d = window("match", tmp_path / "box.png")
    assert d.type("rotation", 40).result.values["corner_error"] < 0.5
    assert d.open(SCENE).result.truth is None
    np.savetxt(tmp_path / "H1to2p", d.result.homography.matrix)
    assert d.open(tmp_path / "H1to2p").result.values["corner_error"] < 1e-6
    d.trigger("photos.alone")
    assert [str(path) for path in d.workspace.setup.input.paths] == [box]
