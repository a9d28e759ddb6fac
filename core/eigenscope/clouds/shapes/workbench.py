"""A generated scan of planes, cylinders and spheres whose true sizes are known."""

import numpy as np

from eigenscope.arrays import Floats

BALLS = (((0.35, 0.3, 0.15), 0.15), ((1.05, 0.18, 0.08), 0.08))  # centre, radius
TUBES = (((1.15, 0.65, 0.0), (0, 0, 0.45), 0.12), ((0.1, 0.85, 0.3), (0.75, 0, 0.2), 0.05))
PANELS = (((0, 0, 0), (1.5, 0, 0), (0, 1, 0)), ((0, 1, 0), (1.5, 0, 0), (0, 0, 0.6)))


def workbench(
    points: int = 120_000, noise: float = 0.001, strays: float = 0.004, seed: int = 0
) -> Floats:
    """A bench and its back board, two tubes (start, run, radius) and two balls, in metres."""
    rng = np.random.default_rng(seed)
    parts, areas = [], []
    for corner, *sides in PANELS:
        parts.append(corner + rng.random((points, 2)) @ sides)
        areas.append(float(np.linalg.norm(np.cross(*sides))))
    for start, run, radius in TUBES:
        outward = np.cross(rng.normal(size=(points, 3)), run)
        parts.append(start + rng.random((points, 1)) * run + radius * _unit(outward))
        areas.append(2 * np.pi * radius * float(np.linalg.norm(run)))
    for center, radius in BALLS:
        parts.append(center + radius * _unit(rng.normal(size=(points, 3))))
        areas.append(4 * np.pi * radius**2)
    parts.append(rng.random((points, 3)) * (1.5, 1, 0.6))
    shares = np.append((1 - strays) * np.divide(areas, sum(areas)), strays)
    chosen = np.array(parts)[rng.choice(len(parts), points, p=shares), np.arange(points)]
    return chosen + rng.normal(0, noise, (points, 3))


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
