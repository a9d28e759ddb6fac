"""From pairs of corresponding points to the homography of one plane among them."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Indices, as_rows
from eigenscope.consensus.fit import CONFIDENCE, ITERATIONS, Fit, RansacOptions
from eigenscope.consensus.models.homography import Homography, HomographyEstimator, refine_softly
from eigenscope.consensus.problem import FEWEST_TO_TEST
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.subsample import usable_rows
from eigenscope.consensus.verdict import matches
from eigenscope.errors import InputError, NoModelError
from eigenscope.text import tr

_BAND = 3.44  # σ that hold 99.7% of Gaussian noise in two dimensions
_RELIEF = 2  # a band this many times the local noise's is spanning relief, such as two walls
# Keypoints err with longer tails than a Gaussian, so the last refit weighs them softly.
_EXACT = 1e-7  # of the extent: residuals below it are those of arithmetic
_MANY = 0.2  # of the inliers: so many good matches off the plane are worth saying


def fit_homography(
    src: ArrayLike,
    dst: ArrayLike,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    allow_mirror: bool | None = None,
    trace: bool = False,
) -> Fit[Homography]:
    """Fit the homography that takes `src` (n, 2) to `dst` (n, 2), with the options of `fit_line`.

    Residuals and `threshold` are distances in `dst`. A map's y runs up and a picture's down, so a
    mirror is tried where nothing else fits; `allow_mirror=False` rules it out, as for two photos.

    >>> square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    >>> fit = fit_homography(square, [(0, 0), (4, 0), (3, 2), (1, 2)])
    >>> fit.model.apply([(0.5, 0.5)]).round(6)
    array([[2.      , 1.333333]])
    """
    first, second = as_rows(src, "src", 2), as_rows(dst, "dst", 2)
    if len(first) != len(second):
        message = tr("src has {src} points and dst has {dst}.")
        raise InputError(message.format(src=len(first), dst=len(second)))
    options = RansacOptions(threshold, iterations, confidence, seed, trace=trace)
    if allow_mirror is not None:
        return find_homography(first, second, options, allow_mirror=allow_mirror).accepted()
    try:
        fit = find_homography(first, second, options)
    except NoModelError:
        return find_homography(first, second, options, allow_mirror=True).accepted()
    if fit.weak and not fit.inliers.all():
        either = find_homography(first, second, options, allow_mirror=True)
        fit = max(
            fit, either, key=lambda each: (not each.refused, not each.weak, each.inliers.sum())
        )
    return fit.accepted()


def find_homography(
    src: Floats,
    dst: Floats,
    options: RansacOptions,
    among: Indices | None = None,
    allow_mirror: bool = False,
) -> Fit[Homography]:
    """The best candidate, even if it is refused; see `find_model`."""
    rows = np.hstack([src, dst])
    usable = usable_rows(rows, 4) if among is None else among
    # The loop scales all coordinates alike, so the two sides are first brought to one size.
    some = np.sort(rows[matches.evenly(usable)], axis=0)
    spread = some[-1 - len(some) // 10] - some[len(some) // 10]
    stretch = 2.0 ** (math.frexp(spread[2:].max())[1] - math.frexp(spread[:2].max())[1])
    rows[:, :2] *= stretch
    sides = 1.125 * spread * (stretch, stretch, 1, 1)  # that nine tenths of an even spread fill
    estimator = HomographyEstimator(stretch, allow_mirror)
    try:
        fit = find_model(estimator, rows, options, among)
    except NoModelError as error:
        raise NoModelError(
            tr("No four points define a homography: they are collinear, repeated or mirrored.")
        ) from error
    fit = _judged(fit, rows, len(usable), sides, estimator, options)
    if fit.weak:
        return fit
    pairs = np.hstack([src, dst]) if stretch != 1 else rows
    if options.threshold is None and fit.threshold > _EXACT * spread[2:].max():
        fit = _on_one_plane(fit, pairs, rows, sides, estimator, options)
        own = pairs if len(usable) == len(pairs) else pairs[usable]
        model = refine_softly(fit.model, own, fit.threshold)
        errors, inliers = model.distances(own[:, :2], own[:, 2:]), np.zeros(len(src), np.bool_)
        inliers[usable] = within = errors <= fit.threshold
        fit = replace(
            fit, model=model, inliers=inliers, rms=math.sqrt(np.mean(errors[within] ** 2))
        )
    return replace(fit, note=_about_other_surfaces(fit, pairs, usable))


def _judged(
    fit: Fit[Homography],
    rows: Floats,
    count: int,
    sides: Floats,
    estimator: HomographyEstimator,
    options: RansacOptions,
) -> Fit[Homography]:
    """`fit`, with the reason if its inliers lie on a line, are mirrored, or are a few patches."""
    inliers = rows.compress(fit.inliers, axis=0)
    x, y, u, v = matches.evenly(inliers).T.copy()
    middle = (
        x.sum() / max(len(x), 1) / estimator.stretch,
        y.sum() / max(len(x), 1) / estimator.stretch,
    )
    if matches.on_a_line(x, y, 0.0) or matches.on_a_line(u, v, fit.rms):
        reason = tr("The points that agree lie on a line, so they define no homography.")
    elif not estimator.allow_mirror and fit.model.mirrors(middle):
        # No sample is mirrored, but refitting a nearly collinear one can turn it over.
        reason = tr("The points that agree are mirrored, which no change of view can do.")
    elif fit.weak:
        return fit
    else:
        places, enough = matches.independent_places(
            inliers, count - len(inliers), sides, fit.threshold
        )
        reason = "" if enough else matches.too_few_places(places)
        return replace(fit, reason=reason, refused=not enough and options.threshold is None)
    return replace(fit, reason=fit.reason if fit.refused else reason, refused=True)


def _on_one_plane(
    fit: Fit[Homography],
    pairs: Floats,
    rows: Floats,
    sides: Floats,
    estimator: HomographyEstimator,
    options: RansacOptions,
) -> Fit[Homography]:
    """The largest plane among the inliers, if their residuals are relief and not noise."""
    own = np.flatnonzero(fit.inliers)
    residuals = fit.model.apply(pairs[own, :2]) - pairs[own, 2:]
    threshold = _BAND * matches.local_noise(rows[own], residuals)
    if not 0 < _RELIEF * threshold < fit.threshold:
        return fit
    plane = find_model(estimator, rows, replace(options, threshold=threshold, trace=False), own)
    places = matches.independent_places(rows[plane.inliers], 0, sides, threshold)[0]
    return fit if places < FEWEST_TO_TEST else replace(fit, model=plane.model, threshold=threshold)


def _about_other_surfaces(fit: Fit[Homography], pairs: Floats, usable: Indices) -> str:
    some = pairs[matches.evenly(usable, matches.COMPARED)]
    residuals = fit.model.apply(some[:, :2]) - some[:, 2:]
    off = np.einsum("ij,ij->i", residuals, residuals) > (_RELIEF * fit.threshold) ** 2
    count = round(len(usable) * matches.share_on_other_surfaces(some, residuals, off))
    if count < max(_MANY * np.count_nonzero(fit.inliers), FEWEST_TO_TEST):
        return ""
    return tr(
        "About {count:,} good matches lie off this plane. The scene has depth, or something moved.",
        count=count,
    )
