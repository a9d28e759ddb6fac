"""What the shell gives every lab, tried on each in the real window."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSlider

import eigenscope as es
from eigenscope.clouds.synthetic import tunnel
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.params import specs
from eigenscope.workflow.result import plain
from eigenscope.workflow.script import python_script
from eigenscope.workflow.setup import File, Input
from eigenscope.workflow.sweep import sweep
from eigenscope_app.figure_export import save_figure
from eigenscope_app.main import main

# For each lab: a light sample, a slider, and two values that give different results.
CASES = {
    "lines": (None, "threshold", 8.0, 20.0),
    "pca": ("wine", "components", 2, 3),
    "scan": ("tunnel-38645", "low", 0.5, 1.5),
    "curvature": ("tunnel-38645", "radius", 0.3, 0.5),
    "simplify": ("tunnel-38645", "keep", 0.05, 0.2),
    "shapes": ("tunnel-38645", "threshold", 0.004, 0.02),
    "tunnel": ("tunnel-38645", "spacing", 0.5, 2.0),
    "image": (None, "components", 3, 12),
    "faces": (None, "components", 2, 6),
    "match": (None, "ratio", 0.55, 0.75),
}
every_lab = pytest.mark.parametrize("name", NAMES)


@pytest.fixture
def lab_window(window, name):
    driver = window(name, sample=CASES[name][0])
    assert driver.result is not None, driver.workspace.outcome
    return driver


def library_values(setup):
    return plain(get_lab(setup.lab).run(setup).values)


@every_lab
def test_a_burst_of_moves_ends_on_the_last_and_is_one_step_of_undo(lab_window, name):
    driver, slider = lab_window, CASES[name][1]
    setup, values = driver.workspace.setup, plain(driver.result.values)
    driver.drag(slider, *np.linspace(0.35, 0.62, 12))
    moved = driver.workspace.setup
    assert moved != setup and driver.workspace.outcome.setup == moved
    assert plain(driver.result.values) == library_values(moved) != values
    driver.trigger("undo")
    assert driver.workspace.setup == setup and plain(driver.result.values) == values
    driver.trigger("redo")
    assert driver.workspace.outcome.setup == moved


@every_lab
def test_a_saved_project_gives_the_same_in_the_window_and_the_command_line(
    lab_window, name, tmp_path, capsys
):
    driver, (_, slider, value, _) = lab_window, CASES[name]
    driver.type(slider, value).trigger("pin")
    setup, values, view = driver.workspace.setup, plain(driver.result.values), driver.view.state()
    path = tmp_path / "work.eigenscope"
    driver.window.projects.save_to(path)
    driver.idle().trigger("new")
    assert not driver.workspace.document.pins
    driver.open(path)
    assert driver.workspace.setup == setup and plain(driver.result.values) == values
    assert plain(driver.view.state()) == plain(view)
    assert [pin.setup for pin in driver.workspace.document.pins] == [setup]
    assert main(["run", str(path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["figures"]
    assert {key: printed[key] for key in values} == values


@every_lab
def test_the_script_gives_the_same_numbers_in_a_new_process(name, tmp_path):
    lab, (sample, slider, value, _) = get_lab(name), CASES[name]
    sample = lab.sample(sample)
    if not sample.files:
        sample = next(each for each in reversed(lab.samples) if each.files)
    files = []
    for path in sample.input.paths:
        copy = tmp_path / f"""it's a "{path.stem}" \\n{path.suffix}"""
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, copy)
        files.append(File.at(copy))
    if name == "tunnel":  # no shipped file holds one
        es.write_cloud(files[0].path, tunnel(20_000, length=8).points)
        files = [File.at(files[0].path)]
    setup = lab.start(sample.name).with_params(**{slider: value})
    setup = replace(setup, input=Input(files=tuple(files)))
    result = lab.run(setup)
    script = tmp_path / "script.py"
    script.write_text(python_script(setup, result.unused), encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "-X", "utf8", script], encoding="utf-8")
    expected = [f"{key} = {value}" for key, value in result.values.items()]
    assert expected and printed.splitlines()[: len(expected)] == expected


@every_lab
def test_a_sweep_cell_equals_a_single_run(name):
    sample, slider, *values = CASES[name]
    setup = get_lab(name).start(sample)
    swept = sweep(setup, {slider: values}, seeds=2)
    last = {slider: values[1]} | ({"seed": 1} if hasattr(setup.params, "seed") else {})
    metrics = get_lab(name).run(setup.with_params(**last)).metrics
    single = {f.key: f.number for f in metrics if f.number is not None and not f.timing}
    np.testing.assert_equal({key: swept.values[key][-1, 1] for key in single}, single)
    assert any(swept.values[key][0, 0] != swept.values[key][0, 1] for key in single)


@every_lab
def test_every_lesson_step_runs(window, name, monkeypatch):
    driver = window(name)
    docks = driver.window.docks
    studies = []
    monkeypatch.setattr(docks.study, "run", studies.append)  # each lab tests its own
    docks.reveal(docks.lesson)
    steps = docks.lesson.lesson.steps
    assert 5 <= len(steps) <= 8
    for number, step in enumerate(steps):
        driver.click("lesson.next" if number else "lesson.set_up")
        assert step.text and step.attempt and step.notice and docks.lesson.formula.lines
        assert driver.workspace.outcome.setup == step.setup and driver.result is not None
        state = driver.view.state()
        assert {key: state.get(key) for key in step.view} == step.view
        assert not driver.window.banner.isVisible()
    assert studies == [step.study for step in steps if step.study]


@every_lab
def test_figures_export_at_the_size_asked_and_leave_the_view_as_it_was(lab_window, tmp_path):
    driver = lab_window
    geometry = driver.view.geometry()
    for suffix in ".png", ".svg", ".pdf":
        save_figure(driver.view, QSize(1200, 700), tmp_path / f"figure{suffix}")
    picture = Image.open(tmp_path / "figure.png").convert("L")
    assert picture.size == (1200, 700) and np.asarray(picture).std() > 10
    assert "<text" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    driver.trigger("copy_figure")
    assert QGuiApplication.clipboard().image().size() == geometry.size() * 2
    assert driver.view.geometry() == geometry
    assert driver.window.size() == QSize(1280, 720)
    for spec in specs(driver.workspace.lab.params).values():
        if spec.kind in ("number", "integer"):
            slider = driver.find(spec.name, QSlider)
            assert slider.accessibleName() and slider.toolTip()
