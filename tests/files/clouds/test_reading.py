import csv
import struct
from dataclasses import replace

import laspy
import numpy as np
import openpyxl
import pyproj
import pytest

import eigenscope as es
from eigenscope.files.kinds import kind_of
from eigenscope.runtime import tasks
from files import specimens
from files.specimens import COLORS, POINTS, TRIANGLES, make

MESHES = ("ply", "obj", "off", "vtk", "vtp", "glb", "gltf")
# Degrees are projected, the empty file is refused, and the listed box of the diamond comes from a
# reader that misses its one-byte property. Each has a test of its own.
SPECIAL = ("las/epsg_4326.las", "las/no-points.las", "ply/diamond_with_bool.ply")


def read_text(folder, name, text, **options):
    (folder / name).write_text(text, encoding="utf-8")
    return es.read_cloud(folder / name, **options)


@pytest.mark.parametrize("name", specimens.CLOUDS)
def test_each_format_under_a_foreign_upper_case_name(tmp_path, name):
    path = make(tmp_path, name).rename(tmp_path / f"点云 é {name.upper()}")
    cloud, suffix = es.read_cloud(str(path)), name.rpartition(".")[2]
    assert cloud.points.dtype == np.float64
    if suffix == "stl":
        assert np.array_equal(cloud.points[cloud.faces].reshape(-1, 3), POINTS)
        return
    assert np.array_equal(cloud.points, POINTS)
    if suffix not in ("csv", "xlsx", "ods", "parquet", "bin"):
        assert np.array_equal(cloud.colors, COLORS)
    if suffix in MESHES:
        assert cloud.faces.tolist() == TRIANGLES


