"""Files that other programs wrote, against the values that are listed with them."""

import numpy as np
import pytest
import tifffile

import eigenscope as es


@pytest.fixture
def folder(data):
    return data / "faults"


def test_tables(folder):
    assert len(es.read_table(folder / "last_row_is_a_sum.csv").values) == 6
    assert len(es.read_table(folder / "first_row_rises.csv").values) == 30
    ods, xls, parquet = (
        es.read_table(folder / f"table.{s}").values for s in ("ods", "xls", "parquet")
    )
    assert (
        parquet.shape == (20, 3) and np.array_equal(ods, parquet) and np.array_equal(xls, parquet)
    )


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("survey_repeated_number.csv", [581327.4, 934653.96, 1095.41]),
        ("lidar_viewer.csv", [1.37, -2.302, -4.59]),
        ("padded.pcd", [1, 2, 3]),
    ],
)
def test_first_points(folder, name, first):
    assert es.read_cloud(folder / name).points[0].tolist() == first


@pytest.mark.parametrize(
    ("name", "count"),
    [("withheld.las", 300), ("unflagged_zeros.e57", 200), ("phone.glb", 42), ("kitti.bin", 200)],
)
def test_counts(folder, name, count):
    assert len(es.read_cloud(folder / name)) == count


def test_sizes_and_colours(folder):
    assert np.ptp(es.read_cloud(folder / "own_projection.las").points[:, 0]) == pytest.approx(
        8, 0.01
    )
    assert np.ptp(es.read_cloud(folder / "height_in_feet.las").points[:, 2]) == pytest.approx(
        1.52, 0.01
    )
    splat = es.read_cloud(folder / "splat.ply")
    assert (splat.colors == [200, 100, 50]).all() and splat.normals is None


def test_images(folder):
    planar = np.moveaxis(tifffile.imread(folder / "planar16.tif"), 0, -1)
    assert np.array_equal(es.read_image(folder / "planar16.tif"), planar)
    assert (es.read_image(folder / "white_is_zero16.tif")[:, 0] == 65535).all()
    heights, levels = (
        read(folder / "heights_nodata.tif") for read in (tifffile.imread, es.read_image)
    )
    assert not levels[:, :4].any()
    assert np.allclose(164 + levels[:, 4:] / 65535 * (291 - 164), heights[:, 4:], atol=1)
    assert es.read_image(folder / "photo.HEIC").shape == (96, 128, 3)


def test_an_xls_whose_cells_lie_far_apart_is_refused(folder, tmp_path):
    whole = (folder / "table.xls").read_bytes()
    at = whole.index(bytes.fromhex("03020e00")) + 4  # the first number's row and column
    (tmp_path / "a.xls").write_bytes(whole[:at] + bytes.fromhex("ffff ff7f") + whole[at + 4 :])
    with pytest.raises(es.InputError, match="limit"):
        es.read_table(tmp_path / "a.xls")
