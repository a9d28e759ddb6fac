"""What a LAS file says of its units, its projection, and the points and values to ignore."""

import struct

import laspy
import numpy as np
import pyproj
import pytest

import eigenscope as es
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.setup import Input
from files.specimens import POINTS

FOOT, US_FOOT = 0.3048, 1200 / 3937
UTM = POINTS + np.array([500_000, 5_400_000, 0])
SMALL = POINTS / 32  # as small as degrees are


def write(path, points, keys=None, wkt=None, step=1 / 512, **fields):
    header = laspy.LasHeader(point_format=1, version="1.4")
    header.scales, header.offsets = np.full(3, step), np.floor(points.min(axis=0))
    las = laspy.LasData(header)
    doubles = [value for value in (keys or {}).values() if isinstance(value, float)]
    entries = [1, 1, 0, len(keys or {})]
    for key, value in (keys or {}).items():
        entries += (
            [key, 34736, 1, doubles.index(value)]
            if isinstance(value, float)
            else [key, 0, 1, value]
        )
    records = {
        34735: struct.pack(f"<{len(entries)}H", *entries),
        34736: np.array(doubles).tobytes(),
    }
    for number, content in ({2112: wkt.encode()} if wkt else records if keys else {}).items():
        las.vlrs.append(laspy.VLR("LASF_Projection", number, record_data=content))
    las.xyz = points
    for name, values in fields.items():
        las[name] = values
    las.write(path)
    return es.read_cloud(path)


def assert_written_back(cloud, folder):
    es.write_cloud(folder / "b.las", cloud)
    source, back = laspy.read(folder / "a.las"), laspy.read(folder / "b.las")
    assert back.points.array.tobytes() == source.points.array.tobytes()
    assert np.array_equal(back.xyz, source.xyz)
    assert es.read_cloud(folder / "b.las").crs == cloud.crs


@pytest.mark.parametrize(
    ("system", "points", "height", "unit"),
    [
        ({"keys": {1024: 1, 3072: 26910, 4099: 9002}}, UTM, FOOT, "m"),
        ({"keys": {3072: 26910, 4096: 6360}}, UTM, US_FOOT, "m"),
        ({"keys": {3072: 26910, 4096: 5703, 4099: 9003}}, UTM, US_FOOT, "m"),
        ({"keys": {3072: 26910, 3076: 9002}}, UTM, 1, "ft"),
        ({"keys": {3072: 2992, 4099: 9001}}, POINTS + 8e5, 1 / FOOT, "ft"),
        ({"wkt": pyproj.CRS("EPSG:26910+6360").to_wkt("WKT1_GDAL")}, UTM, US_FOOT, "m"),
        ({"keys": {1024: 1, 2048: 4269, 3072: 32767, 3076: 9001}}, SMALL, 1, "m"),
        ({"keys": {1024: 1, 2048: 4269, 3076: 9003, 4099: 9001}}, SMALL, 1 / US_FOOT, "ft"),
        ({"keys": {1024: 1, 2048: 4269, 3072: 32767}}, SMALL, 1, ""),
        ({"keys": {3072: 2991, 4099: 9002}}, POINTS + 8e5, 1, "ft"),  # in Oregon only as feet
        ({"keys": {3072: 1234}}, SMALL, 1, ""),
        ({"wkt": "nonsense"}, SMALL, 1, ""),
    ],
)
def test_all_three_coordinates_have_the_unit_of_x(tmp_path, system, points, height, unit):
    cloud = write(tmp_path / "a.las", points, **system)
    assert np.allclose(cloud.points, points * [1, 1, height], rtol=1e-12, atol=0)
    assert length_unit(Input(), cloud) == unit
    assert_written_back(cloud, tmp_path)


def test_a_users_own_projection_is_the_registered_one_with_its_parameters(tmp_path):
    keys = {1024: 1, 2048: 4269, 3072: 32767, 3075: 8, 3076: 9002, 3078: 43.0, 3079: 45.5}
    keys |= {3084: -120.5, 3085: 41.75, 3086: 1312335.958, 3087: 0.0}
    cloud = write(tmp_path / "a.las", POINTS, keys)
    moved = pyproj.Transformer.from_crs(cloud.crs, 2992).transform(636_000, 850_000)
    assert moved == pytest.approx((636_000, 850_000), abs=1e-3)


@pytest.mark.parametrize(
    ("system", "degree", "height"),
    [
        ({"keys": {1024: 2, 2048: 4326, 4099: 9002}}, 1, FOOT),
        ({"keys": {1024: 2, 2048: 32767, 2057: 6378137.0, 2059: 298.257223563}}, 1, 1),
        ({"keys": {2048: 4807}}, 0.9, 1),
        ({"keys": {2048: 4979}}, 1, 1),
        ({"wkt": pyproj.CRS("+proj=longlat +ellps=intl +towgs84=1,2,3").to_wkt("WKT1_GDAL")}, 1, 1),
    ],
)
def test_angles_of_any_kind_become_metres(tmp_path, system, degree, height):
    points = np.array([[3, 45, 10], [3, 45.001, 20]])
    cloud = write(tmp_path / "a.las", points, step=1e-7, **system)
    assert np.diff(cloud.points[:, 1]) == pytest.approx(111.1 * degree, rel=2e-3)
    assert cloud.points[:, 2] == pytest.approx(points[:, 2] * height)
    assert_written_back(cloud, tmp_path)


def test_angles_that_cannot_be_projected_are_not_called_damage(tmp_path):
    with pytest.raises(es.InputError, match="cannot project"):
        write(tmp_path / "a.las", SMALL, {1024: 2, 2048: 32767})


@pytest.mark.parametrize("suffix", [".laz", ".ply", ".csv"])
def test_withheld_points_are_out_of_the_work_and_in_the_exports(tmp_path, suffix):
    flags = np.isin(range(24), [0, 7, 8, 23])
    cloud = write(tmp_path / "a.las", POINTS, withheld=flags, intensity=np.arange(24))
    assert np.array_equal(cloud.points, POINTS[~flags])
    assert_written_back(cloud, tmp_path)
    es.write_cloud(tmp_path / f"b{suffix}", cloud.with_new_fields({"k1": np.ones(20)}))
    back = es.read_cloud(tmp_path / f"b{suffix}")
    assert np.array_equal(back.points, cloud.points) and (back.fields["k1"] == 1).all()
    assert back.withheld.cloud.fields["intensity"].tolist() == [0, 7, 8, 23]
    assert np.isnan(back.withheld.cloud.fields["k1"]).all()


def test_no_data_in_extra_bytes_is_nan_and_is_written_back(tmp_path):
    las = laspy.create(point_format=6, file_version="1.4")
    las.add_extra_dim(
        laspy.ExtraBytesParams("gain", "i2", scales=[0.5], offsets=[1], no_data=[-999])
    )
    las.add_extra_dim(laspy.ExtraBytesParams("width", "f4", no_data=[-1]))
    las.xyz = POINTS[:3]
    las.points.array["gain"], las.width = [4, -999, 6], [-1, 2, 3]
    las.write(tmp_path / "a.las")
    for name in "a.las", "b.las":
        cloud = es.read_cloud(tmp_path / name)
        assert np.array_equal(cloud.fields["gain"], [3, np.nan, 4], equal_nan=True)
        assert np.array_equal(cloud.fields["width"], [np.nan, 2, 3], equal_nan=True)
        es.write_cloud(tmp_path / "b.las", cloud.with_new_fields({"k1": [1, 2, 3]}))
    assert laspy.read(tmp_path / "b.las").points.array["gain"].tolist() == [4, -999, 6]
