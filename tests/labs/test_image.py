import numpy as np
import pytest
from numpy.testing import assert_array_equal

import eigenscope as es
from eigenscope.runtime import tasks
from eigenscope.vision.codec import bases, coded_image
from eigenscope.workflow import cache
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import File, Input, Setup

LAB = get_lab("image")


def on_file(path, **params):
    return Setup("image", Input(files=(File.at(path),)), LAB.params(**params))


@pytest.mark.parametrize(
    "params",
    [
        {"components": 5, "block": 4},
        {"method": "dct", "components": 70, "quantization": 12},
        {"method": "sanger", "components": 3, "epochs": 2, "seed": 4},
        {"method": "apex", "components": 3, "epochs": 2},
    ],
)
def test_the_lab_gives_what_the_library_gives(params):
    result = LAB.run(LAB.start("cat").with_params(**params))
    expected = es.compress_image(result.image, **params)
    assert result.values["psnr"] == pytest.approx(expected.psnr, abs=1e-3)
    assert result.values["ssim"] == pytest.approx(expected.ssim, abs=1e-4)
    assert result.values.get("bytes") == expected.size


def test_a_drag_of_components_touches_no_pixels_yet_knows_the_psnr(monkeypatch):
    cache.forget()
    setup = LAB.start("coffee")
    expected = es.compress_image(LAB.run(setup).image, 30).psnr
    for owner, name in (bases, "eigen_axes"), (bases, "cut_blocks"), (coded_image, "map_strips"):
        monkeypatch.setattr(owner, name, None)
    result = tasks.Task(dragging=True).run(lambda: LAB.run(setup.with_params(components=30)))
    assert result.preview
    assert result.values["psnr"] == pytest.approx(expected, abs=0.15)


def test_divergence_is_a_verdict_and_too_many_components_are_clamped():
    assert "diverged" in LAB.run(LAB.start().with_params(method="apex", rate=1e-3)).no_model
    clamped = LAB.run(LAB.start().with_params(components=100))
    assert (clamped.values["components"], clamped.values["psnr"]) == (64, np.inf)
    assert "64" in clamped.notes[0].text


def test_a_16_bit_reconstruction_is_saved_at_its_depth(tmp_path):
    image = np.random.default_rng(0).integers(0, 65536, (21, 30, 3), np.uint16)
    es.write_image(tmp_path / "deep.png", image)
    (export,) = LAB.run(on_file(tmp_path / "deep.png", components=192)).exports()
    export.write(tmp_path / "copy.png")
    assert_array_equal(es.read_image(tmp_path / "copy.png"), image)


def test_the_published_table():
    rows = LAB.study("published_table", LAB.start()).listings[0].rows
    psnr = {(row[0], row[1]): row[3] for row in rows}
    for count, exact, dct in (4, 24.67, 24.12), (8, 27.41, 27.01), (16, 30.65, 29.63):
        assert psnr[count, "Exact PCA"] == pytest.approx(exact, abs=0.05)
        assert psnr[count, "Sanger"] == pytest.approx(exact, abs=0.05)
        assert psnr[count, "DCT"] == pytest.approx(dct, abs=0.05)


def test_more_bytes_buy_more_quality_and_our_codecs_are_in_jpegs_league():
    pca, dct, jpeg = LAB.study("rate_distortion", LAB.start()).charts[0].series
    for series in pca, dct, jpeg:
        assert (np.diff(series.x) > 0).all()
        assert (np.diff(series.y) > 0).all()
        assert np.interp(1, series.x, series.y) == pytest.approx(
            np.interp(1, jpeg.x, jpeg.y), abs=2
        )


def test_a_flat_single_pixel_runs_everywhere(tmp_path):
    es.write_image(tmp_path / "dot.png", np.zeros((1, 1), np.uint8))
    result = LAB.run(on_file(tmp_path / "dot.png", method="sanger", quantization=5, epochs=9))
    assert result.values["psnr"] == np.inf
    assert np.isfinite(result.progress(result.training).psnr).all()
    assert not any(series.x for series in result.sizes().series[:2])
