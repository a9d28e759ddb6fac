"""Scans and meshes as scanners, phones and modellers write them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from files.specimens import POINTS, counted, make, rows


def write_e57(path, *scans):
    """Each scan is its columns of whole numbers, and its limits by their names."""
    libe57 = pytest.importorskip("pye57").libe57
    file = libe57.ImageFile(str(path), "w")
    file.root().set("data3D", nodes := libe57.VectorNode(file, True))
    for columns, limits in scans:
        nodes.append(scan := libe57.StructureNode(file))
        for name, top in limits.items():
            group = "intensityLimits" if name == "intensity" else "colorLimits"
            if not scan.isDefined(group):
                scan.set(group, libe57.StructureNode(file))
            for end, value in ("Minimum", 0), ("Maximum", top):
                scan[group].set(name + end, libe57.IntegerNode(file, value))
        prototype, buffers = libe57.StructureNode(file), libe57.VectorSourceDestBuffer()
        arrays = {name: np.array(values, "q") for name, values in columns.items()}
        for name, values in arrays.items():
            prototype.set(name, libe57.IntegerNode(file, 0, 0, max(int(values.max()), 65535)))
            buffers.append(libe57.SourceDestBuffer(file, name, values, len(values), True, True))
        points = libe57.CompressedVectorNode(file, prototype, libe57.VectorNode(file, True))
        scan.set("points", points)
        writer = points.writer(buffers)
        writer.write(len(values))
        writer.close()
    file.close()
    return es.read_cloud(path)


def positions(*values):
    return {f"cartesian{axis}": values for axis in "XYZ"}


def test_each_e57_scan_has_its_own_limits(tmp_path):
    def scan(top):
        names = "colorRed", "colorGreen", "colorBlue", "intensity"
        return positions(1, 2) | dict.fromkeys(names, (top, top // 5)), dict.fromkeys(names, top)

    cloud = write_e57(tmp_path / "a.e57", scan(4095), scan(255), scan(65535))
    assert cloud.colors[:, 1].tolist() == [255, 51] * 3
    assert cloud.fields["intensity"].tolist() == [1, 0.2] * 3


def test_e57_flags_zeros_and_long_integers(tmp_path):
    columns = positions(0, 1, 0, 2) | {
        "intensity": [5, 6, 7, 8],
        "isIntensityInvalid": [0, 1, 0, 0],
    }
    cloud = write_e57(tmp_path / "a.e57", (columns | {"serial": [0, 2**60 + 1, 0, 3]}, {}))
    assert cloud.points[:, 0].tolist() == [1, 2] and "2" in cloud.notes[0]
    assert np.array_equal(cloud.fields["intensity"], [np.nan, 8], equal_nan=True)
    assert cloud.fields["serial"].tolist() == [2**60 + 1, 3]
    assert len(write_e57(tmp_path / "corner.e57", (positions(0, 1, 2), {}))) == 3


def test_a_registered_ptx_still_knows_its_scanner(tmp_path):
    (tmp_path / "a.ptx").write_text(
        f"2\n1\n7 8 9\n{rows(np.eye(3))}{rows(np.eye(4))}1 2 3\n4 5 6\n"
    )
    cloud = es.read_cloud(tmp_path / "a.ptx")
    assert (cloud.scanner.tolist(), cloud.points[0].tolist()) == ([7, 8, 9], [1, 2, 3])


@pytest.mark.parametrize("padding", ["", " 0 0 128 63"])
def test_text_pcd_may_print_its_padding_and_zeros_for_no_return(tmp_path, padding):
    header = (
        "FIELDS x y z _ i\nSIZE 4 4 4 1 1\nTYPE F F F U U\nCOUNT 1 1 1 4 1\nWIDTH 2\nHEIGHT 2\n"
    )
    body = "".join(f"{xyz}{padding} 9\n" for xyz in ("1 2 3", "0 0 0", "4 5 6", "0 0 0"))
    (tmp_path / "a.pcd").write_text(f"{header}DATA ascii\n{body}")
    cloud = es.read_cloud(tmp_path / "a.pcd")
    assert cloud.points.tolist() == [[1, 2, 3], [4, 5, 6]] and cloud.fields["i"].tolist() == [9, 9]


@given(
    radii=st.lists(st.floats(0.1, 3), min_size=4, max_size=12),
    turn=st.permutations(range(3)),
    suffix=st.sampled_from([".obj", ".off"]),
)
def test_a_concave_face_is_covered_exactly(tmp_path, radii, turn, suffix):
    count = len(radii)
    angles = np.arange(count) * 2 * np.pi / count
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles), np.zeros(count)])[
        :, turn
    ]
    text = f"OFF\n{count} 1 0\n{rows(points)}{counted([range(count)])}"
    if suffix == ".obj":
        text = rows(points, prefix="v ") + rows([np.arange(count) + 1], prefix="f ")
    (tmp_path / f"a{suffix}").write_text(text)
    mesh = es.read_cloud(tmp_path / f"a{suffix}")
    a, b, c = mesh.points[mesh.faces.T]
    areas, whole = np.cross(b - a, c - a), np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0)
    assert np.allclose(areas.sum(axis=0), whole)
    assert np.linalg.norm(areas, axis=1).sum() == pytest.approx(np.linalg.norm(whole))


def test_a_splat_has_colours_and_no_normals(tmp_path):
    names = ["x", "y", "z", "nx", "ny", "nz", "f_dc_0", "f_dc_1", "f_dc_2"]
    header = "".join(f"property float {name}\n" for name in names)
    body = "1 2 3 0 0 0 1.00786 -0.38229 -9\n"
    (tmp_path / "a.ply").write_text(
        f"ply\nformat ascii 1.0\nelement vertex 1\n{header}end_header\n{body}"
    )
    cloud = es.read_cloud(tmp_path / "a.ply")
    assert cloud.colors.tolist() == [[200, 100, 0]] and cloud.normals is None


def test_a_sweep_is_told_from_other_bin_files(tmp_path):
    rings = np.arange(20) % 8
    np.column_stack([POINTS[:20], rings * 9, rings]).astype("<f4").tofile(tmp_path / "a.pcd.bin")
    cloud = es.read_cloud(tmp_path / "a.pcd.bin")
    assert np.array_equal(cloud.points, POINTS[:20]) and np.array_equal(cloud.fields["ring"], rings)
    for other in (
        np.random.default_rng(0).bytes(800),
        POINTS.astype("<f4").tobytes(),
        POINTS.tobytes(),
    ):
        (tmp_path / "b.bin").write_bytes(other)
        with pytest.raises(es.InputError, match="unknown format"):
            es.read_cloud(tmp_path / "b.bin")


def test_gltf_gives_a_textures_colours_and_refuses_what_it_cannot_decode(tmp_path):
    import trimesh
    from PIL import Image

    box = trimesh.creation.box()
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.new("RGB", (2, 2), (9, 8, 7))
    )
    box.visual = trimesh.visual.TextureVisuals(np.full((8, 2), 0.5), material)
    box.export(tmp_path / "a.glb")
    assert es.read_cloud(tmp_path / "a.glb").colors.tolist() == [[9, 8, 7]] * 8
    path = make(tmp_path, "scene.gltf")
    path.write_text(
        json.dumps(
            json.loads(path.read_text()) | {"extensionsRequired": ["KHR_draco_mesh_compression"]}
        )
    )
    with pytest.raises(es.InputError, match="draco"):
        es.read_cloud(path)


def test_text_vtk_may_end_its_lines_in_cr(tmp_path):
    path = make(tmp_path, "text.vtk")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert np.array_equal(es.read_cloud(path).points, POINTS)
