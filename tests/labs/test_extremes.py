"""Extreme parameters, coordinates and image shapes give a result or a message, in every lab."""

import numpy as np
import pytest

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.shapes.workbench import workbench
from eigenscope.vision.codec.packing import pack, unpack
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.output import result_text
from eigenscope.workflow.params import specs
from eigenscope.workflow.script import make_setup
from eigenscope.workflow.setup import ReadOptions
from eigenscope_resources import SAMPLES

SCANS = [name for name in NAMES if get_lab(name).reads == "cloud"]


def rows_for(lab):
    if lab == "tunnel":
        return synthetic.tunnel(points=12_000, length=8.0).points
    if lab == "shapes":
        return workbench()[::20].copy()
    if lab in SCANS:
        return synthetic.torus(3000, noise=0.001).points
    x, noise = np.linspace(1, 9, 80), np.random.default_rng(0).normal(size=80)
    return np.column_stack([x, 2 * x + noise])


def saved(folder, lab, rows):
    path = folder / f"{len(list(folder.iterdir()))}.{'npy' if lab in SCANS else 'csv'}"
    np.save(path, rows) if lab in SCANS else np.savetxt(path, rows, delimiter=",")
    return path


@pytest.mark.parametrize("lab", [name for name in NAMES if name != "faces"])
def test_each_number_may_be_at_either_end_of_its_range(tmp_path, lab):
    if get_lab(lab).reads == "image":
        path = tmp_path / "small.png"
        es.write_image(path, es.read_image(SAMPLES / "images/camera.png")[::4, ::4])
    else:
        path = saved(tmp_path, lab, rows_for(lab))
    for name, spec in specs(get_lab(lab).params).items():
        ends = {min(max(value, spec.low), spec.high) for value in (5e-324, 1e-300, 1.7e308)}
        for value in ends if spec.kind == "number" else ():
            params = {other: values[-1] for other, values in spec.when.items()} | {name: value}
            try:
                assert result_text(es.run_lab(lab, path, **params))
            except es.InputError as error:
                assert name in str(error)


@pytest.mark.parametrize("scale", [1e-310, 1e-200, 1e200, 1e306])
@pytest.mark.parametrize("lab", [*SCANS, "pca"])
def test_a_scale_beyond_arithmetic_is_named(tmp_path, lab, scale):
    with pytest.raises(es.InputError, match=r"change their unit|Rescale"):
        es.run_lab(lab, saved(tmp_path, lab, rows_for(lab) * scale))


@pytest.mark.parametrize("lab", SCANS)
def test_a_point_marked_as_missing_counts_as_missing(tmp_path, lab):
    rows, values = rows_for(lab), []
    for mark in np.nan, 3.4e38, -1.7e308:
        rows[5] = mark
        values.append(es.run_lab(lab, saved(tmp_path, lab, rows)).metrics[0].value)
    assert values[1:] == pytest.approx([values[0]] * 2)


def test_points_too_far_out_to_tell_apart_have_no_line(tmp_path):
    assert es.run_lab("lines", saved(tmp_path, "lines", rows_for("lines") + 1e200)).no_model


@pytest.mark.parametrize("shape", [(1, 1), (2, 40_000), (40_000, 2, 3)])
def test_sizes_are_charted_for_any_shape_of_image(tmp_path, shape):
    es.write_image(tmp_path / "a.png", np.random.default_rng(0).integers(0, 256, shape, np.uint8))
    setup = make_setup("image", [tmp_path / "a.png"], None, None, ReadOptions())
    series = get_lab("image").study("rate_distortion", setup).charts[0].series
    assert series[-1].label == "JPEG" and (shape == (1, 1) or len(series[-1].x) == 7)


def test_the_jpeg_curve_is_that_of_another_encoder(tmp_path):
    from PIL import Image

    result = es.run_lab("image", sample="cat")
    Image.fromarray(result.image).save(tmp_path / "a.jpg", quality=90, optimize=True)
    error = np.mean((np.asarray(Image.open(tmp_path / "a.jpg"), float) - result.image) ** 2)
    bits = 8 * (tmp_path / "a.jpg").stat().st_size / result.image[..., 0].size
    jpeg = result.sizes().series[-1]
    assert (jpeg.x[-1], jpeg.y[-1]) == pytest.approx((bits, 10 * np.log10(255**2 / error)), 0.01)


@pytest.mark.parametrize("step", [5e-324, 1e-300, 1e-30])
def test_a_step_too_fine_to_matter_changes_no_pixel_and_still_packs(step):
    image = es.read_image(SAMPLES / "images/camera.png")[::4, ::4]
    fine = es.compress_image(image, quantization=step)
    assert fine.psnr == pytest.approx(es.compress_image(image).psnr, abs=1e-3)
    assert np.abs(unpack(pack(fine.coded)).astype(int) - fine.reconstruction).max() <= 1
