"""Generated points whose true model is known."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.workflow.cache import stage


@dataclass(frozen=True, eq=False)
class GeneratedPoints:
    xy: Floats  # the good points, then the outliers
    truth: Floats  # where the good points would lie without noise
    outline: Floats  # the true model as a path, broken by NaN
    upright: bool  # the noise, and so the error, is measured along y


@stage
def generate(
    name: str, points: int, outliers: int, noise: float, kind: str, seed: int
) -> GeneratedPoints:
    """Noise and outliers have a stream each, so that changing one leaves the other in place."""
    shake, scatter = (np.random.default_rng([seed, stream]) for stream in range(2))
    if kind == "gaussian":
        errors = shake.normal(0, noise, points)
    else:
        below = 5 / 7 if kind == "classic" else 1 / 2
        errors = (shake.random(points) - below) * noise * math.sqrt(12)
    truth, normals = _place(name, np.arange(points) * 100 / max(points, 1), np.arange(points) % 2)
    if name == "leverage":
        strays = scatter.normal((420, 20), 10, (outliers, 2))
    else:
        strays = scatter.uniform(0, 200, (outliers, 2))
    along = np.append(np.linspace(0, 100, 101), np.nan)
    branches = range(2 if name == "two-lines" else 1)
    outline = np.vstack([_place(name, along, np.full(len(along), b))[0] for b in branches])
    upright = name not in ("vertical", "circle", "two-lines")
    return GeneratedPoints(
        np.vstack([truth + normals * errors[:, None], strays]), truth, outline, upright
    )


def _place(name: str, along: Floats, branch: Indices) -> tuple[Floats, Floats]:
    """Points at `along` (0 to 100) on the true model, and the directions in which noise acts."""
    up = np.array([0.0, 1.0])
    if name.startswith("classic"):
        return np.column_stack([along, 2.5 * along + 100]), up
    if name == "vertical":
        return np.column_stack([np.full(len(along), 70.0), 2 * along]), up[::-1]
    if name == "circle":
        outward = np.column_stack([np.cos(along * math.tau / 100), np.sin(along * math.tau / 100)])
        return (110, 95) + 65 * outward, outward
    y = np.where((name == "two-lines") & (branch == 1), 180 - 1.5 * along, 1.2 * along + 40)
    return np.column_stack([2 * along, y]), up
