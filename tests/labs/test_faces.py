import csv
import json
import shutil

import numpy as np
import pytest

import eigenscope as es
from eigenscope.labs.faces import METHODS, work
from eigenscope.runtime.tasks import Task
from eigenscope.workflow import cache
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.script import make_setup
from eigenscope.workflow.setup import ReadOptions
from eigenscope_app.main import main
from eigenscope_resources import SAMPLES

LAB = get_lab("faces")
ORL = SAMPLES / "faces/orl"


@pytest.fixture(scope="module")
def orl():
    return es.read_faces(ORL)


@pytest.fixture
def folder(tmp_path):
    for person in "s1", "s2", "s3":
        shutil.copytree(ORL / person, tmp_path / "people" / person)
    return tmp_path / "people"


def steps_taken(setup, dragging=True):
    labels = set()
    task = Task(on_progress=lambda label, _: labels.add(label.split()[0]), dragging=dragging)
    task.run(lambda: LAB.run(setup))
    return labels


def test_it_opens_on_the_published_pipeline_with_the_others_beside_it(orl):
    result = es.run_lab("faces")
    assert result.method == "riq"
    assert result.rates == {m: 100 * es.evaluate_faces(orl, m).accuracy for m in METHODS}
    assert "I and Q are empty" in result.notes[0].text


@pytest.mark.parametrize(
    "how",
    [
        {"components": 3, "people": 17, "train_per_person": 2},
        {"components": 30, "split": "random", "seed": 4, "distance": "euclidean"},
        {"method": "eigenfaces", "components": 11, "levels": 2, "wavelet": "db4"},
        {"method": "2dpca", "mean": "person", "distance": "cosine"},
        {"method": "fisherfaces", "components": 9},
    ],
)
def test_the_lab_gives_what_the_library_gives(orl, how):
    found = es.run_lab("faces", **how).recognition
    assert np.array_equal(found.nearest, es.evaluate_faces(orl, **how).nearest)


@pytest.mark.parametrize("method", METHODS)
def test_sliders_never_reread_or_retransform(method):
    cache.forget()
    setup = make_setup("faces", [ORL / "s1/9.png"], "orl", None, ReadOptions())
    setup = setup.with_params(method=method)
    assert {"Reading", "Transforming"} <= steps_taken(setup, dragging=False)
    refit = steps_taken(setup.with_params(people=20), dragging=False)
    assert refit == {"Finding", "Projecting", "Comparing"}
    assert "Finding" not in steps_taken(setup.with_params(components=12), dragging=False)


def test_components_is_a_prefix_of_work_already_done():
    LAB.run(LAB.start())
    assert steps_taken(LAB.start().with_params(components=13), dragging=False) == set()


def test_the_other_methods_wait_for_the_end_of_a_drag():
    setup = LAB.start().with_params(people=7, train_per_person=4)
    held = Task(dragging=True).run(lambda: LAB.run(setup))
    assert held.preview and list(held.rates) == ["riq"]
    assert not LAB.run(setup).preview


@pytest.mark.parametrize("method", METHODS)
def test_a_drag_through_people_shows_what_letting_go_there_gives(method):
    setup = LAB.start().with_params(method=method, people=23, train_per_person=3)
    cache.forget()
    held, released = Task(dragging=True).run(lambda: LAB.run(setup)), LAB.run(setup)
    assert np.array_equal(held.recognition.nearest, released.recognition.nearest)
    assert (held.spans, held.values) == (released.spans, released.values)


def test_counts_beyond_the_set_are_brought_within_it(folder):
    result = es.run_lab("faces", folder, people=99, train_per_person=99, components=999, levels=8)
    assert result.chosen == {"components": 2, "people": 3, "train_per_person": 9, "levels": 6}


def test_a_photo_on_the_command_line(folder, capsys):
    def shows(*paths):
        assert main(["run", "faces", *map(str, paths), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["figures"]["photo"]

    assert shows(folder, ORL / "s2/3.png") == shows(ORL / "s2/3.png", folder) == "s2"
    assert shows(folder, SAMPLES / "images/coffee.png") is None
    assert main(["run", "faces", str(ORL / "s2/3.png")]) == 2
    assert "subfolder for each person" in capsys.readouterr().err


def test_flaws_in_the_folder_are_reported(folder):
    (folder / "s1/11.png").write_bytes((folder / "s1/1.png").read_bytes()[:200])
    (folder / "readme.txt").touch()
    shutil.copy(folder / "s2/1.png", folder / "s2/12.png")
    result = es.run_lab("faces", folder)
    warnings = " ".join(note.text for note in result.notes if note.level == "warning")
    assert "Cannot read 11.png" in warnings and "copies of training images: 1" in warnings
    assert "readme.txt" in result.description.notes[1]


def test_a_set_that_cannot_be_tested_is_refused_on_loading(folder):
    for extra in [*folder.glob("*/[2-9].png"), *folder.glob("*/10.png")]:
        extra.unlink()
    with pytest.raises(es.InputError, match="only one image"):
        work.load(make_setup("faces", [folder], None, None, ReadOptions()).input)


def test_the_matches_export(tmp_path):
    result = es.run_lab("faces")
    result.exports()[0].write(tmp_path / "matches.csv")
    rows = list(csv.DictReader((tmp_path / "matches.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 200
    assert sum(row["person"] != row["taken_for"] for row in rows) == result.values["errors"] > 0


def test_curves_are_means_over_shared_random_splits(orl):
    by_people, by_components = LAB.study("curves", LAB.start().with_params(people=8)).charts
    for method, people, components in zip(
        METHODS, by_people.series, by_components.series, strict=True
    ):
        how = {"method": method, "split": "random", "people": 8}
        own = [100 * es.evaluate_faces(orl, seed=s, **how).accuracy for s in range(10)]
        two = [
            100 * es.evaluate_faces(orl, components=2, seed=s, **how).accuracy for s in range(10)
        ]
        assert (people.x[-1], people.y[-1]) == (8, pytest.approx(np.mean(own)))
        assert components.y[1] == pytest.approx(np.mean(two))
        assert components.spread[1] == pytest.approx(np.std(two))


def test_the_claims_follow_the_data(folder):
    def verdicts(setup):
        return LAB.study("claims", setup).listings[0].by_column()["verdict"]

    assert verdicts(LAB.start())[1:] == ["Held", "Did not hold"]
    two_people = make_setup("faces", [folder], None, None, ReadOptions()).with_params(people=2)
    assert verdicts(two_people) == ["Too close to call"] * 3


def test_each_step_is_weighed_against_the_current_settings(orl):
    rows = (
        LAB.study("steps", LAB.start().with_params(people=10, train_per_person=2)).listings[0].rows
    )
    how = {"train_per_person": 2, "people": 10, "split": "random", "distance": "cosine"}
    rate = np.mean([100 * es.evaluate_faces(orl, seed=s, **how).accuracy for s in range(10)])
    assert rows[-1][:3] == (
        "Distance: Cosine",
        pytest.approx(rate),
        pytest.approx(rate - rows[0][1]),
    )
