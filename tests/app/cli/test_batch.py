import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import numpy as np
import psutil
import pytest
from PIL import Image

import eigenscope as es
from eigenscope.workflow import batch, pools
from eigenscope.workflow.document import Document
from eigenscope.workflow.output_folder import RECORD
from eigenscope.workflow.project import Project, save_project
from eigenscope.workflow.setup import File, Input
from eigenscope_resources import SAMPLES
from small_tables import write_line, write_noise


def summary(folder):
    with (folder / "summary.csv").open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def project_of(folder, lab, *paths, **params):
    document = Document(lab).with_input(lab, Input(files=tuple(map(File.at, paths))))
    document = document.with_setup(document.setup.with_params(**params))
    save_project(folder / "settings.eigenscope", Project(document))
    return folder / "settings.eigenscope"


def cluster_of(workers):
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=workers, processes=False, **loopback)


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
    rows = summary(folder)
    assert [row["status"] for row in rows] == ["done", "failed", "no model", "done"]
    assert [float(rows[i]["slope"]) for i in (0, 3)] == pytest.approx([2, -3])
    assert "empty.csv" in rows[1]["message"] and not rows[0]["folder"].startswith("=")
    slopes = [json.loads(p.read_text())["figures"]["slope"] for p in folder.glob("=*/result.json")]
    assert sorted(slopes) == pytest.approx([-3, 2])


def test_a_batch_reports_a_failed_file_and_goes_on(run, survey, tmp_path):
    code, out, err = run("batch", survey[0], *survey[1], "--out", tmp_path / "out")
    assert code == 2 and "2 done" in out and err.count("%") == 4 and "100%" in err
    check_summary(tmp_path / "out")


def test_a_batch_runs_on_a_dask_cluster(run, survey, tmp_path):
    with cluster_of(1) as cluster:
        address = ["--scheduler", cluster.scheduler_address]
        run("batch", survey[0], *survey[1], "--out", tmp_path / "out", *address)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) == 4
    check_summary(tmp_path / "out")


def test_a_cluster_with_no_workers_is_named_and_earlier_results_stay(run, survey, tmp_path):
    command = ["batch", survey[0], *survey[1], "--out", tmp_path / "out"]
    run(*command)
    with cluster_of(0) as cluster:
        code, _, err = run(*command, "--scheduler", cluster.scheduler_address, "--wait", 0.1)
    assert code == 2 and "waiting up to 0.1 s" in err and "has no workers. Start" in err
    check_summary(tmp_path / "out")


def test_a_cluster_that_starts_workers_on_demand_is_waited_for(run, survey, tmp_path):
    with cluster_of(0) as cluster:
        cluster.adapt(minimum=0, maximum=1, interval="700ms")
        address = ["--scheduler", cluster.scheduler_address]
        run("batch", survey[0], *survey[1], "--out", tmp_path / "out", *address)
    check_summary(tmp_path / "out")


def test_a_process_that_dies_costs_only_its_own_file(survey, tmp_path):
    @contextmanager
    def fragile(files):
        with pools.local_processes(files) as pool:
            yield pools.Pool(
                lambda work, setup, entry, staged: (
                    pool.submit(os._exit, 1)
                    if entry.file.name == "empty.csv"
                    else pool.submit(work, setup, entry, staged)
                )
            )

    setup = Document("lines").with_input("lines", Input(text="")).setup
    entries = batch.run_batch(setup, survey[1][1::2], tmp_path / "out", fragile)
    assert [entry.status for entry in entries] == ["failed", "done"]
    assert "died" in entries[0].message


def test_a_lone_photo_is_the_reference_for_each_file(run, tmp_path):
    photo = np.asarray(Image.open(SAMPLES / "images/camera.png"))
    es.write_image(tmp_path / "first.png", photo[40:300, 100:400])
    es.write_image(tmp_path / "moved.png", photo[60:320, 130:430])
    project = project_of(tmp_path, "match", tmp_path / "first.png")
    assert run("batch", project, tmp_path / "moved.png", "--out", tmp_path / "out")[0] == 0
    corner = np.loadtxt(tmp_path / "out/moved/homography.txt") @ [100, 100, 1]
    assert corner[:2] / corner[2] == pytest.approx([70, 80], abs=0.2)


def test_the_summary_and_the_console_have_each_files_warnings(run, tmp_path):
    grey, colour = SAMPLES / "images/camera.png", SAMPLES / "images/chelsea.png"
    project = project_of(tmp_path, "image", colour, components=100)
    code, _, err = run("batch", project, grey, colour, "--out", tmp_path / "out")
    warned, quiet = (row["warnings"] for row in summary(tmp_path / "out"))
    assert code == 0 and "only 64 components" in warned and not quiet
    assert f"{grey}: {warned}" in err


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize(("ending", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_batch_that_is_stopped_leaves_a_summary_and_no_process(tmp_path, ending, code):
    quick, endless, out = tmp_path / "quick.png", SAMPLES / "images/coffee.png", tmp_path / "out"
    es.write_image(quick, np.eye(4, dtype=np.uint8))
    project = project_of(tmp_path, "image", quick, method="sanger", epochs=1_000_000)
    command = [sys.executable, "-m", "eigenscope_app", "batch", project, quick, endless]
    how = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    how["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*command, "--out", out], **how) as process:
        assert "quick.png: done" in process.stderr.readline()
        workers = psutil.Process(process.pid).children()
        try:
            send = os.killpg if ending == "SIGINT" else os.kill  # as a terminal does
            send(process.pid, getattr(signal, ending))
            # The pipe ends once every process that holds it has.
            assert "Traceback" not in process.communicate(timeout=60)[1]
        except BaseException:
            for each in process, *workers:
                with suppress(psutil.Error):
                    each.kill()
            raise
    assert workers and process.returncode == code
    if ending != "SIGKILL":
        assert [row["status"] for row in summary(out)] == ["done", "interrupted"]
        assert {path.name for path in out.iterdir()} == {RECORD, "quick", "summary.csv"}
