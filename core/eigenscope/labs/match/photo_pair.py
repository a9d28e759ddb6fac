"""What is to be matched: two photos with their keypoints. No matching slider reaches back here."""

import math
from dataclasses import dataclass, replace

import cv2

from eigenscope.arrays import Array
from eigenscope.consensus.models.homography import Homography
from eigenscope.labs.match import MatchParams
from eigenscope.labs.match.photos import Photos, Sheet, side_by_side
from eigenscope.runtime import tasks
from eigenscope.vision.matching.features import detect, shrink
from eigenscope.vision.matching.simulation import Pair
from eigenscope.vision.matching.warps import Change, change_photo
from eigenscope.workflow.cache import is_cached, stage

_DRAFT_PIXELS = 200_000

_features_of, _shrink, _side_by_side = stage(detect), stage(shrink), stage(side_by_side)


@dataclass(frozen=True, eq=False)
class PhotoPair:
    photos: tuple[Array, Array]
    sheet: Sheet
    features: Pair
    truth: Homography | None
    draft: bool = False  # made from small copies, to keep up with a drag


def photo_pair(loaded: Photos, params: MatchParams) -> PhotoPair:
    if loaded.second is not None:
        photos = loaded.first, loaded.second
        features = _features_of(loaded.first), _features_of(loaded.second)
        return PhotoPair(photos, _side_by_side(*photos), features, loaded.truth)
    change = Change(
        params.rotation, params.scale, params.light, params.blur, params.noise / 100, params.tilt
    )
    photo, seed = loaded.first, params.seed if change.noise else 0
    large = math.prod(photo.shape[:2]) > 2 * _DRAFT_PIXELS
    hurried = large and tasks.dragging() and not is_cached(_with_copy, photo, change, seed)
    return (_draft if hurried else _with_copy)(photo, change, seed)


@stage
def _with_copy(photo: Array, change: Change, seed: int) -> PhotoPair:
    second = change_photo(photo, change, seed)
    features = _features_of(photo), detect(second)
    truth = change.homography(photo.shape)
    return PhotoPair((photo, second), side_by_side(photo, second), features, truth)


def _draft(photo: Array, change: Change, seed: int) -> PhotoPair:
    """Its coordinates are still those of the photo."""
    small, matrix = _shrink(photo, _DRAFT_PIXELS)
    factor, back = matrix[0, 0], Homography(matrix)
    images = _with_copy(
        small, replace(change, blur=change.blur / factor, noise=change.noise / factor), seed
    )
    second = cv2.resize(images.photos[1], photo.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    one, two = (Homography(place.matrix @ back.inverse.matrix) for place in images.sheet.places)
    features = images.features[0].enlarged(back), images.features[1].enlarged(back)
    sheet = Sheet(images.sheet.pixels, (one, two))
    return PhotoPair((photo, second), sheet, features, change.homography(photo.shape), draft=True)