def test_public_files_match_their_counts_and_boxes(data):
    with (data / "formats/expected.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    clouds = [row for row in rows if row["bbox_min"] and row["path"] not in SPECIAL]
    assert len(clouds) > 40
    for row in clouds:
        points = es.read_cloud(data / "formats" / row["path"]).points
        assert len(points) == int(row["count_or_shape"]), row["path"]
        box = np.array([row["bbox_min"].split(), row["bbox_max"].split()], float)
        close = np.allclose([points.min(0), points.max(0)], box, rtol=1e-7, atol=1e-12)
        assert close, row["path"]


def test_the_diamond_is_the_same_in_ply_and_vtk(data):
    ply = es.read_cloud(data / "formats/ply/diamond_with_bool.ply")
    vtk = es.read_cloud(data / "formats/vtk/diamond.vtk")
    assert np.array_equal(ply.points, vtk.points)
    assert np.array_equal(ply.colors, vtk.colors)
    assert np.allclose(ply.normals, vtk.normals, atol=0.01)


def test_a_file_with_no_points_says_so(ordinary):
    with pytest.raises(es.InputError, match=r"no-points\.las.*no points"):
        es.read_cloud(ordinary / "no-points.las")


def test_degrees_become_metres_and_are_written_back(ordinary, tmp_path):
    source = laspy.read(ordinary / "degrees.las")
    cloud = es.read_cloud(ordinary / "degrees.las")
    x, y = np.asarray(source.x), np.asarray(source.y)
    true = pyproj.Geod(ellps="WGS84").inv(x[:-1], y[:-1], x[1:], y[1:])[2]
    steps = np.linalg.norm(np.diff(cloud.points[:, :2], axis=0), axis=1)
    assert np.allclose(steps, true, rtol=1e-3, atol=1e-6)
    assert "UTM zone 15N" in cloud.notes[0]
    es.write_cloud(tmp_path / "same.las", cloud)
    same = laspy.read(tmp_path / "same.las")
    assert same.header.parse_crs().to_epsg() == 4326 and np.array_equal(same.xyz, source.xyz)
    cloud = replace(cloud, points=cloud.points + 0.123)  # no longer the file's own
    es.write_cloud(tmp_path / "metres.las", cloud)
    written = laspy.read(tmp_path / "metres.las")
    assert written.header.parse_crs().to_epsg() == 32615
    assert np.abs(written.xyz - cloud.points).max() < 1e-4


def test_degrees_with_no_coordinate_system_are_refused(ordinary, tmp_path):
    source = laspy.read(ordinary / "degrees.las")
    source.vlrs.clear()
    source.write(tmp_path / "bare.las")
    with pytest.raises(es.InputError, match="degrees"):
        es.read_cloud(tmp_path / "bare.las")


def test_latitude_and_longitude_columns_become_metres(tmp_path):
    cloud = read_text(tmp_path, "gps.csv", "lat,lon,alt\n0.0,9.0,5\n0.001,9.0,6\n")
    assert np.allclose(cloud.points, [[500_000, 0, 5], [500_000, 110.53, 6]], atol=0.01)


def test_las_fields_equal_laspys(data):
    for name in ("simple.las", "simple.copc.laz", "extrabytes.las"):
        source, cloud = (
            laspy.read(data / "formats/las" / name),
            es.read_cloud(data / "formats/las" / name),
        )
        for dimension in list(source.point_format.dimension_names)[3:]:
            values = np.asarray(source[dimension])
            ours = cloud.fields[dimension if values.ndim == 1 else f"{dimension}_1"]
            assert np.array_equal(ours, values if values.ndim == 1 else values[:, 1]), dimension


def test_e57_keeps_normals_deep_colours_and_scan_numbers(data):
    folder = data / "formats/e57"
    normals = es.read_cloud(folder / "testWithNormals.e57").normals
    assert np.allclose(np.linalg.norm(normals, axis=1), 1)
    assert es.read_cloud(folder / "ColourRepresentation.e57").fields["colorRed"].max() > 255
    scans = es.read_cloud(folder / "gen_two_rotated_scans_utm.e57")
    assert np.bincount(scans.fields["scan"]).tolist() == [0, 200, 200]
    assert scans.scanner is None
    assert es.read_cloud(folder / "translationWithoutRotation.e57").scanner.any()


@pytest.mark.parametrize("compressed", [False, True])
def test_pcd_written_by_open3d(tmp_path, compressed):
    o3d = pytest.importorskip("open3d")
    points, colors = np.tile(POINTS, (50, 1)), np.tile(COLORS, (50, 1))
    source = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
    source.colors = o3d.utility.Vector3dVector(colors / 255)
    o3d.io.write_point_cloud(
        tmp_path / "a.pcd", source, write_ascii=not compressed, compressed=True
    )
    cloud = es.read_cloud(tmp_path / "a.pcd")
    assert np.array_equal(cloud.points, points)
    assert np.array_equal(cloud.colors, colors)


def test_pcd_padding_and_viewpoint(tmp_path):
    header = "FIELDS x y z _ i _\nSIZE 4 4 4 1 2 1\nTYPE F F F U U U\nCOUNT 1 1 1 4 1 2\n"
    header += "WIDTH 1\nVIEWPOINT 4 5 6 1 0 0 0\nDATA binary\n"
    (tmp_path / "a.pcd").write_bytes(header.encode() + struct.pack("<3f4xH2x", 1, 2, 3, 7))
    cloud = es.read_cloud(tmp_path / "a.pcd")
    assert cloud.points.tolist() == [[1, 2, 3]]
    assert {name: values.tolist() for name, values in cloud.fields.items()} == {"i": [7]}
    assert cloud.scanner.tolist() == [4, 5, 6]


@pytest.mark.parametrize("binary", [False, True])
def test_ply_with_faces_first_and_a_list_among_the_vertex_properties(tmp_path, binary):
    header = f"ply\nformat {'binary_little_endian' if binary else 'ascii'} 1.0\n"
    header += "element face 1\nproperty list uchar int vertex_index\nelement vertex 3\n"
    header += (
        "property float x\nproperty list uchar short seen\nproperty float y\nproperty float z\n"
    )
    body = b"3 2 1 0\n1 0 2 3\n4 2 9 9 5 6\n7 1 9 8 9\n"
    if binary:
        body = struct.pack("<B3i fB2f fB2h2f fBh2f", *map(int, body.split()))
    (tmp_path / "a.ply").write_bytes(f"{header}end_header\n".encode() + body)
    cloud = es.read_cloud(tmp_path / "a.ply")
    assert cloud.points.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    assert cloud.faces.tolist() == [[2, 1, 0]]


def test_points_with_no_position_go_with_their_faces(tmp_path):
    text = "v nan 0 0\nv 0 0 0\nv 1 0 0\nv 0 inf 0\nv 0 1 0\nf 1 2 3\nf -4 -3 -1\n"
    cloud = read_text(tmp_path, "a.obj", text)
    assert cloud.points[cloud.faces].tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]
    assert "2" in cloud.notes[0]


