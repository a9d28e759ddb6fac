import csv
import errno
import os

import laspy
import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import eigenscope as es
from eigenscope.files.atomic import atomic_write
from eigenscope.files.tables.table import table_text
from eigenscope.runtime import tasks
from files.specimens import COLORS, POINTS, TRIANGLES, make

SUFFIXES = [".ply", ".pcd", ".csv", ".las", ".LAZ"]
UTM = POINTS * np.pi + [512_345.678, 5_412_345.678, 300]


@st.composite
def clouds(draw, reach):
    count = draw(st.integers(1, 12))
    points = draw(arrays.arrays(np.float64, (count, 3), elements=st.floats(-reach, reach)))
    fields = {}
    for name in draw(st.sets(st.sampled_from(["k1", "Höhe", "曲率", "intensity", "user_data"]))):
        dtype = np.dtype(draw(st.sampled_from(["u1", "i2", ">u4", "f4", "f8", "?"])))
        fields[name] = draw(arrays.arrays(dtype, count, elements={"allow_nan": False}))
    if depth := draw(st.sampled_from([None, "u1", "u2"])):
        fields["rgb"] = draw(arrays.arrays(depth, (count, 3)))
    return es.Cloud(points + draw(st.sampled_from([0, 5e6])), fields)


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(drawn=st.data())
def test_round_trip(tmp_path, suffix, drawn):
    is_las = suffix.lower().startswith(".la")
    cloud = drawn.draw(clouds(2e5 if is_las else 1e300))
    es.write_cloud(tmp_path / f"a{suffix}", cloud)
    back = es.read_cloud(tmp_path / f"a{suffix}")
    assert np.abs(back.points - cloud.points).max() <= (1e-4 if is_las else 0)
    for name, values in cloud.fields.items():
        if is_las and name in cloud.color_names and values.dtype == np.uint8:
            values = values * np.uint16(257)
        # A field that LAS's own dimension of that name cannot hold goes beside it.
        assert np.array_equal(back.fields.get(f"{name}_2", back.fields[name]), values), name


@pytest.mark.parametrize("suffix", [".ply", ".pcd"])
@pytest.mark.parametrize("points", [POINTS, UTM], ids=["single", "double"])
def test_open3d_reads_what_is_written(tmp_path, suffix, points):
    o3d = pytest.importorskip("open3d")
    normals = POINTS / np.linalg.norm(POINTS, axis=1, keepdims=True)
    fields = {"rgb": COLORS * np.uint16(257), "normals": normals, "mean curvature": POINTS[:, 0]}
    es.write_cloud(tmp_path / f"a{suffix}", es.Cloud(points, fields))
    back = o3d.io.read_point_cloud(tmp_path / f"a{suffix}")
    assert np.array_equal(back.points, points)
    assert np.allclose(back.colors, COLORS / 255)
    assert np.allclose(back.normals, normals)


@pytest.mark.parametrize("suffix", [".las", ".laz"])
def test_laspy_reads_what_is_written(tmp_path, suffix):
    fields = {"rgb": COLORS, "Classification": np.full(24, 2.0), "mean": POINTS[:, 0]}
    es.write_cloud(tmp_path / f"a{suffix}", es.Cloud(UTM, fields, crs="EPSG:32632"))
    back = laspy.read(tmp_path / f"a{suffix}")
    assert back.header.are_points_compressed == (suffix == ".laz")
    assert np.abs(back.xyz - UTM).max() < 1e-6
    assert np.allclose(back.header.mins, UTM.min(axis=0), rtol=0, atol=1e-6)
    assert back.header.parse_crs().to_epsg() == 32632
    assert np.array_equal(back.green, COLORS[:, 1] * np.uint16(257))
    assert (back.classification == 2).all() and np.array_equal(back["mean"], POINTS[:, 0])


@pytest.mark.parametrize(
    "name",
    [
        "ordinary/terrain.laz",
        "data/formats/las/extrabytes.las",
        "data/formats/las/simple.copc.laz",
        "data/scans/airborne_Topography.laz",
    ],
)
def test_las_keeps_every_record_and_the_coordinate_system(request, tmp_path, name):
    folder, _, name = name.partition("/")
    path = request.getfixturevalue(folder) / name
    source, cloud = laspy.read(path), es.read_cloud(path)
    chosen = np.arange(0, len(cloud), 7)
    for _ in range(2):  # writing must leave the cloud's header as it was
        es.write_cloud(tmp_path / "a.laz", cloud.select(chosen).with_fields({"k": chosen / 2}))
    back = laspy.read(tmp_path / "a.laz")
    assert back.point_format.id == source.point_format.id
    assert back.header.parse_crs() == source.header.parse_crs()
    assert np.array_equal(back.xyz, source.xyz[chosen]) and np.array_equal(back["k"], chosen / 2)
    for dimension in source.point_format.dimension_names:
        assert np.array_equal(back[dimension], np.asarray(source[dimension])[chosen]), dimension


