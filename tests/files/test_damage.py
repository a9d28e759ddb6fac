import os
import struct
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import eigenscope as es
from files import specimens
from files.specimens import make

VTK = ["text.vtk", "binary.vtk", "mesh.vtp"]
BINARY = ["big.ply", "triangles.ply", "binary.pcd", "compressed.pcd", "binary.stl", "scan.las"]
BINARY += [
    "scan.laz",
    "scan.e57",
    "array.npy",
    "sheet.xlsx",
    "sheet.ods",
    "scene.glb",
    "columns.parquet",
]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_AS")
def test_damaged_files_give_a_result_or_an_input_error(tmp_path):
    names = [name for name in specimens.CLOUDS | specimens.IMAGES if name not in VTK]
    done = subprocess.run(
        [sys.executable, "-m", "files.fuzz", tmp_path, "25", *names],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])},
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.split() == names


@pytest.mark.parametrize("name", BINARY)
def test_a_binary_file_cut_anywhere_is_refused(tmp_path, name):
    path = make(tmp_path, name)
    whole = path.read_bytes()
    for size in [*range(0, len(whole), len(whole) // 60), len(whole) - 1]:
        path.write_bytes(whole[:size])
        with pytest.raises(es.InputError, match=name):
            es.read_cloud(path)


@pytest.mark.parametrize("name", ["text.ply", "text.pcd", "mesh.off", "text.stl", "scan.pts"])
def test_text_with_a_count_cut_at_any_line_is_refused(tmp_path, name):
    path = make(tmp_path, name)
    lines = path.read_bytes().splitlines(keepends=True)
    for count in range(len(lines)):
        path.write_bytes(b"".join(lines[:count]))
        with pytest.raises(es.InputError, match=name):
            es.read_cloud(path)


@pytest.mark.parametrize("name", VTK)
def test_a_cut_vtk_file_is_refused(tmp_path, name):
    path = make(tmp_path, name)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(es.InputError, match=name):
        es.read_cloud(path)


def test_public_binary_clouds_cut_in_their_points_are_refused(data, tmp_path):
    paths = [*data.glob("formats/e57/*"), *data.glob("formats/las/*"), *data.glob("formats/npy/*")]
    others = [*data.glob("formats/p[lc][yd]/*"), *data.glob("formats/stl/*.STL")]
    paths += [path for path in others if b"ascii" not in path.read_bytes()[:400]]
    assert len(paths) > 20
    for path in paths:
        whole, cut = path.read_bytes(), tmp_path / path.name
        # PCL pads its files with zeros, which hold no points.
        size = len(whole.rstrip(b"\0")) if path.suffix == ".pcd" else len(whole)
        for share in (0.3, 0.6, 0.9):
            cut.write_bytes(whole[: int(size * share)])
            with pytest.raises(es.InputError, match=path.name):
                es.read_cloud(cut)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("big.ply", b"vertex 24", b"vertex 90000000"),
        ("text.ply", b"vertex 24", b"vertex 90000000"),
        ("big.ply", b"face 4", b"face 90000000"),
        ("binary.pcd", b"POINTS 24", b"POINTS 90000000"),
        ("compressed.pcd", b"POINTS 24", b"POINTS 90000000"),
        ("mesh.off", b"24 4", b"24 90000000"),
        ("scans.ptx", b"13\n1\n", b"9000\n9000\n"),
        ("binary.stl", b" \x08\0\0\0", b" " + struct.pack("<I", 90_000_000)),
        ("scan.las", b"\x22\0\x18\0\0\0", b"\x22\0" + struct.pack("<I", 90_000_000)),
        ("scan.laz", b"\x22\0\x18\0\0\0", b"\x22\0" + struct.pack("<I", 9_000_000)),
        ("array.npy", b"(24, 6), }      ", b"(90000000, 6), }"),
        ("binary.vtk", b"POINTS 24", b"POINTS 90000000"),
    ],
)
def test_a_false_count_is_refused_before_allocating(tmp_path, name, old, new):
    path = make(tmp_path, name)
    es.read_cloud(path)
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    tracemalloc.start()
    try:
        with pytest.raises(es.InputError, match="cut short"):
            es.read_cloud(path)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def test_a_stray_cell_far_from_the_table_is_refused(tmp_path):
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = 1, 2
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(es.InputError, match="limit"):
        es.read_table(tmp_path / "a.xlsx")


def test_more_than_the_memory_holds_is_refused(tmp_path, monkeypatch):
    import psutil

    es.write_cloud(tmp_path / "a.ply", np.zeros((1000, 3)))
    scarce = psutil.virtual_memory()._replace(available=10_000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: scarce)
    with pytest.raises(es.InputError, match="memory"):
        es.read_cloud(tmp_path / "a.ply")