def test_sampling_is_even_by_area_and_seeded(tmp_path):
    text = "v 0 0 0 1 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nv 0 0 3 0 0 0\nf 1 2 3\nf 1 4 2\n"
    cloud = read_text(tmp_path, "a.obj", text, sample=20_000)
    flat = cloud.points[:, 2] == 0
    assert flat.mean() == pytest.approx(0.25, abs=0.01)
    assert np.allclose(cloud.points[flat].mean(axis=0), [1 / 3, 1 / 3, 0], atol=0.01)
    assert (cloud.normals[flat] == [0, 0, 1]).all() and (cloud.normals[~flat] == [0, 1, 0]).all()
    assert np.allclose(cloud.fields["red"][flat], 1 - cloud.points[flat].sum(axis=1))
    again, other = (es.read_cloud(tmp_path / "a.obj", sample=20_000, seed=s) for s in (0, 1))
    assert np.array_equal(again.points, cloud.points)
    assert not np.array_equal(other.points, cloud.points)
    with pytest.raises(es.InputError, match="no faces"):
        es.read_cloud(make(tmp_path, "plain.xyz"), sample=10)


@pytest.mark.parametrize(
    "text",
    [
        "id,E,N,Z\n1,10.5,20.5,3\n2,11.5,21.5,4\n",
        "Point,Northing,Easting,Elevation (m),Code\nA1,20.5,10.5,3,tree\nA2,21.5,11.5,4,kerb\n",
        "1,10.5,20.5,3\n2,11.5,21.5,4\n",
        "1,10.5,20.5,3,7\nCP2,11.5,21.5,4,tree\n",
        "z y x\n3 20.5 10.5\n4 21.5 11.5\n",
        "点号,X坐标,Y坐标,高程\n7,10.5,20.5,3\n3,11.5,21.5,4\n",
        "//X;Y;Z;Scalar field\n10,5;20,5;3;0\n11,5;21,5;4;0\n",
        "1\n10.5 20.5 3\n1\n11.5 21.5 4\n",
        "10.5 20.5 3 old oak tree\n11.5 21.5 4 kerb\n",
    ],
)
def test_pick_coordinates_are_found(tmp_path, text):
    assert read_text(tmp_path, "a.txt", text).points.tolist() == [[10.5, 20.5, 3], [11.5, 21.5, 4]]


def test_a_clouds_sheet_can_be_chosen(tmp_path):
    workbook = openpyxl.Workbook()
    for sheet, rows in (workbook.active, POINTS), (workbook.create_sheet("Later"), POINTS + 1):
        for row in rows.tolist():
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    for sheet in "later", "1", 1:
        assert np.array_equal(es.read_cloud(tmp_path / "a.xlsx", sheet=sheet).points, POINTS + 1)


def test_ply_lists_of_equal_length_become_fields(tmp_path):
    header = "ply\nformat ascii 1.0\nelement vertex 2\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += "property list uchar float uv\nend_header\n"
    fields = read_text(tmp_path, "a.ply", header + "1 2 3 2 5 6\n\n\n4 5 6 2 7 8\n").fields
    assert {name: list(v) for name, v in fields.items()} == {"uv_0": [5, 7], "uv_1": [6, 8]}


def test_obj_lines_can_be_carried_on(tmp_path):
    cloud = read_text(tmp_path, "a.obj", "v 1 2 \\\n3\nv 4 5 6\nv 7 8 0\nf 1 \\\n2 \\\n3\n")
    assert (cloud.points[0].tolist(), cloud.faces.tolist()) == ([1, 2, 3], [[0, 1, 2]])


