"""The match lab's stages. The keypoints depend on the photos alone, never on a slider."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.fit import Search
from eigenscope.consensus.homography import Homography
from eigenscope.labs.describe import describe
from eigenscope.labs.match import CHANGES, MatchParams
from eigenscope.labs.match.photos import Photos, correct, load_photos
from eigenscope.labs.match.result import MatchResult
from eigenscope.labs.match.scene import Scene, scene_of
from eigenscope.labs.memo import stage
from eigenscope.labs.result import Column, Figure, Listing, Note
from eigenscope.labs.setup import Input, Setup
from eigenscope.text import tr
from eigenscope.vision.descriptors import Basis, Matches, neighbours, pooled_basis
from eigenscope.vision.features import MOST_PIXELS, Features
from eigenscope.vision.simulation import Pair, falls_short, look, straighten
from eigenscope.vision.verification import Verdict, verify
from eigenscope.vision.warps import corner_error, corners


@dataclass
class _Rescue:
    """The simulation for a pair of photos, which a run may find done, do, or put off."""

    plain: Verdict
    pending: bool
    pair: Pair | None = None


def load(input: Input) -> Photos:
    return load_photos(input.source)


def run(setup: Setup[MatchParams]) -> MatchResult:
    params, loaded = setup.params, load(setup.input)
    scene = scene_of(loaded, params)

    def result(pair: Pair | None = None) -> MatchResult:
        return _result(loaded, scene, pair or scene.features, params)

    if scene.draft or not params.simulate:
        return result()
    return _with_simulation(scene.features, result)


def _with_simulation(plain: Pair, result: Callable[[Pair | None], MatchResult]) -> MatchResult:
    rescue = _rescue(*plain)
    if rescue.pending:
        if tasks.dragging():
            return replace(result(None), preview=True)
        tasks.preview(lambda: replace(result(None), preview=True))
        rescue.pair = straighten(*plain, rescue.plain)
        rescue.pending = False
    return result(rescue.pair)


@stage
def _rescue(first: Features, second: Features) -> _Rescue:
    plain = look(first, second)
    return _Rescue(plain, falls_short(plain))


@stage
def _basis(first: Features, second: Features) -> Basis:
    return pooled_basis(first.descriptors, second.descriptors)


@stage
def _neighbours(
    first: Features, second: Features, components: int
) -> tuple[Indices, Floats, float]:
    basis, start = _basis(first, second), time.perf_counter()
    found = neighbours(first.descriptors, second.descriptors, basis, components)
    return *found, time.perf_counter() - start


def _result(loaded: Photos, scene: Scene, pair: Pair, params: MatchParams) -> MatchResult:
    photos, truth = scene.photos, scene.truth
    pixel = max(1.0, math.sqrt(math.prod(photos[1].shape[:2]) / MOST_PIXELS))
    nearest, distances, seconds = _neighbours(*pair, params.components)
    matches = Matches(nearest, distances, params.ratio)
    search = Search(params.threshold, params.iterations, params.confidence, params.seed, trace=True)
    verdict = verify(*pair, matches, search)
    note = tr("Plain matching fell short, so one photo was straightened and searched again.")
    result = MatchResult(
        photos=photos,
        sheet=scene.sheet,
        features=pair,
        basis=_basis(*pair),
        components=params.components,
        matches=matches,
        verdict=verdict,
        truth=truth,
        correct=None if truth is None else correct(truth, verdict.src, verdict.dst, pair[1]),
        listings=() if verdict.reason else (_matrix(verdict.homography),),
        notes=() if pair is scene.features else (Note(note, "good"),),
        preview=scene.draft,
        description=describe(*photos[: 1 if loaded.second is None else 2]),
        no_model=verdict.reason or None,
        chosen={} if math.isnan(verdict.threshold) else {"threshold": verdict.threshold},
        spans={"threshold": (0.2 * pixel, 20 * pixel)},
        unused=frozenset(() if loaded.second is None else CHANGES),
    )
    return replace(result, figures=_figures(result, seconds))


def _figures(result: MatchResult, seconds: float) -> tuple[Figure, ...]:
    verdict, found, truth = result.verdict, result.homography, result.truth
    figures = [
        Figure("matches", tr("Matches"), len(verdict.src), lead=True),
        Figure("inliers", tr("Inliers"), int(result.inliers.sum()), lead=True),
    ]
    if truth is not None and result.correct is not None:
        error = found and corner_error(found, truth, result.photos[0].shape)
        share = 100 * float(result.correct.mean()) if len(result.correct) else None
        figures += [
            Figure("corner_error", tr("Corner error"), error, "px", ".2f", lead=True),
            Figure("correct", tr("Correct matches"), share, "%", ".1f"),
        ]
    kept = 100 * float(result.basis.shares[: result.components].sum())
    return (
        *figures,
        Figure("rms", tr("RMS error"), found and verdict.rms, "px", ".2f", lead=truth is None),
        Figure("uncertainty", tr("Corner uncertainty"), _uncertainty(result), "px", ".2f"),
        Figure("places", tr("Distinct places"), verdict.places),
        Figure("keypoints_first", tr("Keypoints, first"), len(result.features[0])),
        Figure("keypoints_second", tr("Keypoints, second"), len(result.features[1])),
        Figure("variance", tr("Variance kept"), kept, "%", ".1f"),
        Figure("draws", tr("Draws"), verdict.iterations),
        Figure("time", tr("Matching time"), 1000 * seconds, "ms", ".1f", timing=True),
    )


def _uncertainty(result: MatchResult) -> float | None:
    """Large where the inliers crowd into one part of the photo. It needs no truth."""
    if result.homography is None:
        return None
    src, dst = result.verdict.src[result.inliers], result.verdict.dst[result.inliers]
    once = np.unique(src @ (1, 1j), return_index=True)[1]  # a keypoint may have two orientations
    at = corners(result.photos[0].shape)
    return float(result.homography.uncertainty(src[once], dst[once], at).mean())


def _matrix(homography: Homography) -> Listing:
    columns = tuple(Column(key, key, format=".5g") for key in ("x", "y", "1"))
    return Listing("matrix", tr("Homography"), columns, homography.matrix.tolist())
