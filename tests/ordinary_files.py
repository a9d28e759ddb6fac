"""A folder of the kinds of file that users open, generated so that a fresh clone has them."""

import shutil

import laspy
import numpy as np
import pyproj

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope_resources import SAMPLES


def write_all(folder):
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 50)
    y = np.append(2 * x[:45] + 1 + random.normal(0, 0.3, 45), random.uniform(40, 60, 5))
    es.write_table(folder / "line.csv", {"dose": x, "response": y})
    few = np.arange(11.0)
    bent = np.where(few == 9, 20, few / 2 + 3) + random.normal(0, 0.003, 11)
    es.write_table(folder / "pairs.csv", {"x1": few, "y1": few**2, "x3": few + 4, "y3": bent})
    text = "东坐标,北坐标,高程\n" + "".join(f"{i}.5,{i * i}.25,{9 - i}\n" for i in range(8))
    (folder / "gbk.csv").write_bytes(text.encode("gbk"))
    for name in "tables/wine.csv", "images/coffee.png":
        shutil.copy(SAMPLES / name, folder)
    es.write_image(folder / "deep.png", random.integers(0, 2**16, (40, 56, 3), np.uint16))
    (folder / "notes.md").write_text("Nothing to open here.")

    es.write_cloud(folder / "torus.ply", synthetic.torus(30_000, noise=0.003).points)
    es.write_cloud(folder / "sparse.pcd", synthetic.torus(400).points)
    east, north = random.uniform(0, 200, (2, 30_000))
    height = 5 * np.sin(east / 20) * np.cos(north / 30) + random.normal(0, 0.03, len(east))
    terrain = np.column_stack([east, north, height]) + np.array([273_400, 5_274_400, 800])
    write_las(folder / "terrain.laz", terrain, 2949, 0.001)
    write_las(
        folder / "degrees.las",
        random.random((500, 3)) * (0.01, 0.01, 30) + (-94.6, 31, 40),
        4326,
        1e-7,
    )
    laspy.create().write(folder / "no-points.las")
    return folder


def write_las(path, points, epsg, step):
    """With something in every kind of dimension: standard, packed into bits, and extra."""
    random, count = np.random.default_rng(1), len(points)
    header = laspy.LasHeader(point_format=3, version="1.2")
    header.add_crs(pyproj.CRS.from_epsg(epsg))
    header.add_extra_dims(
        [laspy.ExtraBytesParams("tilt", "3f4"), laspy.ExtraBytesParams("n", "i2")]
    )
    header.scales, header.offsets = np.full(3, step), np.floor(points.min(axis=0))
    las = laspy.LasData(header)
    las.xyz, las.tilt, las.gps_time = points, random.random((count, 3)), random.random(count)
    for name, most in ("intensity", 999), ("red", 2**16), ("classification", 9), ("n", 99):
        las[name] = random.integers(0, most, count)
    las.write(path)
