"""An export loses nothing, for Eigenscope or for CloudCompare."""

import os
import shutil
import subprocess

import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.files.clouds.cloud_io import export_suffixes
from eigenscope.files.kinds import WRITABLE_CLOUD_SUFFIXES
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input, Setup
from files.specimens import COLORS, POINTS, make

UTM = POINTS * np.pi + [512_345.678, 5_412_345.678, 300]
CODES = np.array(["oak", "", 'old #2, "bent"', "界碑"] * 6)


@pytest.mark.parametrize("suffix", WRITABLE_CLOUD_SUFFIXES)
@pytest.mark.parametrize("points", [POINTS, UTM], ids=["single", "double"])
def test_text_and_long_integers_survive(tmp_path, suffix, points):
    steps = np.arange(24)
    fields = {
        "code": CODES,
        "stamp": steps + 1_700_000_000_123_456_789,
        "debt": -steps - 2**62,
        "hash": np.uint64(2**64 - 1) - steps.astype(np.uint64),
        "intensity": steps / 7,
    }
    es.write_cloud(tmp_path / f"a{suffix}", es.Cloud(points, fields))
    back = es.read_cloud(tmp_path / f"a{suffix}")
    for name, values in fields.items():
        assert back.fields[name].tolist() == values.tolist(), name


@pytest.mark.parametrize("suffix", [".ply", ".pcd", ".laz"])
@given(
    name=st.text(min_size=1),
    texts=st.lists(
        st.text(st.characters(exclude_characters="\0"), max_size=600), min_size=3, max_size=3
    ),
)
def test_any_name_any_text_and_the_coordinate_system_survive(tmp_path, suffix, name, texts):
    es.write_cloud(tmp_path / f"a{suffix}", es.Cloud(UTM[:3], {name: texts}, crs="EPSG:32632"))
    back = es.read_cloud(tmp_path / f"a{suffix}")
    assert back.fields[name].tolist() == texts and pyproj.CRS(back.crs).to_epsg() == 32632


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("scan.laz", ".laz"),
        ("text.pcd", ".pcd"),
        ("named.csv", ".csv"),
        ("sheet.xlsx", ".csv"),
        ("scan.pts", ".xyz"),
        ("mesh.obj", ".ply"),
    ],
)
def test_the_inputs_format_comes_first(tmp_path, name, first):
    suffixes = export_suffixes(es.read_cloud(make(tmp_path, name)))
    assert suffixes[0] == first and sorted(suffixes) == sorted(WRITABLE_CLOUD_SUFFIXES)


@pytest.mark.parametrize("lab", ["curvature", "simplify", "shapes", "tunnel"])
def test_a_labs_results_go_beside_the_clouds_own_fields(tmp_path, lab):
    points = synthetic.tunnel(points=6000, length=6.0).points
    own = dict.fromkeys(
        ["distance", "shape", "k1", "nx", "kept", "deviation"], np.full(len(points), 77.0)
    )
    es.write_cloud(tmp_path / "a.laz", es.Cloud(points, own, crs="EPSG:32632"))
    setup = Setup(lab, Input(files=(File.at(tmp_path / "a.laz"),)), get_lab(lab).params())
    found = set()
    for export in get_lab(lab).run(setup).exports():
        if ".dxf" in export.suffixes:
            continue
        export.write(path := tmp_path / (export.key + export.suffixes[0]))
        back = es.read_cloud(path)
        assert path.suffix == ".laz" and pyproj.CRS(back.crs).to_epsg() == 32632
        assert all((back.fields[name] == 77).all() for name in own)
        found |= back.fields.keys()
    assert any(f"{name}_2" in found for name in own)


def load_in_cloudcompare(path):
    """The columns that it holds once it has opened the file."""
    if not (program := shutil.which("CloudCompare")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("CloudCompare is not installed")
    saving = "-C_EXPORT_FMT ASC -SEP SEMICOLON -ADD_HEADER -PREC 6 -SAVE_CLOUDS FILE seen.asc"
    subprocess.run(
        [program, *f"-SILENT -AUTO_SAVE OFF -O -GLOBAL_SHIFT AUTO {path.name} {saving}".split()],
        cwd=path.parent,
        env={"QT_QPA_PLATFORM": "offscreen", "HOME": str(path.parent), "LANG": "C.UTF-8"},
        capture_output=True,
        check=True,
        timeout=120,
    )
    header, *lines = (path.parent / "seen.asc").read_text(encoding="utf-8").splitlines()
    names = [
        name.replace(" ", "_").removeprefix("scalar_").replace("~", "")
        for name in header[2:].split(";")
    ]
    return dict(zip(names, np.loadtxt(lines, delimiter=";").T, strict=True))


@pytest.mark.parametrize("suffix", [".ply", ".asc", ".xyz", ".txt", ".csv"])
@pytest.mark.parametrize("shaded", [False, True], ids=["bare", "colours and normals"])
def test_cloudcompare_loads_every_point_and_field(tmp_path, suffix, shaded):
    random = np.random.default_rng(0)
    names = [
        "deviation",
        "k1",
        "k2",
        "intensity",
        "shape_index",
        "fit_normal_0",
        "measured",
        "greenness",
    ]
    fields = {name: random.uniform(-1, 1, 24) for name in names}
    fields |= {name: random.integers(0, 4, 24) for name in ("return_number", "class", "alpha")}
    fields["deviation"][::3] = np.nan
    if suffix == ".csv" and not shaded:  # it would offer three small columns in a row as those
        fields = {name: fields[name] for name in ("deviation", "k1", "class")}
    normals = POINTS / np.linalg.norm(POINTS, axis=1, keepdims=True)
    looks = {"rgb": COLORS, "normals": normals} if shaded else {}
    es.write_cloud(tmp_path / f"a{suffix}", es.Cloud(UTM, {"code": CODES, **fields, **looks}))
    seen = load_in_cloudcompare(tmp_path / f"a{suffix}")
    assert np.allclose([seen[axis] for axis in "XYZ"], UTM.T, rtol=0, atol=1e-3)
    for name, values in fields.items():
        # It reads the names of a text file only from a line that begins with //.
        columns = seen.values() if suffix == ".csv" else [seen.get(name, 99)]
        assert any(np.allclose(c, values, atol=1e-5, equal_nan=True) for c in columns), name
    if shaded:
        assert np.array_equal([seen[channel] for channel in "RGB"], COLORS.T)
        assert np.allclose([seen[f"N{axis}"] for axis in "xyz"], normals.T, atol=0.01)
