"""Points with a known line or circle among uniform outliers, in the unit square."""

import numpy as np


def line_among_outliers(seed, count=300, outliers=0.7, noise=0.01, angle=None):
    """The points, of which the good ones come first, and the true normal."""
    random = np.random.default_rng(seed)
    good = round(count * (1 - outliers))
    angle = random.uniform(0, np.pi) if angle is None else angle
    along, normal = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    on_line = (
        random.uniform(-0.5, 0.5, (good, 1)) * along + random.normal(0, noise, (good, 1)) * normal
    )
    return np.vstack([0.5 + on_line, random.random((count - good, 2))]), normal


def circle_among_outliers(seed, count=300, outliers=0.6, noise=0.005):
    """The circle has centre (0.45, 0.55) and radius 0.3."""
    random = np.random.default_rng(seed)
    good = round(count * (1 - outliers))
    ring = random.normal(0.3, noise, good) * np.exp(1j * random.uniform(0, 2 * np.pi, good))
    on_circle = np.column_stack([ring.real + 0.45, ring.imag + 0.55])
    return np.vstack([on_circle, random.random((count - good, 2))])


def degrees_between(a, b):
    return np.degrees(np.arccos(min(1, abs(a @ b) / np.hypot(*a) / np.hypot(*b))))


def turned(xy, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return xy @ np.array([[cos, sin], [-sin, cos]])