def test_columns_can_be_chosen(tmp_path):
    cloud = read_text(tmp_path, "a.csv", "a,b,c,d\n1,2,3,4\n5,6,7,8\n", columns=["d", 0, "B"])
    assert cloud.points.tolist() == [[4, 1, 2], [8, 5, 6]]
    assert (list(cloud.fields), cloud.layout.chosen) == (["c"], ("d", "a", "b"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.xyz", "1 2 3\n4 5 6\n7 8", "Line 3 has 2 values"),
        ("a.csv", "x,y,z\n1,2,3\n4,5,6\n7,8", "Line 4 has 2 values"),
        ("a.csv", "x,y,z,i\n1,2,3,0\n4,5O,6,0\n7,8,9,0\n", "Line 3, column y"),
        ("a.csv", "x,y,z,i\n1,2,low,0\n4,5,high,0\n", "holds text"),
        ("a.csv", "id,x,y\n1,2,3\n2,5,6\n", "Which columns.*id .1….,"),
        ("a.csv", "X,Z,R,G,B\n1,2,3,4,5\n2,5,6,7,8\n", "Which columns.*X.*Z.*R"),
        ("a.xyz", "1 2 3\n4 5 6\n7 8e", "Line 3 has 2 values"),
        ("a.xyz", "1 2\n3 4\n", "3 numeric columns"),
        ("a.pts", "3\n1 2 3\n4 5 6\n", "after 2 of 3"),
        ("a.obj", "v 1 2 3\nv 1 2\n", "Line 2"),
        ("a.obj", "v 1 2 3\nf 1 2 3\n", "vertex that does not exist"),
        ("a.ply", "hello", "PLY"),
        ("a.las", "hello", "LAS"),
        ("a.pcd", "", "empty"),
    ],
)
def test_faults_name_file_place_and_cause(tmp_path, name, text, cause):
    with pytest.raises(es.InputError, match=f"{name}.*{cause}"):
        read_text(tmp_path, name, text)


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(es.InputError, match="does not exist"):
        es.read_cloud(tmp_path / "none.ply")
    with pytest.raises(es.InputError, match="folder"):
        es.read_cloud(tmp_path)
    kinds = [kind_of(name) for name in ("a.CSV", "a.copc.laz", "a.Jpg", "a.eigenscope", tmp_path)]
    assert kinds == ["table", "cloud", "image", "project", "faces"]


@pytest.mark.parametrize("suffix", [".ply", ".las", ".pcd", ".csv"])
def test_reading_reports_progress_and_can_be_cancelled(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    es.write_cloud(path, np.random.default_rng(0).random((40_000, 3)))
    seen = []

    def watch(label, fraction):
        seen.append(fraction)
        task.cancelled = True

    task = tasks.Task(on_progress=watch)
    with pytest.raises(tasks.Cancelled):
        task.run(lambda: es.read_cloud(path))
    assert len(seen) == 1 and 0 <= seen[0] < 1


def test_a_cloud_checks_and_selects_its_fields():
    cloud = es.Cloud(POINTS, {"R": COLORS[:, 0], "G": COLORS[:, 1], "B": COLORS[:, 2]})
    chosen = cloud.with_fields({"normals": POINTS * 2}).select([3, 1])
    assert np.array_equal(chosen.colors, COLORS[[3, 1]])
    assert np.array_equal(chosen.normals, POINTS[[3, 1]] * 2)
    assert cloud.normals is None
    with pytest.raises(es.InputError, match="short"):
        cloud.with_fields({"short": [1, 2]})


def test_obj_normals_follow_the_faces_references(tmp_path):
    text = "vn 0 0 -1\nvn 0 0 1\nv\t0 0 0\nv 1 0 \\\n 0\nv 0 1 0 1\nf 1//2 2/1/2 -1//-1\n"
    cloud = read_text(tmp_path, "a.obj", text)
    assert cloud.points[cloud.faces].tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]
    assert cloud.normals.tolist() == [[0, 0, 1]] * 3
