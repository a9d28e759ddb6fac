"""Small files of every format, made without Eigenscope's writers, with the points they hold."""

import struct
import zipfile

import laspy
import numpy as np
from PIL import Image

POINTS = np.random.default_rng(0).integers(1, 4000, (24, 3)) / 16  # exact in every format
COLORS = np.random.default_rng(1).integers(0, 256, (24, 3)).astype(np.uint8)
POINTS[2:6] = [[9, 1, 1], [19, 1, 2], [19, 8, 3], [9, 8, 2]]  # the polygons are convex
POINTS[9:14] = [[1, 1, 5], [5, 1, 5], [7, 4, 6], [4, 7, 7], [0.5, 5, 6]]
POLYGONS = [[0, 1, 2], [2, 3, 4, 5], [6, 7, 8], [9, 10, 11, 12, 13]]
TRIANGLES = [[f[0], f[i], f[i + 1]] for f in POLYGONS for i in range(1, len(f) - 1)]
PACKED = COLORS.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)


def rows(*columns, separator=" ", prefix=""):
    parts = [np.reshape(column, (len(column), -1)).tolist() for column in columns]
    return "".join(
        prefix + separator.join(str(value) for part in row for value in part) + "\n"
        for row in zip(*parts, strict=True)
    )


def counted(polygons):
    return "".join(f"{len(f)} {' '.join(map(str, f))}\n" for f in polygons)


def ply(order, polygons=POLYGONS, newline="\n"):
    name = {"": "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = f"ply\nformat {name} 1.0\ncomment\nelement vertex {len(POINTS)}\n"
    header += "".join(f"property double {axis}\n" for axis in "xyz")
    header += "".join(f"property uchar {channel}\n" for channel in ("red", "green", "blue"))
    header += f"element face {len(polygons)}\nproperty list uchar int vertex_indices\nend_header\n"
    if not order:
        return (header + rows(POINTS, COLORS) + counted(polygons)).replace("\n", newline).encode()
    body = [struct.pack(order + "3d3B", *p, *c) for p, c in zip(POINTS, COLORS, strict=True)]
    body += [struct.pack(f"{order}B{len(f)}i", len(f), *f) for f in polygons]
    return header.replace("\n", newline).encode() + b"".join(body)


def pcd(encoding):
    header = "VERSION .7\nFIELDS x y z rgb\nSIZE 8 8 8 4\nTYPE F F F F\nCOUNT 1 1 1 1\n"
    header += f"WIDTH {len(POINTS)}\nHEIGHT 1\nVIEWPOINT 1 2 3 1 0 0 0\nPOINTS {len(POINTS)}\n"
    header = f"{header}DATA {encoding}\n".encode()
    if encoding == "ascii":
        return header + rows(POINTS, PACKED).encode()
    if encoding == "binary":
        records = (struct.pack("<3dI", *p, c) for p, c in zip(POINTS, PACKED, strict=True))
        return header + b"".join(records)
    raw = POINTS.T.tobytes() + PACKED.tobytes()
    runs = [raw[start : start + 32] for start in range(0, len(raw), 32)]
    packed = b"".join(bytes([len(run) - 1]) + run for run in runs)
    return header + struct.pack("<II", len(packed), len(raw)) + packed


def obj():
    faces = "".join(f"f {' '.join(f'{i + 1}/1' for i in f)}\n" for f in POLYGONS)
    return f"# mesh\n{rows(POINTS, COLORS / 255, prefix='v ')}vt 0 0\n{faces}".encode()


def off():
    return (
        f"COFF\n{len(POINTS)} {len(POLYGONS)} 0\n{rows(POINTS, COLORS)}{counted(POLYGONS)}".encode()
    )


def stl(binary):
    triangles = POINTS.reshape(-1, 3, 3)
    if binary:
        facets = [struct.pack("<12fH", 0, 0, 0, *corners.ravel(), 0) for corners in triangles]
        return b"solid part".ljust(80) + struct.pack("<I", len(facets)) + b"".join(facets)
    facets = (
        f"facet normal 0 0 0\nouter loop\n{rows(corners, prefix='vertex ')}endloop\nendfacet\n"
        for corners in triangles
    )
    return f"solid part\n{''.join(facets)}endsolid part\n".encode()


def ptx():
    """Two scans: one a quarter turn and a shift from the world, one with a missing return."""
    turn, axes = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]), "0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
    local, half = (POINTS[:12] - [7, 8, 9]) @ turn.T, np.full(12, 0.5)
    first = f"3\n4\n{axes}{rows(turn, [0] * 3)}7 8 9 1\n{rows(local, half, COLORS[:12])}"
    second = (
        f"13\n1\n{axes}{rows(np.eye(4))}0 0 0 0.5 0 0 0\n{rows(POINTS[12:], half, COLORS[12:])}"
    )
    return (first + second).encode()


