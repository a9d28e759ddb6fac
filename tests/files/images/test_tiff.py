import numpy as np
import pytest
import tifffile
from PIL import Image

import eigenscope as es
from files.specimens import COLORS

PIXELS = COLORS.reshape(4, 6, 3)
DEEP = PIXELS * np.uint16(256) + PIXELS[::-1]
GREY = DEEP[..., 0]
FOURTH = np.dstack([DEEP, GREY // 9])
HALF = np.full((4, 6), 128, np.uint8)
CASES = {
    "planar": (np.moveaxis(DEEP, 2, 0), {"photometric": "rgb", "planarconfig": "separate"}, DEEP),
    "white is zero": (GREY, {"photometric": "miniswhite"}, 65535 - GREY),
    "white is zero, 1 bit": (GREY > 30000, {"photometric": "miniswhite"}, 255 * (GREY <= 30000)),
    "infrared": (FOURTH, {"photometric": "rgb", "extrasamples": ["unspecified"]}, DEEP),
    "bands called grey": (
        FOURTH,
        {"photometric": "minisblack", "planarconfig": "contig", "extrasamples": [0] * 3},
        DEEP,
    ),
    "premultiplied": (
        np.dstack([PIXELS // 2, HALF]),
        {"photometric": "rgb", "extrasamples": ["assocalpha"]},
        PIXELS // 2 + 127,
    ),
    "float colour": (DEEP / 65535, {"photometric": "rgb"}, DEEP),
    "12 bits": (GREY >> 4, {"bitspersample": 12}, np.rint((GREY >> 4) / 4095 * 65535)),
    "lzw, tiled, big": (
        DEEP,
        {
            "compression": "lzw",
            "predictor": True,
            "tile": (16, 16),
            "bigtiff": True,
            "byteorder": ">",
        },
        DEEP,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_tags_say_what_the_samples_mean(tmp_path, case):
    stored, options, expected = CASES[case]
    tifffile.imwrite(tmp_path / "a.tif", stored, **options)
    assert np.array_equal(es.read_image(tmp_path / "a.tif"), expected)


@pytest.mark.parametrize(
    ("dtype", "mark"),
    [("f4", "-9999"), ("f4", "-3.40282346639e+38"), ("f8", "nan"), ("i2", "-32768")],
)
def test_no_data_takes_no_part_in_the_range(tmp_path, dtype, mark):
    heights = np.array([[float(mark), -100, 155, 410]], dtype)
    tifffile.imwrite(tmp_path / "a.tif", heights, extratags=[(42113, "s", 0, mark)])
    assert es.read_image(tmp_path / "a.tif").tolist() == [[0, 0, 32768, 65535]]


def test_a_thumbnail_is_passed_over(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as writer:
        writer.write(PIXELS[:2, :2], subfiletype=1)
        writer.write(PIXELS)
    assert np.array_equal(es.read_image(tmp_path / "a.tif"), PIXELS)


@pytest.mark.parametrize("compression", ["jpeg", "tiff_lzw", "packbits"])
def test_what_libtiff_compressed(tmp_path, compression):
    Image.new("RGB", (32, 16), (200, 100, 50)).save(tmp_path / "a.tif", compression=compression)
    assert np.allclose(es.read_image(tmp_path / "a.tif"), [200, 100, 50], atol=2)
