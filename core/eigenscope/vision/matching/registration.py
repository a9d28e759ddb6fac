"""PCA-SIFT from end to end: keypoints, shortened descriptors, the ratio test and RANSAC."""

from numpy.typing import ArrayLike

from eigenscope.arrays import as_positive
from eigenscope.consensus.fit import CONFIDENCE, ITERATIONS, RansacOptions
from eigenscope.errors import NoModelError
from eigenscope.vision.matching.descriptors import (
    COMPONENTS,
    RATIO,
    kept_components,
    match_descriptors,
)
from eigenscope.vision.matching.features import LENGTH, detect
from eigenscope.vision.matching.simulation import falls_short, match_plainly, straighten
from eigenscope.vision.matching.verification import Registration, verify


def match_images(
    a: ArrayLike,
    b: ArrayLike,
    components: int | None = COMPONENTS,
    ratio: float = RATIO,
    *,
    threshold: float | None = None,
    iterations: int = ITERATIONS,
    confidence: float = CONFIDENCE,
    seed: int = 0,
    simulate: bool = True,
) -> Registration:
    """Find the homography from image `a` to image `b`, each (h, w) or RGB (h, w, 3).

    `components` and `ratio` are those of `match_descriptors`, and the rest those of
    `fit_homography`, in the pixels of `b`. With `simulate`, a pair on which plain matching falls
    short is tried again from simulated viewpoints. Unrelated images raise `NoModelError`.

    >>> import numpy as np
    >>> photo = np.random.default_rng(0).random((40, 40)).repeat(6, axis=0).repeat(6, axis=1)
    >>> match_images(photo, photo[32:, 16:]).homography.apply([(100, 100)]).round(1)
    array([[84., 68.]])
    """
    options = RansacOptions(threshold, iterations, confidence, seed)
    settings = (kept_components(components, LENGTH), as_positive(ratio, "ratio", most=1), options)
    first, second = detect(a, "a"), detect(b, "b")
    registration = None
    if simulate:
        plain = match_plainly(first, second)
        pair = straighten(first, second, plain) if falls_short(plain) else None
        if pair is not None:
            first, second = pair
        elif settings == (COMPONENTS, RATIO, RansacOptions()):
            registration = plain
    if registration is None:
        matches = match_descriptors(first.descriptors, second.descriptors, components, ratio)
        registration = verify(first, second, matches, options)
    if registration.reason:
        raise NoModelError(registration.reason)
    return registration
