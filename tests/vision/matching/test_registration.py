import cv2
import numpy as np
import pytest

import eigenscope as es
from eigenscope.runtime import tasks
from eigenscope.vision.matching import features, mosaic, scale_space
from eigenscope.vision.matching.warps import (
    Change,
    change_photo,
    corner_error,
    footprint,
    shift,
    warp,
)
from eigenscope_resources import SAMPLES


@pytest.fixture(scope="module")
def photo():
    return es.read_image(SAMPLES / "images" / "chelsea.png")


@pytest.mark.parametrize(
    ("change", "most"),
    [
        (Change(), 1e-6),
        (Change(rotation=180), 0.1),  # shows any quarter-pixel bias of the keypoints twice over
        (Change(rotation=50, scale=0.5), 0.5),
        (Change(light=0.1), 0.5),
        (Change(blur=2, noise=0.03), 1.5),
        (Change(tilt=75, rotation=100), 1),
    ],
    ids=str,
)
def test_a_known_change_is_recovered(photo, change, most):
    found = es.match_images(photo, change_photo(photo, change))
    assert corner_error(found.homography, change.homography(photo.shape), photo.shape) < most
    errors = found.homography.distances(found.src, found.dst)
    assert np.array_equal(found.inliers, errors <= found.threshold)


def test_changes_agree_with_independent_ones(photo):
    square = photo[:300, :300]
    assert np.array_equal(change_photo(square, Change(rotation=90)), np.rot90(square))
    assert np.array_equal(change_photo(photo, Change(light=2)), cv2.add(photo, photo))
    grey = np.full((200, 200), 30_000, np.uint16)
    assert change_photo(grey, Change(noise=0.02)).std() == pytest.approx(0.02 * 65535, rel=0.02)


@pytest.mark.parametrize(
    "convert",
    [
        lambda p: p / 255,
        lambda p: p.astype(np.uint16) * 16,
        lambda p: p[..., 1].astype(np.int32) - 1000,
        lambda p: np.dstack([p, np.full(p.shape[:2], 255, np.uint8)]),
    ],
    ids=["fractions", "12 bits", "signed grey", "alpha"],
)
def test_any_type_and_range_of_pixels_will_do(photo, convert):
    found = es.match_images(photo, convert(photo)[16:, 32:]).homography
    assert corner_error(found, es.Homography(shift(-32, -16)), photo.shape) < 0.3


def test_a_large_photo_is_searched_small_and_answered_in_its_own_pixels(photo):
    large = cv2.resize(photo, None, fx=9, fy=9, interpolation=cv2.INTER_CUBIC)
    truth = es.Homography(np.array([[9, 0, 4], [0, 9, 4], [0, 0, 1.0]]))
    assert corner_error(es.match_images(photo, large).homography, truth, photo.shape) < 1
    assert features.detect(large).grey.size < 1.01 * features.MOST_PIXELS


@pytest.mark.parametrize("shape", [(200, 300), (1, 1), (3, 5000, 3)])
def test_a_blank_image_is_refused(photo, shape):
    blank = np.full(shape, 128, np.uint8)
    with pytest.raises(es.NoModelError, match="second image has no keypoints"):
        es.match_images(photo, blank)
    with pytest.raises(es.NoModelError, match="first image has no keypoints"):
        es.match_images(blank, blank)


@pytest.mark.parametrize(
    ("image", "cause"),
    [(np.ones(9), "shape"), (np.ones((0, 9)), "shape"), (np.full((9, 9), np.nan), "finite")],
)
def test_bad_input_names_its_cause(photo, image, cause):
    with pytest.raises(es.InputError, match=cause):
        es.match_images(image, photo)


def test_the_simulation_can_be_cancelled(photo):
    def cancel(label, fraction):
        task.cancelled |= label.startswith("Simulating")

    task = tasks.Task(cancel)
    with pytest.raises(tasks.Cancelled):
        task.run(lambda: es.match_images(photo, photo[:, ::-1]))


def test_keypoints_are_extrema_of_the_pyramid_that_is_shown(photo):
    found = features.detect(photo)
    assert found.levels[:, 0].max() < scale_space.octave_count(found.grey) - 1
    for octave in -1, 0, 1:
        stack = np.array(scale_space.differences(found.grey, octave))
        here = found.levels[:, 0] == octave
        x, y = np.rint(found.frames[here, :2] / 2.0**octave).astype(int).T
        cubes = [
            stack[k - 1 : k + 2, j - 1 : j + 2, i - 1 : i + 2].ravel()
            for i, j, k in zip(x, y, found.levels[here, 1], strict=True)
        ]
        assert np.mean([13 in (cube.argmax(), cube.argmin()) for cube in cubes]) > 0.75


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_stitching_two_crops_restores_the_photo(photo, depth):
    whole = photo * depth(np.iinfo(depth).max // 255)
    stitched = mosaic.stitch(photo[:, :300], whole[:, 150:], shift(-150, 0))
    assert stitched.dtype == depth
    assert np.array_equal(stitched, whole)


def test_a_blend_averages_and_a_checkerboard_alternates():
    photos = np.full((100, 100), 40, np.uint8), np.full((100, 100), 200, np.uint8)
    same = np.eye(3), np.eye(3)
    assert (mosaic.combine(photos, same, (100, 100), "blend")[0] == 120).all()
    board = mosaic.combine(photos, same, (100, 100), "checker")[0]
    assert np.array_equal(board == 40, (np.indices((100, 100)) // 10).sum(axis=0) % 2)


def test_what_is_behind_the_camera_is_not_drawn(photo):
    matrix = shift(200, 200) @ np.array([[1, 0, 0], [0, 1, 0], [-0.02, 0, 1.0]])
    assert not footprint(photo.shape, matrix, (400, 400))[:, :199].any()
    pixels = warp(photo, matrix, (400, 400))[0]
    assert pixels[210:, 210:].any(axis=2).all()
    assert not pixels[:, :199].any()
    assert max(mosaic.canvas(photo, photo, matrix, "stitch")[1]) <= 4 * max(photo.shape)


def test_a_mirror_image_is_refused():
    photo = es.read_image(SAMPLES / "images/astronaut.png")
    with pytest.raises(es.NoModelError, match="mirrored"):
        es.match_images(photo, photo[:, ::-1], simulate=False)


def test_different_pages_in_one_typeface_are_refused():
    def page(seed):
        random, pixels = np.random.default_rng(seed), np.full((900, 700), 255, np.uint8)
        for y in range(40, 880, 26):
            line = "".join(random.choice(list("etaoinshrdlu   "), 48))
            cv2.putText(pixels, line, (20, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 0, 2)
        return pixels

    with pytest.raises(es.NoModelError):
        es.match_images(page(0), page(1))