def write_las(path):
    las = laspy.create(point_format=3, file_version="1.2")
    las.header.scales = [1 / 16] * 3
    las.x, las.y, las.z = POINTS.T
    las.red, las.green, las.blue = COLORS.T.astype(np.uint16) * 257
    las.write(path)


def write_vtk(path, binary):
    import pyvista

    mesh = pyvista.PolyData.from_irregular_faces(POINTS, POLYGONS)
    mesh.point_data["RGB"] = COLORS
    mesh.save(path, binary=binary)


def write_e57(path):
    import pye57

    columns = dict(zip(("cartesianX", "cartesianY", "cartesianZ"), POINTS.T, strict=True))
    columns |= dict(zip(("colorRed", "colorGreen", "colorBlue"), COLORS.T, strict=True))
    with pye57.E57(str(path), "w") as file:
        file.write_scan_raw(columns)


def write_xlsx(path):
    import openpyxl

    workbook = openpyxl.Workbook()
    for row in [["x", "y", "z"], *POINTS.tolist()]:
        workbook.active.append(row)
    workbook.save(path)


def write_ods(path, cells=None):
    def cell(value):
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("="):
            return f'<table:table-cell table:formula="of:{value}"/>'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    body = (
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in cells or POINTS.tolist()
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet">{"".join(body)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def write_parquet(path):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table(dict(zip("xyz", POINTS.T, strict=True))), path)


def write_gltf(path):
    import trimesh

    mesh = trimesh.Trimesh(POINTS - [1, 2, 3], TRIANGLES, vertex_colors=COLORS, process=False)
    scene = trimesh.Scene()
    scene.add_geometry(mesh, transform=trimesh.transformations.translation_matrix([1, 2, 3]))
    embedded = path.suffix == ".gltf" and trimesh.exchange.gltf.export_gltf(
        scene, embed_buffers=True
    )
    path.write_bytes(embedded["model.gltf"] if embedded else scene.export(file_type="glb"))


def write_npy(path):
    with path.open("wb") as stream:
        np.save(stream, np.column_stack([POINTS, COLORS]))


CLOUDS = {
    "text.ply": ply(""),
    "crlf.ply": ply("<", newline="\r\n"),
    "big.ply": ply(">"),
    "triangles.ply": ply("<", TRIANGLES),
    "text.pcd": pcd("ascii"),
    "binary.pcd": pcd("binary"),
    "compressed.pcd": pcd("binary_compressed"),
    "mesh.obj": obj(),
    "mesh.off": off(),
    "text.stl": stl(binary=False),
    "binary.stl": stl(binary=True),
    "scans.ptx": ptx(),
    "scan.pts": f"{len(POINTS)}\n{rows(POINTS, [-900] * 24, COLORS)}".encode(),
    "plain.xyz": rows(POINTS, COLORS).encode(),
    "named.csv": f"id,E,N,Z,code\n{rows(range(24), POINTS, ['a b'] * 24, separator=',')}".encode(),
    "scan.las": write_las,
    "scan.laz": write_las,
    "scan.e57": write_e57,
    "text.vtk": lambda path: write_vtk(path, binary=False),
    "binary.vtk": lambda path: write_vtk(path, binary=True),
    "mesh.vtp": lambda path: write_vtk(path, binary=True),
    "array.npy": write_npy,
    "scene.glb": write_gltf,
    "scene.gltf": write_gltf,
    "sweep.bin": np.column_stack([POINTS, COLORS[:, 0] / 256]).astype("<f4").tobytes(),
    "cr.ply": ply("", newline="\r"),
    "cr-binary.ply": ply("<", newline="\r"),
    "cr.pcd": pcd("ascii").replace(b"\n", b"\r"),
    "cr.obj": obj().replace(b"\n", b"\r"),
    "sheet.xlsx": write_xlsx,
    "sheet.ods": write_ods,
    "columns.parquet": write_parquet,
}
IMAGES = {
    f"photo.{suffix}": lambda path: Image.fromarray(COLORS.reshape(4, 6, 3)).save(path)
    for suffix in ("png", "jpg", "tif", "bmp", "webp", "ppm", "avif")
}


def make(folder, name):
    path, source = folder / name, (CLOUDS | IMAGES)[name]
    source(path) if callable(source) else path.write_bytes(source)
    return path
