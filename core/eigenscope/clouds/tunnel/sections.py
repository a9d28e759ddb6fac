"""Sections cut square to the centreline, each with a robust ellipse and circle."""

import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats, Mask
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.rings import CENTER, LOCKED, OVAL, RADIUS, Slabs, fit_rings, semi_axes
from eigenscope.clouds.tunnel.walls import on_walls
from eigenscope.errors import InputError
from eigenscope.text import tr

MOST_SECTIONS = 20_000
_OVAL_COVERAGE = 0.45  # on a shorter arc, ovality cannot be told from a shift of the centre
_LOOSEST = 0.003  # standard error, in radii, of a figure that is still reported


@dataclass(frozen=True, eq=False)
class Sections:
    """One entry per section; indexing picks some or one. What the data cannot give is NaN."""

    chainage: Floats
    center: Floats  # (m, 3) in world coordinates
    radius: Floats  # the mean of the ellipse's semi-axes; the circle's where there is no ellipse
    ovality: Floats  # Dmax − Dmin
    tilt: Floats  # of the longest diameter, in degrees anticlockwise from level
    rms: Floats  # of the lining about the ellipse, or else the circle
    circle_radius: Floats
    circle_rms: Floats
    coverage: Floats  # share of the circumference that has lining points
    count: Array  # lining points used
    valid: Mask  # False where there is too little data for any figure
    thickness: Floats
    ellipse: Floats  # (m, 7) vectors of `rings`, about the centreline
    circle: Floats

    def __len__(self) -> int:
        return len(self.chainage)

    def __getitem__(self, index: Any) -> "Sections":
        return Sections(*(getattr(self, each.name)[index] for each in fields(self)))


def cut_sections(bore: Bore, spacing: float) -> Sections:
    """One section in the middle of each `spacing`. It is that thick, but at most a radius or so."""
    if bore.length / spacing > MOST_SECTIONS:
        message = tr("spacing must be at least {least:.3g} in a tunnel {length:.6g} long.")
        raise InputError(
            message.format(least=1.01 * bore.length / MOST_SECTIONS, length=bore.length)
        )
    spacing = min(spacing, bore.length)
    chainage = (np.arange(max(round(bore.length / spacing), 1)) + 0.5) * spacing
    thickness = min(spacing, max(bore.radius / 2, 500 * bore.length / len(bore.local)))
    arch = bore.local[~on_walls(bore.local, bore.walls)] if bore.walls else bore.local
    slabs = Slabs.cut(arch, chainage, thickness)
    guesses = bore.rings_at(chainage)
    ellipses = fit_rings(slabs, guesses)
    guesses[:, OVAL] = 0
    circles = fit_rings(slabs, guesses, oval=LOCKED)

    oval = ellipses.sound & (ellipses.coverage >= _OVAL_COVERAGE)
    oval &= ellipses.errors[:, OVAL].max(axis=1) < _LOOSEST
    circular = circles.sound & (circles.errors[:, RADIUS] < _LOOSEST * bore.radius)
    ellipse = np.where(oval[:, None], ellipses.values, np.nan)
    circle = np.where(circular[:, None], circles.values, np.nan)
    circle_rms = np.where(circular, circles.rms, np.nan)
    best = np.where(oval[:, None], ellipse, circle)
    return Sections(
        chainage,
        bore.line.place(chainage, *best[:, CENTER].T),
        np.add(*semi_axes(best)) / 2,
        2 * np.subtract(*semi_axes(ellipse)),
        np.degrees(np.arctan2(ellipse[:, 6], ellipse[:, 5])) / 2,
        np.where(oval, ellipses.rms, circle_rms),
        circle[:, RADIUS],
        circle_rms,
        np.where(oval, ellipses.coverage, circles.coverage),
        np.where(oval, ellipses.count, circles.count).astype(np.int64),
        oval | circular,
        np.full(len(chainage), thickness),
        ellipse,
        circle,
    )


def usual_spacing(bore: Bore) -> float:
    """A round figure: 1 for a bore in metres, less in a stub, more in a sparse scan."""
    decade = 10.0 ** round(math.log10(bore.radius / 2.75))
    if 0.1 <= decade <= 10:  # any bore that could be in metres
        decade = 1.0
    steps = decade * np.outer(10.0 ** np.arange(-3, 4), [1, 2, 5]).ravel()
    least = bore.length * max(100 / len(bore.local), 1 / 2000)
    preferred = steps[steps <= max(min(decade, bore.length / 3.9), steps[0])][-1]
    return float(f"{max(preferred, steps[min(int(np.searchsorted(steps, least)), 20)]):.3g}")
