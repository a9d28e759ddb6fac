import csv
from dataclasses import replace

import numpy as np
import pyproj
import pytest

import eigenscope as es
from eigenscope.clouds.synthetic import UTM
from eigenscope.files.clouds import cloud_io
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.formats.las import reader
from eigenscope.workflow import cache, steps
from eigenscope.workflow.batch import run_batch
from eigenscope.workflow.document import Document
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.pools import local_processes
from eigenscope.workflow.project import Project, read_project, save_project
from eigenscope.workflow.script import make_setup, python_script
from eigenscope.workflow.setup import Edit, ReadOptions

RNG = np.random.default_rng(0)


def saved(path, points, crs=None, **fields):
    es.write_cloud(path, Cloud(points, fields, crs=crs and pyproj.CRS(crs).to_wkt()))
    return path


def ball_over_a_floor(path, on_ball):
    ball = RNG.normal(size=(on_ball, 3))
    ball = 0.2 * ball / np.linalg.norm(ball, axis=1, keepdims=True) + (0, 0, 0.5)
    floor = RNG.uniform(-1, 1, (6000, 3)) * (1, 1, 0.001)
    return saved(path, np.vstack([floor, ball]))


def without_its_floor(path):
    floor = make_setup("shapes", [path], None, None, ReadOptions()).with_params(
        kind="plane", count=1, threshold=0.01
    )
    return replace(get_lab("scan").start(), input=steps.with_step(floor, "remainder"))


def test_a_step_lives_in_projects_scripts_and_batches(tmp_path, capsys):
    setup = without_its_floor(ball_over_a_floor(tmp_path / "a.ply", 1500))
    assert get_lab("scan").run(setup).values["points"] == 1500
    save_project(tmp_path / "a.eigenscope", Project(Document("scan").with_setup(setup)))
    assert read_project(tmp_path / "a.eigenscope").document.setup == setup
    exec(python_script(setup), {})
    assert "points = 1500\n" in capsys.readouterr().out
    elsewhere = Edit("crop", (1, 0, 0, 50, 60))
    setup = replace(setup, input=replace(setup.input, edits=(elsewhere, *setup.input.edits)))
    other = ball_over_a_floor(tmp_path / "b.ply", 900)
    run_batch(setup, [other], tmp_path / "out", local_processes)
    with (tmp_path / "out/summary.csv").open(encoding="utf-8-sig") as summary:
        assert [row["points"] for row in csv.DictReader(summary)] == ["900"]


def test_a_step_that_gives_nothing_is_named(tmp_path):
    path = ball_over_a_floor(tmp_path / "a.ply", 0)
    with pytest.raises(es.InputError, match=r"step in Shapes .* no points"):
        get_lab("scan").run(without_its_floor(path))
    with pytest.raises(es.InputError, match="there are: remainder, inliers"):
        es.run_lab("scan", path, edits=[("use shapes.floor",)])


def test_files_merge_with_their_fields_and_can_be_hidden(tmp_path):
    first, second = RNG.random((2, 50, 3)) + UTM
    deep = dict.fromkeys(("red", "green", "blue"), np.full(50, 200 * 256, np.uint16))
    shallow = dict.fromkeys("rgb", np.full(50, 100, np.uint8))
    a = saved(tmp_path / "a.laz", first, 32632, classification=np.full(50, 2), **deep)
    b = saved(tmp_path / "b.parquet", second, gap=np.arange(50), **shallow)
    result = es.run_lab("scan", a, b)
    cloud = result.cloud
    assert cloud.points == pytest.approx(np.vstack([first, second]), abs=1e-4)
    assert cloud.colors[[0, 50], 0].tolist() == [200, 100] and result.unit == "m"
    np.testing.assert_equal(cloud.fields["gap"], np.r_[np.full(50, np.nan), np.arange(50)])
    assert result.classes.names == ["Never classified", "Ground"]
    es.write_cloud(tmp_path / "both.laz", cloud)
    assert es.read_cloud(tmp_path / "both.laz").fields["file"].tolist() == [1] * 50 + [2] * 50
    assert np.array_equal(es.run_lab("scan", a, b, edits=[("omit", [0])]).cloud.points, second)
    with pytest.raises(es.InputError, match=r"a\.laz and c\.las are in different coordinate"):
        es.run_lab("scan", a, saved(tmp_path / "c.las", first, 32633))


@pytest.mark.parametrize("name", ["a.las", "a.laz", "height_in_feet.las"])
def test_a_las_file_too_large_is_sampled_and_a_crop_is_read_in_full(tmp_path, monkeypatch, name):
    points = np.sort(RNG.random((60_000, 3)) * 100, axis=0)
    points[:, 1] = RNG.permutation(points[:, 1])
    system = "EPSG:26910+6360" if "feet" in name else 32632
    path = saved(tmp_path / name, points + UTM, system, number=np.arange(60_000))
    whole = es.read_cloud(path)
    cache.forget()
    monkeypatch.setattr(cloud_io, "free_memory", lambda: 2_000_000)
    monkeypatch.setattr(reader, "_LAZ_BLOCK_POINTS", 8000)
    result = es.run_lab("scan", path)
    rows = result.cloud.fields["number"]
    assert result.values["one_in"] == 16 and "1 in 16" in result.description.notes[-1]
    assert np.array_equal(result.cloud.points, whole.points[rows])
    assert np.bincount(rows // 12_000) == pytest.approx([750] * 5, rel=0.12)
    top = whole.points[57_000, 2]
    part = es.run_lab("scan", path, edits=[("crop", [0, 0, 1, top, 1e9])]).cloud
    assert np.array_equal(part.points, whole.points[whole.points[:, 2] >= top]) and part.one_in == 1