def test_scaled_extra_bytes_and_extended_records_survive(tmp_path):
    source = laspy.create(point_format=6, file_version="1.4")
    source.add_extra_dim(laspy.ExtraBytesParams("gain", "i2", scales=[0.01], offsets=[5]))
    source.header.add_crs(pyproj.CRS(2949))
    source.evlrs = laspy.vlrs.vlrlist.VLRList([laspy.VLR("site", 1, record_data=b"north portal")])
    source.x, source.y, source.z = POINTS.T
    source.gain = np.arange(24) / 4
    source.write(tmp_path / "a.las")
    es.write_cloud(tmp_path / "a.las", es.read_cloud(tmp_path / "a.las"))
    back = laspy.read(tmp_path / "a.las")
    assert back.points.array.tobytes() == source.points.array.tobytes()
    assert back.evlrs[0].record_data == b"north portal"
    assert back.header.parse_crs().to_epsg() == 2949


def test_las_refuses_a_cloud_that_it_would_blur(tmp_path):
    with pytest.raises(es.InputError, match=r"0\.1 mm"):
        es.write_cloud(tmp_path / "a.las", [[0, 0, 0], [5e6 + 0.0123, 0, 0]])
    assert not list(tmp_path.iterdir())


def test_ply_keeps_faces_and_csv_keeps_text(tmp_path):
    es.write_cloud(tmp_path / "b.ply", es.read_cloud(make(tmp_path, "mesh.obj")))
    assert es.read_cloud(tmp_path / "b.ply").faces.tolist() == TRIANGLES
    es.write_cloud(tmp_path / "b.csv", es.read_cloud(make(tmp_path, "named.csv")))
    assert set(es.read_cloud(tmp_path / "b.csv").fields["code"]) == {"a b"}


def test_text_never_becomes_a_formula(tmp_path):
    texts = ["=1+1", "+x", "-x", "@x", " =x", 'a,"b"\nc', "名"]
    columns = {"=name": texts, "v": [-1.5, np.nan, None, np.float32(0.5), True, -2, 1e-300]}
    es.write_table(tmp_path / "a.csv", columns)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
        names, values = zip(*csv.reader(stream), strict=True)
    assert names == ("'=name", "'=1+1", "'+x", "'-x", "'@x", "' =x", 'a,"b"\nc', "名")
    assert values == ("v", "-1.5", "", "", "0.5", "1", "-2", "1e-300")
    assert table_text({"a": ["=b"], "c": np.array([2.5])}) == "a\tc\n'=b\t2.5\n"


def test_a_full_disk_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("old")
    with pytest.raises(es.EigenscopeError, match=r"a\.csv: No space"), atomic_write(path) as part:
        part.write_text("ne")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_writer_reports_running_out_of_space(tmp_path, suffix):
    resource = pytest.importorskip("resource")
    path, points = tmp_path / f"a{suffix}", np.random.default_rng(0).random((9000, 3))
    es.write_cloud(path, points[:1])
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(es.EigenscopeError, match=r"Cannot write .*too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
        try:
            es.write_cloud(path, points)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == old and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="modes and links")
def test_a_link_and_the_files_permissions_are_kept(tmp_path):
    target, link = tmp_path / "private", tmp_path / "a.csv"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    es.write_table(link, {"x": [1]})
    assert link.is_symlink() and target.read_text() == "x\n1\n"
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_cancelling_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    task = tasks.Task(on_progress=lambda *_: setattr(task, "cancelled", True))
    with pytest.raises(tasks.Cancelled):
        task.run(lambda: es.write_cloud(path, np.ones((400_001, 3))))
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_bad_destinations_are_named(tmp_path):
    with pytest.raises(es.EigenscopeError, match=r"Cannot write .*a\.ply"):
        es.write_cloud(tmp_path / "missing" / "a.ply", POINTS)
    with pytest.raises(es.InputError, match=r"\.ply"):
        es.write_cloud(tmp_path / "a.doc", POINTS)
