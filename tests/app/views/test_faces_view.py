import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import eigenscope as es
from eigenscope_app.theme import theme
from eigenscope_resources import SAMPLES

ORL = SAMPLES / "faces/orl"


@pytest.fixture(scope="module")
def orl():
    return es.read_faces(ORL)


def marked(wall):
    """Which faces in sight are painted with the mark of a mistake."""
    picture = wall.viewport().grab().toImage()
    edges = [wall.tile(place).topRight() - QPoint(2, -2) for place in range(len(wall.shown))]
    return [picture.pixelColor(edge).name() == theme().outlier for edge in edges]


def click_face(d, place):
    wall = d.view.matches.wall
    QTest.mouseClick(wall.viewport(), Qt.MouseButton.LeftButton, pos=wall.tile(place).center())
    d.idle()


def test_the_wall_and_the_rates_follow_the_sliders(window, orl):
    d = window("faces")
    d.drag("components", 0.3, 0.6, 0.05).drag("people", 0.9, 0.5).type("train_per_person", 3)
    how = {"people": d.params.people, "train_per_person": 3}
    found = es.evaluate_faces(orl, components=d.params.components, **how)
    assert found.components < 8 < found.split.people < 40
    page = d.view.matches
    assert np.array_equal(page.wall.rows, found.split.test)
    assert marked(page.wall) == list(~found.correct)
    assert page.rates.cards["riq"].rate == 100 * found.accuracy

    fisher = es.evaluate_faces(orl, "fisherfaces", **how)
    assert page.rates.cards["fisherfaces"].rate == 100 * fisher.accuracy
    d.click("rate.fisherfaces").click("mistakes")
    assert np.array_equal(page.wall.rows, fisher.split.test[~fisher.correct])


def test_a_click_shows_the_nearest_training_faces(window, orl):
    d, found = window("faces"), es.evaluate_faces(orl)
    page = d.view.matches
    click_face(d, 57)
    QTest.keyClick(page.wall, Qt.Key.Key_Right)
    d.idle()
    nearest, (sought, *cards) = found.neighbours(58), page.lineup.cards
    assert sought.file == "s12/9.png"
    assert [card.file for card in cards] == [orl.files[row] for row in nearest.rows]
    shown = [float(card.caption.replace(",", "")) for card in cards]
    assert shown == pytest.approx(nearest.distances, abs=0.6)


def test_the_pipeline_and_the_basis_show_the_selected_face(window, orl):
    d = window("faces")
    click_face(d, 0)
    panes = d.click("page.pipeline").view.pages.current.panes
    photo, bands, _, red = (pane.source.levels[0] for pane in panes[:4])
    low_band = orl.images[5].reshape(56, 2, 46, 2).mean(axis=(1, 3))
    assert np.array_equal(photo, orl.images[5])
    assert bands[:56, :46] == pytest.approx(low_band, abs=0.51)
    assert red == pytest.approx(low_band, abs=0.51)
    assert "empty" in panes[4].title and "empty" in panes[5].title

    page = d.choose("method", "eigenfaces").click("page.basis").view.pages.current
    d.type("components", 12)
    pca = es.fit_pca(orl.images[np.arange(400) % 10 < 5].reshape(200, -1), 12)
    rebuilt = pca.inverse_transform(pca.transform(orl.images[5].reshape(1, -1)))
    mean, _, drawn = (pane.source.levels[0].ravel() for pane in page.panes)
    assert mean == pytest.approx(pca.mean, abs=0.51)
    assert drawn == pytest.approx(rebuilt[0], abs=0.6)
    assert len(page.tiles.images) == 12
    assert np.corrcoef(page.tiles.images[11].ravel(), pca.components[11])[0, 1] > 0.999


def test_a_dropped_photo_joins_the_folder(window, tmp_path):
    for person in "s1", "s2", "s3":
        shutil.copytree(ORL / person, tmp_path / "people" / person)
    d = window(None, tmp_path / "people").type("components", 5)
    lineup, faces = d.view.matches.lineup, d.result.recognition.faces
    d.open(ORL / "s3/2.png")
    assert (lineup.title, lineup.cards[1].file) == ("2.png looks like s3.", "s3/2.png")
    d.open(SAMPLES / "images/coffee.png")
    assert lineup.title == "No one is close to coffee.png."
    assert d.params.components == 5 and d.result.recognition.faces is faces
    d.click("no_photo")
    assert d.workspace.setup.input.paths == (tmp_path / "people",)
    assert lineup.cards[0].caption == "test face"
