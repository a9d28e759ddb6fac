"""What is to be matched: two photos with their keypoints. No matching slider reaches back here."""

import math
from dataclasses import dataclass, replace

import cv2

from eigenscope import tasks
from eigenscope.arrays import Array
from eigenscope.consensus.homography import Homography
from eigenscope.labs.match import MatchParams
from eigenscope.labs.match.photos import Photos, Sheet, side_by_side
from eigenscope.labs.memo import stage
from eigenscope.vision.features import detect, shrink
from eigenscope.vision.simulation import Pair
from eigenscope.vision.warps import Change, change_photo

_DRAFT_PIXELS = 200_000

_features_of, _shrink, _side_by_side = stage(detect), stage(shrink), stage(side_by_side)


@dataclass(frozen=True, eq=False)
class Scene:
    photos: tuple[Array, Array]
    sheet: Sheet
    features: Pair
    truth: Homography | None
    draft: bool = False  # made from small copies, to keep up with a drag


@dataclass
class _Copy:
    made: bool = False  # at full size


def scene_of(loaded: Photos, params: MatchParams) -> Scene:
    if loaded.second is not None:
        photos = loaded.first, loaded.second
        features = _features_of(loaded.first), _features_of(loaded.second)
        return Scene(photos, _side_by_side(*photos), features, loaded.truth)
    change = Change(
        params.rotation, params.scale, params.light, params.blur, params.noise / 100, params.tilt
    )
    photo, seed = loaded.first, params.seed if change.noise else 0
    copy = _copy(photo, change, seed)
    if not copy.made and tasks.dragging() and math.prod(photo.shape[:2]) > 2 * _DRAFT_PIXELS:
        return _draft(photo, change, seed)
    scene = _with_copy(photo, change, seed)
    copy.made = True
    return scene


@stage
def _copy(photo: Array, change: Change, seed: int) -> _Copy:
    return _Copy()


@stage
def _with_copy(photo: Array, change: Change, seed: int) -> Scene:
    second = change_photo(photo, change, seed)
    features = _features_of(photo), detect(second)
    truth = change.homography(photo.shape)
    return Scene((photo, second), side_by_side(photo, second), features, truth)


def _draft(photo: Array, change: Change, seed: int) -> Scene:
    """Its coordinates are still those of the photo."""
    small, matrix = _shrink(photo, _DRAFT_PIXELS)
    factor, back = matrix[0, 0], Homography(matrix)
    scene = _with_copy(
        small, replace(change, blur=change.blur / factor, noise=change.noise / factor), seed
    )
    second = cv2.resize(scene.photos[1], photo.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    one, two = (Homography(place.matrix @ back.inverse.matrix) for place in scene.sheet.places)
    features = scene.features[0].enlarged(back), scene.features[1].enlarged(back)
    sheet = Sheet(scene.sheet.pixels, (one, two))
    return Scene((photo, second), sheet, features, change.homography(photo.shape), draft=True)
