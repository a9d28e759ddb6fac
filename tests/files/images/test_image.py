import csv
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

import eigenscope as es
from files.specimens import COLORS, IMAGES, make

PIXELS = COLORS.reshape(4, 6, 3)
DEEP = PIXELS * np.uint16(256) + PIXELS[::-1]
# How the stored pixels lie, for each EXIF orientation.
STORED = {
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def test_public_images_have_their_shapes_and_depths(data):
    with (data / "formats/expected.tsv").open(encoding="utf-8") as stream:
        rows = [r for r in csv.DictReader(stream, delimiter="\t") if r["path"].startswith("image")]
    assert rows
    for row in rows:
        pixels = es.read_image(data / "formats" / row["path"])
        width, height, channels = map(int, row["count_or_shape"].split("x"))
        assert pixels.shape == (height, width, 3)[: 2 + (channels > 1)], row["path"]
        assert pixels.dtype == (np.uint16 if "16-bit" in row["attributes"] else np.uint8)
        if "max=" in row["attributes"]:
            assert pixels.max() == int(row["attributes"].rpartition("=")[2]), row["path"]


@pytest.mark.parametrize("suffix", [".png", ".TIF", ".ppm", ".bmp", ".webp"])
@pytest.mark.parametrize("pixels", [PIXELS, DEEP, DEEP[..., 0]], ids=["rgb", "rgb16", "grey16"])
def test_round_trip(tmp_path, suffix, pixels):
    es.write_image(tmp_path / f"图{suffix}", pixels)
    back = es.read_image(tmp_path / f"图{suffix}")
    if pixels.dtype == np.uint16 and suffix in (".bmp", ".webp"):
        pixels = np.rint(pixels / 257)
    assert (np.atleast_3d(back) == np.atleast_3d(pixels)).all()


@pytest.mark.parametrize("orientation", STORED)
def test_images_come_upright(tmp_path, orientation):
    tifffile = pytest.importorskip("tifffile")
    exif, turn = Image.Exif(), STORED[orientation]
    exif[274] = orientation
    Image.fromarray(turn(PIXELS)).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(es.read_image(tmp_path / "a.png"), PIXELS)
    for pixels in (PIXELS, DEEP, DEEP[..., 0]):
        tifffile.imwrite(tmp_path / "a.tif", turn(pixels), extratags=[(274, "H", 1, orientation)])
        assert np.array_equal(es.read_image(tmp_path / "a.tif"), pixels)
    es.write_image(tmp_path / "b.png", turn(DEEP))
    png = (tmp_path / "b.png").read_bytes()
    (tmp_path / "b.png").write_bytes(png[:33] + chunk(b"eXIf", exif.tobytes()[6:]) + png[33:])
    assert np.array_equal(es.read_image(tmp_path / "b.png"), DEEP)


@pytest.mark.parametrize(
    ("mode", "color", "expected"),
    [
        ("RGBA", (0, 100, 255, 51), [204, 224, 255]),
        ("LA", (10, 0), 255),
        ("CMYK", (255, 0, 0, 0), [0, 255, 255]),
        ("P", (9, 8, 7), [9, 8, 7]),
        ("1", 1, 255),
        ("F", 0.5, 32768),
    ],
)
def test_modes(tmp_path, mode, color, expected):
    Image.new(mode, (3, 2), color).save(tmp_path / "a.tif")
    assert es.read_image(tmp_path / "a.tif")[1, 2].tolist() == expected


@pytest.mark.parametrize("name", IMAGES)
def test_a_cut_image_is_refused(tmp_path, name):
    path = make(tmp_path, name)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(es.InputError, match=name):
        es.read_image(path)


def test_too_many_pixels_are_refused(tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P5 90000 90000 255 ")
    with pytest.raises(es.InputError, match="megapixels"):
        es.read_image(tmp_path / "a.pgm")


def test_a_hundred_megapixels_are_read_without_a_warning(tmp_path):
    Image.new("1", (10_000, 10_000)).save(tmp_path / "a.pbm")
    script = "import eigenscope as es; assert es.read_image('a.pbm').size == 10**8"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_avif_comes_upright_and_keeps_its_depth(tmp_path):
    from imagecodecs import avif_encode

    exif, ramp = Image.Exif(), np.tile(np.arange(0, 240, 10, np.uint8), (16, 1))
    exif[274] = 6
    Image.fromarray(STORED[6](ramp)).save(tmp_path / "a.avif", exif=exif, quality=100)
    assert np.allclose(np.atleast_3d(es.read_image(tmp_path / "a.avif")), ramp[..., None], atol=2)
    (tmp_path / "a.avif").write_bytes(avif_encode(DEEP >> 6, level=100, bitspersample=10))
    assert np.array_equal(es.read_image(tmp_path / "a.avif"), np.rint((DEEP >> 6) / 1023 * 65535))
