"""Matching across steep changes of viewpoint, by simulating the slant (after Morel and Yu's ASIFT).

SIFT copes with rotation and scale, and not with foreshortening. So small copies of both pictures
are squeezed in many directions until two of those views match. That gives a rough homography,
by which one picture is straightened at full size and searched for keypoints afresh.
"""

import math
from collections.abc import Iterator

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.models.homography import Homography
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.matching.descriptors import match_descriptors, pooled_basis
from eigenscope.vision.matching.features import Features, shrink, sift
from eigenscope.vision.matching.nearest import two_nearest
from eigenscope.vision.matching.ratio_test import Matches
from eigenscope.vision.matching.verification import Registration, verify
from eigenscope.vision.matching.warps import corners, warp

Pair = tuple[Features, Features]

_AMPLE_PLACES = 30  # with fewer, the corners of a homography wander by several pixels
_TILTS = (1, 2, 4)  # 1 / cos of the slant: 0°, 60° and 76°
_VIEW_PIXELS = 130_000
_VIEW_COMPONENTS, _VIEW_RATIO = 32, 0.7
_PAIRS_TRIED = 3
_DRAWS = 2000


def match_plainly(first: Features, second: Features) -> Registration:
    """Plain matching with the default settings."""
    matches = match_descriptors(first.descriptors, second.descriptors)
    return verify(first, second, matches, RansacOptions())


def falls_short(plain: Registration) -> bool:
    """Whether plain matching found no model, or a thinly supported one."""
    return bool(plain.reason) or plain.places < _AMPLE_PLACES


def straighten(first: Features, second: Features, plain: Registration) -> Pair | None:
    """Features of the same two images that match better than in `plain`, if any can be found."""
    guesses = _guess(first, second) if plain.reason else [plain]
    for rough in guesses:
        tasks.progress(tr("Straightening the view"))
        pair = _rectify(first, second, rough)
        registration = match_plainly(*pair)
        if not registration.reason and (plain.reason or registration.places > plain.places):
            return pair
    return None


def views(features: Features, tilt: int) -> list[Features]:
    """The features of a small copy, squeezed by `tilt` along every 72° / `tilt`."""
    small, back = shrink(features.grey, _VIEW_PIXELS)
    found = []
    for angle in np.arange(0, math.pi, 0.4 * math.pi / tilt if tilt > 1 else math.pi):
        cos, sin = math.cos(angle), math.sin(angle)
        squeeze = np.array([[cos / tilt, sin / tilt, 0], [-sin, cos, 0], [0, 0, 1]])
        outline = Homography(squeeze).apply(corners(small.shape))
        squeeze[:2, 2] = -outline.min(axis=0)
        width, height = np.ceil(np.ptp(outline, axis=0)).astype(int)
        if width * height <= 8 * _VIEW_PIXELS:  # a long strip, turned, would be mostly padding
            view, mask = warp(small, squeeze, (height, width), extend=True)
            to_image = features.to_image.matrix @ back @ np.linalg.inv(squeeze)
            found.append(sift(view, to_image, features.pixel, mask))
    return found


def _guess(first: Features, second: Features) -> Iterator[Registration]:
    """Rough homographies, from the pairs of views with most matches, gentle slants first."""
    if not len(first) or not len(second):
        return
    label = tr("Simulating slanted views")
    seen: tuple[list[Features], list[Features]] = ([], [])
    for number, tilt in enumerate(_TILTS):
        old = len(seen[0]), len(seen[1])
        for side, features in enumerate((first, second)):
            tasks.progress(label, (2 * number + side) / (2 * len(_TILTS)))
            seen[side].extend(views(features, tilt))
        counts = tasks.quietly(lambda: _count_matches(*seen))
        counts[: old[0], : old[1]] = 0
        for best in np.argsort(-counts, axis=None, kind="stable")[:_PAIRS_TRIED]:
            i, j = np.unravel_index(best, counts.shape)
            if counts[i, j]:
                a, b = seen[0][i], seen[1][j]
                matches = match_descriptors(a.descriptors, b.descriptors, None, 0.8)
                registration = verify(a, b, matches, RansacOptions(iterations=_DRAWS))
                if not registration.reason:
                    yield registration


def _count_matches(firsts: list[Features], seconds: list[Features]) -> Floats:
    """(views of one, views of the other): how many keypoints of the second find a partner."""
    counts = np.zeros((len(firsts), len(seconds)))
    if counts.size:
        descriptors = np.concatenate([view.descriptors for view in firsts])
        owners = np.repeat(np.arange(len(firsts)), [len(view) for view in firsts])
        others = np.concatenate([view.descriptors for view in seconds])
        basis = pooled_basis(descriptors, others)
        queries = basis.project(descriptors, _VIEW_COMPONENTS)
        for j, view in enumerate(seconds):
            found = two_nearest(queries, basis.project(view.descriptors, _VIEW_COMPONENTS))
            rows, partners = Matches(*found, _VIEW_RATIO).pairs.T
            distinct = np.unique(owners[rows] * len(view) + partners)
            counts[:, j] = np.bincount(distinct // max(len(view), 1), minlength=len(firsts))
    return counts


def _rectify(first: Features, second: Features, rough: Registration) -> Pair:
    """Redraw the picture in which the shared surface looks smaller, as the other camera saw it."""
    areas = [
        np.linalg.det(np.cov(points[rough.inliers].T / features.pixel))
        for features, points in ((first, rough.src), (second, rough.dst))
    ]
    if areas[0] < areas[1]:
        return _redraw(first, second, rough.homography.matrix), second
    return first, _redraw(second, first, rough.homography.inverse.matrix)


def _redraw(moved: Features, fixed: Features, matrix: Floats) -> Features:
    between = np.linalg.inv(fixed.to_image.matrix) @ matrix @ moved.to_image.matrix
    view, mask = warp(moved.grey, between, fixed.grey.shape, extend=True)
    return sift(view, moved.to_image.matrix @ np.linalg.inv(between), moved.pixel, mask)
