import json
from dataclasses import replace

import numpy as np
import pytest

import eigenscope as es
from eigenscope.labs.match import stages
from eigenscope.runtime import tasks
from eigenscope.vision.matching import features, simulation
from eigenscope.workflow.inputs.routing import suitable_lab
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input
from eigenscope_app.main import main
from eigenscope_resources import SAMPLES

LAB = get_lab("match")
BOX, SCENE, TRUTH = (SAMPLES / "pairs" / n for n in ("box.png", "box_in_scene.png", "H1to3p.xml"))
CAT = SAMPLES / "images" / "chelsea.png"


def files(*paths):
    return Input(files=tuple(map(File.at, paths)))


@pytest.mark.parametrize(
    "values", [{}, {"components": 128, "ratio": 0.8, "threshold": 2, "seed": 3}]
)
def test_the_lab_gives_what_the_library_gives(values):
    result = LAB.run(LAB.start("box").with_params(**values))
    expected = es.match_images(es.read_image(BOX), es.read_image(SCENE), **values)
    assert np.array_equal(result.homography.matrix, expected.homography.matrix)
    assert result.values["inliers"] == expected.inliers.sum() > 30


def test_no_matching_slider_reruns_sift(monkeypatch):
    setup = LAB.start("box")
    LAB.run(setup)
    for module in features, simulation:
        monkeypatch.setattr(module, "sift", lambda *_: pytest.fail("SIFT ran again"))
    assert LAB.run(setup.with_params(ratio=0.05)).no_model
    for values in {"components": 2}, {"threshold": 0.2}, {"iterations": 1}, {"ratio": 1}:
        assert LAB.run(setup.with_params(**values)).values["matches"] > 0


def test_the_simulation_waits_for_the_end_of_a_drag_and_is_then_kept(monkeypatch):
    setup = LAB.start("changed").with_params(tilt=76, scale=1)
    runs, previews = [], []
    monkeypatch.setattr(
        stages, "straighten", lambda *a: runs.append(1) or simulation.straighten(*a)
    )
    held = tasks.Task(dragging=True).run(lambda: LAB.run(setup))
    assert held.preview and held.no_model and not runs
    released = tasks.Task(on_preview=previews.append).run(lambda: LAB.run(setup))
    assert [each.preview for each in previews] == [True]
    assert released.values["corner_error"] < 1
    again = tasks.Task(dragging=True).run(lambda: LAB.run(setup.with_params(ratio=0.7)))
    assert not again.preview and not again.no_model and runs == [1]


def test_a_large_photo_is_changed_at_a_small_size_until_the_drag_ends(monkeypatch):
    graffiti = files(SAMPLES / "pairs" / "graf1.png")
    setup = replace(LAB.start("box"), input=graffiti).with_params(rotation=90, noise=2)
    held = tasks.Task(dragging=True).run(lambda: LAB.run(setup))
    assert held.preview and held.features[1].grey.size < 0.5 * 800 * 640
    assert held.homography.apply([(499.5, 319.5)])[0] == pytest.approx((399.5, 219.5), abs=0.3)
    released = LAB.run(setup)
    assert not released.preview and released.features[1].grey.shape == (640, 800)
    right = [
        (each.sheet.places[1].apply([(799.5, 639.5)])[0] + 0.5) / each.sheet.pixels.shape[1::-1]
        for each in (held, released)
    ]
    assert np.allclose(right, 1)
    monkeypatch.setattr(features, "sift", lambda *_: pytest.fail("SIFT ran again"))
    assert not tasks.Task(dragging=True).run(lambda: LAB.run(setup.with_params(ratio=0.7))).preview


def test_exports_hold_the_matrix_the_matches_and_the_warp(tmp_path):
    result = LAB.run(LAB.start("changed"))
    for export in result.exports():
        export.write(tmp_path / f"{export.key}{export.suffixes[0]}")
    assert np.array_equal(np.loadtxt(tmp_path / "homography.txt"), result.homography.matrix)
    table = np.genfromtxt(tmp_path / "matches.csv", delimiter=",", names=True)
    assert np.array_equal(table["y2"], result.registration.dst[:, 1])
    assert np.array_equal(table["inlier"], table["error"] <= result.registration.threshold)
    assert 100 * table["correct"].mean() == pytest.approx(result.values["correct"])
    warped = es.read_image(tmp_path / "warped.png")
    assert np.abs(warped.astype(int) - result.photos[1]).mean() < 1


def test_the_command_line_says_when_there_is_no_model(capsys):
    assert main(["run", "match", str(BOX), str(CAT), "--json"]) == 3
    printed = capsys.readouterr()
    assert json.loads(printed.out)
    assert "distinct" in printed.err


def test_a_true_homography_may_come_first_and_needs_two_photos():
    assert suitable_lab(files(TRUTH, BOX, SCENE), "lines") == "match"
    assert np.array_equal(
        stages.load(files(TRUTH, BOX, SCENE)).truth.matrix, es.read_homography(TRUTH)
    )
    for paths in (BOX, TRUTH), (BOX, SCENE, CAT), (TRUTH,):
        with pytest.raises(es.InputError, match="one photo, or two"):
            LAB.load(files(*paths))


def test_twenty_dimensions_match_nearly_as_well_as_all():
    setup = LAB.start("box")
    table = LAB.study("published_comparison", setup).listings[0].by_column()
    assert {name.split()[0] for name in table["change"]} == {"Lighting", "Rotation", "Scale"}
    assert np.mean(table["correct_20"]) > np.mean(table["correct_128"]) - 4 > 90
    assert sum(table["matches_20"]) == pytest.approx(sum(table["matches_128"]), rel=0.1)
    assert table["matches_20"] != table["matches_128"]
