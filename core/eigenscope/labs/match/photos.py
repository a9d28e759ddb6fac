"""The two photos of an input, and the true homography between them if it is known."""

from dataclasses import dataclass

import cv2
import numpy as np

from eigenscope.arrays import Array, Floats, Mask
from eigenscope.consensus.models.homography import Homography
from eigenscope.errors import InputError
from eigenscope.files.images.homography import read_homography
from eigenscope.files.kinds import IMAGE_SUFFIXES
from eigenscope.text import tr
from eigenscope.vision.matching.features import Features, resize
from eigenscope.vision.matching.mosaic import rgba
from eigenscope.vision.matching.warps import shift
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.loading import load_image
from eigenscope.workflow.setup import Input

_CORRECT_WITHIN = 3.0  # pixels of the picture that SIFT saw
_SHEET_SIDE = 1400
_SATURATION = 0.45
_WIDEST = 4.5  # the aspect of a sheet beyond which the photos are stacked


@dataclass(frozen=True, eq=False)
class Photos:
    first: Array
    second: Array | None  # None until a lone photo has been changed
    truth: Homography | None


@dataclass(frozen=True, eq=False)
class Sheet:
    """Both photos at one height, side by side; or at one width, stacked."""

    pixels: Array  # RGBA, in muted colours that leave the strong ones to marks
    places: tuple[Homography, Homography]  # from each photo onto the sheet


def photo_positions(input: Input) -> list[int]:
    """Which of the input's paths are images. Any other is the true homography."""
    return [i for i, path in enumerate(input.paths) if path.suffix.lower() in IMAGE_SUFFIXES]


@stage
def load_photos(input: Input) -> Photos:
    positions = photo_positions(input)
    others = [path for i, path in enumerate(input.paths) if i not in positions]
    if (len(positions), len(others)) not in ((1, 0), (2, 0), (2, 1)):
        raise InputError(tr("Matching takes one photo, or two and perhaps their true homography."))
    truth = Homography.scaled(read_homography(others[0])) if others else None
    first, *rest = (load_image(input, position) for position in positions)
    return Photos(first, rest[0] if rest else None, truth)


def correct(truth: Homography, src: Floats, dst: Floats, second: Features) -> Mask:
    """Which matches the true homography bears out."""
    return truth.distances(src, dst) <= _CORRECT_WITHIN * second.pixel


def side_by_side(first: Array, second: Array) -> Sheet:
    photos = (first, second)
    stacked = sum(photo.shape[1] / photo.shape[0] for photo in photos) > _WIDEST
    shared, along = (1, 0) if stacked else (0, 1)
    length = sum(photo.shape[along] / photo.shape[shared] for photo in photos)
    side = min(max(photo.shape[shared] for photo in photos), _SHEET_SIDE, 4 * _SHEET_SIDE / length)
    side = max(1, int(side))
    small, backs = zip(*(resize(p, side / p.shape[shared]) for p in photos), strict=True)
    start = small[0].shape[along] + max(1, round(side * length / 120))
    pixels = np.zeros((side, start + small[1].shape[along], 4), np.uint8)
    pixels = pixels.swapaxes(0, 1).copy() if stacked else pixels
    places = []
    for offset, photo, back in zip((0, start), small, backs, strict=True):
        x, y = (0, offset) if stacked else (offset, 0)
        part = pixels[y : y + photo.shape[0], x : x + photo.shape[1]]
        part[:] = _muted(photo)
        places.append(Homography(shift(x, y) @ np.linalg.inv(back)))
    return Sheet(pixels, (places[0], places[1]))


def _muted(photo: Array) -> Array:
    pixels = rgba(photo)
    grey = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGBA2GRAY), cv2.COLOR_GRAY2RGBA)
    return cv2.addWeighted(pixels, _SATURATION, grey, 1 - _SATURATION, 0)
