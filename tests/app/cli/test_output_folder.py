"""`--out` holds one run's results, and replaces only what Eigenscope wrote."""

import shutil

import pytest
from PIL import Image

import eigenscope as es
from eigenscope.workflow import pools
from eigenscope.workflow.document import Document
from eigenscope.workflow.lab import Lab
from eigenscope.workflow.output_folder import RECORD, OutputFolder
from eigenscope.workflow.project import Project, save_project
from eigenscope.workflow.result import Export
from eigenscope_resources import SAMPLES
from small_tables import write_line

pytestmark = pytest.mark.usefixtures("qapp")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def listed(folder):
    return {path.name for path in folder.iterdir()} - {RECORD}


@pytest.fixture
def refused(run, tmp_path, monkeypatch):
    """The command names `cause`, having loaded nothing, started nothing and changed no file."""

    def check(cause, *command):
        before = contents(tmp_path)
        with monkeypatch.context() as patch:
            patch.setattr(Lab, "load", None)
            patch.setattr(pools, "ProcessPoolExecutor", None)
            code, out, err = run(*command)
        assert (code, out) == (2, "") and cause in err
        assert contents(tmp_path) == before

    return check


@pytest.fixture
def project(tmp_path):
    save_project(tmp_path / "pca.eigenscope", Project(Document("pca")))
    return tmp_path / "pca.eigenscope"


@pytest.mark.parametrize("name", ["scores.csv", "Scores.CSV", "figure.png", "result.json"])
def test_a_users_file_with_a_results_name_is_refused(refused, tmp_path, name):
    (tmp_path / name).write_text("mine")
    refused(name, "run", "pca", "--out", tmp_path)


def test_sweeps_and_batches_spare_a_users_tables(refused, project, tmp_path):
    for name in "sweep.csv", "summary.csv":
        (tmp_path / name).write_text("mine")
    refused("sweep.csv", "run", "pca", "--sweep", "components=1,2", "--out", tmp_path)
    refused("summary.csv", "batch", project, write_line(tmp_path / "a.csv", 2), "--out", tmp_path)


def test_no_input_is_replaced(run, refused, project, tmp_path):
    files = write_line(tmp_path / "d/site.csv", 2), write_line(tmp_path / "d/site/scores.csv", 3)
    refused("is an input", "batch", project, *files, "--out", tmp_path / "d")
    refused("is an input", "run", "pca", files[1], "--out", tmp_path / "d/site")
    refused("is an input", "run", "faces", tmp_path / "d", "--out", tmp_path / "d/new")
    out = tmp_path / "out"
    run("run", "pca", "--out", out)
    refused("is an input", "run", "lines", out / "scores.csv", "--out", out)


def test_a_result_that_was_edited_or_made_a_link_is_refused(run, refused, tmp_path):
    out = tmp_path / "out"
    run("run", "pca", "--out", out)
    shutil.copy(out / "scores.csv", tmp_path / "copy.csv")
    (out / "scores.csv").write_bytes((out / "scores.csv").read_bytes().replace(b"1", b"2"))
    refused("changed since", "run", "lines", "--out", out)
    (out / "scores.csv").unlink()
    (out / "scores.csv").symlink_to(tmp_path / "copy.csv")
    refused("changed since", "run", "pca", "--out", out)


@pytest.mark.parametrize("record", [b"", b"[1]", b'{"files": [1], "folders": 2}', b"\xff"])
def test_a_damaged_record_vouches_for_nothing(run, refused, tmp_path, record):
    run("run", "pca", "--out", tmp_path)
    (tmp_path / RECORD).write_bytes(record)
    refused("has the name of a result", "run", "pca", "--out", tmp_path)


def test_a_file_where_the_folder_should_be_is_refused(refused, tmp_path):
    (tmp_path / "out").write_text("mine")
    refused("not a folder", "run", "pca", "--out", tmp_path / "out/deeper")


def test_no_model_leaves_no_earlier_homography_and_other_files_stay(run, tmp_path):
    photo, blank, out = tmp_path / "photo.png", tmp_path / "blank.png", tmp_path
    Image.open(SAMPLES / "images/camera.png").resize((200, 200)).save(photo)
    Image.new("L", (64, 64)).save(blank)
    assert run("run", "match", photo, photo, "--out", out)[0] == 0
    assert "homography.txt" in listed(out)
    assert run("run", "match", photo, blank, "--out", out)[0] == 3
    run("run", "match", photo, blank, "--out", tmp_path / "fresh")
    assert listed(out) == listed(out / "fresh") | {"photo.png", "blank.png", "fresh"}


def test_a_second_batch_leaves_nothing_of_the_first(run, refused, project, tmp_path):
    a, b, c, d = (write_line(tmp_path / f"{name}.csv", 2) for name in "abcd")
    out = tmp_path / "out"
    assert run("batch", project, a, b, c, d, "--out", out)[0] == 0
    (out / "d/notes.txt").write_text("mine")
    scores = (out / "c/scores.csv").read_bytes()
    (out / "c/scores.csv").write_text("edited")
    refused("changed since", "batch", project, a, b, "--out", out)
    (out / "c/scores.csv").write_bytes(scores)
    b.write_text("")
    assert run("batch", project, a, b, "--out", out)[0] == 2
    assert listed(out) == {"summary.csv", "a", "d"} and listed(out / "d") == {"notes.txt"}


def test_a_write_that_fails_or_meets_a_new_file_leaves_the_earlier_run_whole(tmp_path):
    def export(key, write):
        return Export(key, "", (".txt",), write)

    def fail(path):
        raise es.EigenscopeError("full")

    def overtaken(path):
        (tmp_path / "b.txt").write_text("mine")
        path.write_text("new")

    folder = OutputFolder(tmp_path, (), frozenset())
    folder.write([export("a", lambda path: path.write_text("old"))])
    for second in fail, overtaken:
        with pytest.raises(es.EigenscopeError):
            folder.write([export("a", lambda path: path.write_text("new")), export("b", second)])
    assert [(tmp_path / name).read_text() for name in sorted(listed(tmp_path))] == ["old", "mine"]
