import csv
import json
import os
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

import eigenscope as es
from eigenscope.workflow import batch
from eigenscope.workflow.document import Document
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.params import specs
from eigenscope.workflow.project import Project, save_project
from eigenscope.workflow.setup import Input
from eigenscope_app.main import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
        return code, *capsys.readouterr()

    return run


def write_line(path, slope):
    x = np.arange(40.0)
    path.parent.mkdir(exist_ok=True)
    es.write_table(path, {"x": x, "y": slope * x + 1})
    return path


def write_noise(path):
    np.savetxt(path, np.random.default_rng(1).uniform(0, 100, (300, 2)), delimiter=",")
    return path


@pytest.mark.parametrize("name", NAMES)
def test_help_lists_every_parameter(run, name):
    code, out, _ = run("run", name, "--help")
    assert code == 0
    assert all(f"--{each.replace('_', '-')}" in out for each in specs(get_lab(name).params))


def test_json_matches_the_library(run, ordinary):
    path = ordinary / "line.csv"
    code, out, err = run("run", "lines", "--seed", 3, path, "--json")
    fit = es.fit_line(es.read_table(path).values[:, -2:], seed=3)
    assert (code, err) == (0, "")
    assert json.loads(out)["figures"]["slope"] == pytest.approx(fit.model.slope)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonsense"], "no lab"),
        (["lines", "gone.csv"], "gone.csv"),
        (["lines", "--threshold", "-1"], "threshold"),
        (["lines", "--method", "magic"], "one of"),
        (["lines", "--treshold", "1"], "unrecognized"),
        (["lines", "--sample", "none"], "classic"),
        (["lines", "--sweep", "threshold=1:9"], "LOW:HIGH:COUNT"),
        (["lines", "--sweep", "threshold=1:9:1000000000"], "limited"),
        (["gone.eigenscope"], "gone.eigenscope"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, arguments, cause):
    code, out, err = run("run", *arguments)
    assert (code, out) == (2, "") and cause in err


def test_noise_exits_3_and_still_prints_one_document(run, tmp_path):
    code, out, err = run("run", "lines", write_noise(tmp_path / "noise.csv"), "--json")
    assert code == 3 and json.loads(out)["no_model"] in err


def test_a_sweep_gives_a_row_for_each_cell(run):
    sweep = ["--sweep", "threshold=2:32:3", "--sweep", "method=textbook,ransac", "--seeds", 2]
    rows = json.loads(run("run", "lines", *sweep, "--json")[1])["tables"]["sweep"]
    assert [row["threshold"] for row in rows] == [2, 2, 8, 8, 32, 32]
    counts = [es.run_lab("lines", threshold=8, seed=seed).values["inliers"] for seed in (0, 1)]
    assert (rows[2]["inliers_mean"], rows[2]["inliers_std"]) == (np.mean(counts), np.std(counts))


@pytest.mark.parametrize("name", NAMES)
def test_out_writes_the_data_and_the_figure(run, qapp, tmp_path, name):
    light = ["--sample", "tunnel-38645"] if get_lab(name).reads == "cloud" else []
    code, out, _ = run("run", name, *light, "--out", tmp_path / "new", "--json")
    assert code == 0 and json.loads((tmp_path / "new/result.json").read_text()) == json.loads(out)
    assert np.asarray(Image.open(tmp_path / "new/figure.png").convert("L")).std() > 10
    assert len(list((tmp_path / "new").iterdir())) > 2


def test_out_never_replaces_the_input(run, qapp, tmp_path):
    taken = es.run_lab("lines").exports()[0]
    path = write_line(tmp_path / f"{taken.key}.csv", 2)
    before = path.read_bytes()
    assert run("run", "lines", path, "--out", tmp_path)[0] == 2
    assert path.read_bytes() == before


@pytest.fixture
def survey(tmp_path):
    project = tmp_path / "settings.eigenscope"
    save_project(project, Project(Document("lines").with_input("lines", Input(text="1 2\n3 4"))))
    (tmp_path / "empty.csv").touch()
    files = [
        write_line(tmp_path / "a" / "=wall.csv", 2),
        tmp_path / "empty.csv",
        write_noise(tmp_path / "noise.csv"),
        write_line(tmp_path / "b" / "=wall.csv", -3),
    ]
    return project, files


def check_summary(folder):
    with (folder / "summary.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    assert [row["status"] for row in rows] == ["done", "failed", "no model", "done"]
    assert [float(rows[i]["slope"]) for i in (0, 3)] == pytest.approx([2, -3])
    assert "empty.csv" in rows[1]["message"] and not rows[0]["folder"].startswith("=")
    slopes = [json.loads(p.read_text())["figures"]["slope"] for p in folder.glob("=*/result.json")]
    assert sorted(slopes) == pytest.approx([-3, 2])


def test_a_batch_reports_a_failed_file_and_goes_on(run, survey, tmp_path):
    code, out, err = run("batch", survey[0], *survey[1], "--out", tmp_path / "out")
    assert code == 2 and "2 done" in out and "100%" in err
    check_summary(tmp_path / "out")


def test_a_batch_runs_on_a_dask_cluster(run, survey, tmp_path):
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, processes=False, **loopback) as cluster:
        address = ["--scheduler", cluster.scheduler_address]
        run("batch", survey[0], *survey[1], "--out", tmp_path / "out", *address)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) == 4
    check_summary(tmp_path / "out")


def test_a_process_that_dies_costs_only_its_own_file(survey, tmp_path):
    @contextmanager
    def fragile(files):
        with batch.local_processes(files) as pool:
            submit = pool.submit
            pool.submit = lambda work, setup, entry: (
                submit(os._exit, 1)
                if entry.file.name == "empty.csv"
                else submit(work, setup, entry)
            )
            yield pool

    setup = Document("lines").with_input("lines", Input(text="")).setup
    entries = batch.run_batch(setup, survey[1][1::2], tmp_path / "out", fragile)
    assert [entry.status for entry in entries] == ["failed", "done"]
