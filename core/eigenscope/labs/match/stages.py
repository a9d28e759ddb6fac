"""The match lab's stages. The keypoints depend on the photos alone, never on a slider."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.models.homography import Homography
from eigenscope.labs.match import CHANGES, MatchParams
from eigenscope.labs.match.photo_pair import PhotoPair, photo_pair
from eigenscope.labs.match.photos import Photos, correct, load_photos
from eigenscope.labs.match.result import MatchResult
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.matching.descriptors import DescriptorBasis, neighbours, pooled_basis
from eigenscope.vision.matching.features import MOST_PIXELS, Features
from eigenscope.vision.matching.ratio_test import Matches
from eigenscope.vision.matching.simulation import Pair, falls_short, match_plainly, straighten
from eigenscope.vision.matching.verification import verify
from eigenscope.vision.matching.warps import corner_error, corners
from eigenscope.workflow.cache import is_cached, stage
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.result import Column, Listing, Metric, Note
from eigenscope.workflow.setup import Input, Setup

_match_plainly = stage(match_plainly)


def load(input: Input) -> Photos:
    return load_photos(input.source)


def run(setup: Setup[MatchParams]) -> MatchResult:
    params, loaded = setup.params, load(setup.input)
    images = photo_pair(loaded, params)

    def result(pair: Pair | None = None) -> MatchResult:
        return _result(loaded, images, pair or images.features, params)

    if images.draft or not params.simulate:
        return result()
    return _with_simulation(images.features, result)


def _with_simulation(plain: Pair, result: Callable[[Pair | None], MatchResult]) -> MatchResult:
    if not falls_short(_match_plainly(*plain)):
        return result(None)
    if not is_cached(_straightened, *plain):
        if tasks.dragging():
            return replace(result(None), preview=True)
        tasks.preview(lambda: replace(result(None), preview=True))
    return result(_straightened(*plain))


@stage
def _straightened(first: Features, second: Features) -> Pair | None:
    return straighten(first, second, _match_plainly(first, second))


@stage
def _basis(first: Features, second: Features) -> DescriptorBasis:
    return pooled_basis(first.descriptors, second.descriptors)


@stage
def _neighbours(
    first: Features, second: Features, components: int
) -> tuple[Indices, Floats, float]:
    basis, start = _basis(first, second), time.perf_counter()
    found = neighbours(first.descriptors, second.descriptors, basis, components)
    return *found, time.perf_counter() - start


def _result(loaded: Photos, images: PhotoPair, pair: Pair, params: MatchParams) -> MatchResult:
    photos, truth = images.photos, images.truth
    pixel = max(1.0, math.sqrt(math.prod(photos[1].shape[:2]) / MOST_PIXELS))
    nearest, distances, seconds = _neighbours(*pair, params.components)
    matches = Matches(nearest, distances, params.ratio)
    options = RansacOptions(
        params.threshold, params.iterations, params.confidence, params.seed, trace=True
    )
    registration = verify(*pair, matches, options)
    note = tr("Plain matching fell short, so one photo was straightened and searched again.")
    result = MatchResult(
        photos=photos,
        sheet=images.sheet,
        features=pair,
        basis=_basis(*pair),
        components=params.components,
        matches=matches,
        registration=registration,
        truth=truth,
        correct=None
        if truth is None
        else correct(truth, registration.src, registration.dst, pair[1]),
        listings=() if registration.reason else (_matrix(registration.homography),),
        notes=(Note(note, "good"),) * (pair is not images.features)
        + (Note(registration.note, "warning"),)
        * bool(registration.note and not registration.reason),
        preview=images.draft,
        description=describe(*photos[: 1 if loaded.second is None else 2]),
        no_model=registration.reason or None,
        chosen={} if math.isnan(registration.threshold) else {"threshold": registration.threshold},
        spans={"threshold": (0.2 * pixel, 20 * pixel)},
        unused=frozenset(() if loaded.second is None else CHANGES),
    )
    return replace(result, metrics=_metrics(result, seconds))


def _metrics(result: MatchResult, seconds: float) -> tuple[Metric, ...]:
    registration, found, truth = result.registration, result.homography, result.truth
    metrics = [
        Metric("matches", tr("Matches"), len(registration.src), lead=True),
        Metric("inliers", tr("Inliers"), int(result.inliers.sum()), lead=True),
    ]
    if truth is not None and result.correct is not None:
        error = found and corner_error(found, truth, result.photos[0].shape)
        share = 100 * float(result.correct.mean()) if len(result.correct) else None
        metrics += [
            Metric("corner_error", tr("Corner error"), error, "px", ".2f", lead=True),
            Metric("correct", tr("Correct matches"), share, "%", ".1f"),
        ]
    kept = 100 * float(result.basis.shares[: result.components].sum())
    return (
        *metrics,
        Metric("rms", tr("RMS error"), found and registration.rms, "px", ".2f", lead=truth is None),
        Metric("uncertainty", tr("Corner uncertainty"), _uncertainty(result), "px", ".2f"),
        Metric("places", tr("Distinct places"), registration.places),
        Metric("keypoints_first", tr("Keypoints, first"), len(result.features[0])),
        Metric("keypoints_second", tr("Keypoints, second"), len(result.features[1])),
        Metric("variance", tr("Variance kept"), kept, "%", ".1f"),
        Metric("draws", tr("Draws"), registration.iterations),
        Metric("time", tr("Matching time"), 1000 * seconds, "ms", ".1f", timing=True),
    )


def _uncertainty(result: MatchResult) -> float | None:
    """Large where the inliers crowd into one part of the photo. It needs no truth."""
    if result.homography is None:
        return None
    src, dst = result.registration.src[result.inliers], result.registration.dst[result.inliers]
    once = np.unique(src @ (1, 1j), return_index=True)[1]  # a keypoint may have two orientations
    at = corners(result.photos[0].shape)
    return float(result.homography.uncertainty(src[once], dst[once], at).mean())


def _matrix(homography: Homography) -> Listing:
    columns = tuple(Column(key, key, format=".5g") for key in ("x", "y", "1"))
    return Listing("matrix", tr("Homography"), columns, homography.matrix.tolist())
