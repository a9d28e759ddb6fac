"""From matched keypoints to a homography, or to the reason why there is none."""

import math
from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Floats, Indices, Mask
from eigenscope.consensus.correspondences import find_homography
from eigenscope.consensus.fit import RansacOptions, Trace
from eigenscope.consensus.models.homography import Homography, refine_softly
from eigenscope.consensus.verdict.matches import count_places, too_few_places
from eigenscope.display import Displayed
from eigenscope.errors import NoModelError
from eigenscope.text import tr
from eigenscope.vision.matching.features import Features
from eigenscope.vision.matching.ratio_test import Matches

FEWEST_PLACES = 10
_LEAST_AGREEMENT = 0.05
_GUIDED_ROUNDS = 2  # the first brings the far corners within reach
_CELL = 8  # pixels of the picture that SIFT saw
_LEAST_THRESHOLD = 1.0  # the same; even in a copy, keypoints of coarse octaves stray this far


@dataclass(frozen=True, eq=False)
class Registration(Displayed, first="reason candidate inliers"):
    """What RANSAC made of m matches. Lengths are in the original pixels of the second image."""

    src: Floats  # (m, 2) in the first image
    dst: Floats  # (m, 2) in the second
    inliers: Mask  # (m,) within `threshold` of `candidate`
    reason: str  # why `candidate` is not to be trusted; empty if it is
    candidate: Homography | None = None
    threshold: float = math.nan
    rms: float = math.nan  # of the inliers
    places: int = 0  # distinct places of the inliers, in the image that has fewer
    iterations: int = 0
    trace: Trace[Homography] | None = None
    note: str = ""  # that many good matches lie off the plane, if they do

    @property
    def homography(self) -> Homography:
        """From the first image to the second, or `NoModelError`."""
        if self.reason or self.candidate is None:
            raise NoModelError(self.reason)
        return self.candidate


def verify(
    first: Features, second: Features, matches: Matches, options: RansacOptions
) -> Registration:
    """Fit a homography to the matches, and trust it only if they agree in many separate places.

    An inlier count would not do: one keypoint can attract dozens of false matches, and a homography
    that crushes the picture onto it explains them all.
    """
    src, dst = first.points[matches.pairs[:, 0]], second.points[matches.pairs[:, 1]]
    ratios = matches.ratios[matches.pairs[:, 0]]
    voters = _one_to_one(src, dst, ratios)
    failed = Registration(
        src, dst, np.zeros(len(src), np.bool_), _too_few(first, second, len(voters))
    )
    if len(voters) < 4:
        return failed
    try:
        fit = find_homography(src, dst, options, voters)
    except NoModelError as error:
        return replace(failed, reason=failed.reason or str(error))

    threshold = options.threshold or max(fit.threshold, _LEAST_THRESHOLD * second.pixel)
    model = fit.model
    if options.threshold is None and not fit.reason:
        # Guided matching: a nearest neighbour that lands where the model says needs no ratio test.
        nearest = np.hstack([first.points, second.points[matches.nearest[:, 0]]])
        for _ in range(_GUIDED_ROUNDS):
            model = refine_softly(model, nearest, fit.threshold)
    errors = model.distances(src, dst)
    inliers = errors <= threshold
    places = min(
        count_places(src[inliers], _CELL * first.pixel),
        count_places(dst[inliers], max(_CELL * second.pixel, threshold)),
    )
    reason = failed.reason or (too_few_places(places) if places < FEWEST_PLACES else fit.reason)
    reason = reason or _outvoted(src, ratios, inliers)
    rms = math.sqrt(np.square(errors[inliers]).mean()) if places else math.nan
    return Registration(
        src,
        dst,
        inliers,
        reason,
        model,
        threshold,
        rms,
        places,
        fit.iterations,
        fit.trace,
        fit.note,
    )


def _one_to_one(src: Floats, dst: Floats, ratios: Floats) -> Indices:
    """The matches that may vote: at each position in either image, the least ambiguous one."""
    voters = np.argsort(ratios, kind="stable")
    for points in src, dst:
        positions = points[voters, 0] + 1j * points[voters, 1]
        voters = voters[np.sort(np.unique(positions, return_index=True)[1])]
    return np.sort(voters)


def _outvoted(src: Floats, ratios: Floats, inliers: Mask) -> str:
    """Where two photos truly overlap, their clear matches agree. Among repeated letters or tiles,
    a few can always be found that do.
    """
    own = src[inliers]
    among = ((src >= own.min(axis=0)) & (src <= own.max(axis=0))).all(axis=1)
    share = inliers[among & (ratios <= np.median(ratios[inliers]))].mean()
    if share >= _LEAST_AGREEMENT:
        return ""
    return tr("Only {share:.0%} of the clear matches in the overlap agree.", share=share)


def _too_few(first: Features, second: Features, distinct: int) -> str:
    if not len(first):
        return tr("The first image has no keypoints: it is blank or too small.")
    if not len(second):
        return tr("The second image has no keypoints: it is blank or too small.")
    if distinct < FEWEST_PLACES:
        return tr("Too few distinct matches pass the ratio test ({count}).", count=distinct)
    return ""
