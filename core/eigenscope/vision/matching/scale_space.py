"""What SIFT looks at, rebuilt for display: OpenCV does not hand its own pyramid out."""

import math

import cv2
import numpy as np

from eigenscope.arrays import Array, Floats32
from eigenscope.runtime import tasks
from eigenscope.vision.matching.features import Features

LAYERS = 3  # per octave, in which extrema are sought; there is one more difference on either side
_SIGMA = 1.6
_CELL = 1.5  # side of one of the 4 × 4 cells, in diameters of the keypoint


def octave_count(grey: Array) -> int:
    """Octaves from −1, the doubled picture, to the last that can hold a keypoint."""
    return max(1, int(math.log2(min(grey.shape) / 11)) + 2)


def sigma(octave: int, layer: int) -> float:
    """The blur of a level, in the pixels of the picture."""
    return _SIGMA * 2 ** (octave + layer / LAYERS)


def differences(grey: Array, octave: int) -> list[Floats32]:
    """The five differences of Gaussians of one octave, whose pixels are 2^octave wide."""
    level, blur = grey.astype(np.float32), 0.5  # the camera's own
    if octave < 0:
        size, flags = (2 * grey.shape[1], 2 * grey.shape[0]), cv2.INTER_LINEAR
        level = cv2.warpAffine(level, 2 * np.eye(2, 3), size, None, flags, cv2.BORDER_REFLECT)
        blur *= 2
    for _ in range(octave):
        level, blur = _blur(level, blur, 2 * _SIGMA)[::2, ::2], _SIGMA
    levels = []
    for layer in range(LAYERS + 3):
        tasks.checkpoint()
        level, blur = _blur(level, blur, sigma(0, layer)), sigma(0, layer)
        levels.append(level)
    return [levels[layer + 1] - levels[layer] for layer in range(LAYERS + 2)]


def patch(features: Features, index: int, side: int, upright: bool = False) -> Array:
    """The square around a keypoint, five cells wide, turned to its orientation or `upright`."""
    x, y, diameter, degrees = features.frames[index]
    step, angle = 5 * _CELL * diameter / side, 0 if upright else math.radians(degrees)
    cos, sin = step * math.cos(angle), step * math.sin(angle)
    turn = np.array([[cos, -sin], [sin, cos]])
    matrix = np.column_stack([turn, (x, y) - turn.sum(axis=1) * (side - 1) / 2])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(features.grey, matrix, (side, side), None, flags, cv2.BORDER_REPLICATE)


def _blur(level: Floats32, has: float, wanted: float) -> Floats32:
    return cv2.GaussianBlur(level, (0, 0), math.sqrt(wanted**2 - has**2)) if wanted > has else level
