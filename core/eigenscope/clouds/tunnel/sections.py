"""Sections cut square to the centreline: their outlines, and an ellipse where there is an arch."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from eigenscope.arrays import Array, Floats, Mask
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.design import Breaks
from eigenscope.clouds.tunnel.profile import FINEST
from eigenscope.clouds.tunnel.robust import fit_rows, spread_rows
from eigenscope.clouds.tunnel.unrolled import Unrolled, arch_terms
from eigenscope.errors import InputError
from eigenscope.text import tr

MOST_SECTIONS = 20_000
_FEWEST_POINTS, _LEAST_COVERAGE = 24, 0.3
_OVAL_COVERAGE = 0.45  # on a shorter arc, ovality cannot be told from a shift of the centre
_LOOSEST = 0.003  # standard error, in radii, of a figure that is still reported
_MOST_POINTS = 3000  # of a section; more would not change a tenth of a millimetre
_HALF_ARCH = 4  # times as many tell the ovality of an arch on walls as well
_CIRCLE = 3  # the terms of `arch_terms` that a circle has


@dataclass(frozen=True, eq=False)
class Sections:
    """One entry per section; indexing picks some or one. What the data cannot give is NaN."""

    chainage: Floats
    center: Floats  # (m, 3) in world coordinates
    width: Floats
    height: Floats
    area: Floats  # where the lining is hidden, it is taken to be typical
    overbreak: Floats  # the areas outside and inside the reference profile, where measured
    underbreak: Floats
    radius: Floats  # the mean of the ellipse's semi-axes; the circle's where there is no ellipse
    ovality: Floats  # Dmax − Dmin
    tilt: Floats  # of the longest diameter, in degrees anticlockwise from level
    rms: Floats  # of the lining about the ellipse, the circle, or else the typical profile
    circle_radius: Floats
    circle_rms: Floats
    coverage: Floats  # share of the circumference that has lining points
    count: Array  # lining points used
    valid: Mask  # False where there is too little data for any figure
    thickness: Floats
    offsets: Floats  # (m, k) outwards from the typical profile, in equal sectors
    ellipse: Floats  # (m, 5) right, up, radius and the two ovalities of `Arch`
    circle: Floats

    def __len__(self) -> int:
        return len(self.chainage)

    def __getitem__(self, index: Any) -> "Sections":
        return Sections(*(getattr(self, each.name)[index] for each in fields(self)))


def cut_sections(bore: Bore, unrolled: Unrolled, spacing: float, stride: int = 1) -> Sections:
    """One section in the middle of each `spacing`. It is that thick, but at most a size or so."""
    if bore.length / spacing > MOST_SECTIONS:
        message = tr("spacing must be at least {least:.3g} in a tunnel {length:.6g} long.")
        raise InputError(
            message.format(least=1.01 * bore.length / MOST_SECTIONS, length=bore.length)
        )
    outline, spacing = bore.outline, min(spacing, bore.length)
    first = round(bore.start / spacing)
    count = max(round(bore.stop / spacing) - first, 1)
    chainage = (first + np.arange(count) + 0.5) * spacing
    thickness = min(spacing, max(bore.size / 2, 500 * bore.length / len(bore.local)))
    starts, stops = np.searchsorted(bore.local[:, 2], chainage + np.outer([-0.5, 0.5], thickness))
    most = _MOST_POINTS * (_HALF_ARCH if bore.arch and not bore.arch.round else 1)
    section, rows = spread_rows(starts, stops, max(most // stride, 500))
    section, rows = section[unrolled.lining[rows]], rows[unrolled.lining[rows]]
    sizes = np.bincount(section, minlength=count)
    sectors = 12 * int(np.clip(len(rows) / count / 120, 2, 15))  # about ten points to each
    cells = section * sectors + outline.sectors(bore.around[rows], sectors)
    # Strays and fittings are gone, so a mean serves, and is steadier than a median.
    totals, tallies = (
        np.bincount(cells, each, count * sectors) for each in (bore.offsets[rows], None)
    )
    offsets = (totals / np.where(tallies > 0, tallies, np.nan)).reshape(count, sectors)
    around, known = outline.middles(sectors), np.isfinite(offsets)
    # A sparse section leaves sectors empty by chance, so coverage is counted in wider ones too.
    coarse = known.reshape(count, 12, -1).any(axis=2).mean(axis=1)
    coverage = np.where(sizes < 3 * sectors, coarse, known.mean(axis=1))
    valid = (sizes >= _FEWEST_POINTS) & (coverage >= _LEAST_COVERAGE)
    offsets[~valid] = np.nan

    def rms(expected: Floats) -> Floats:
        misses = bore.offsets[rows] - expected.ravel()[cells]
        used = np.isfinite(misses)
        squares = np.bincount(section[used], misses[used] ** 2, count)
        counts = np.bincount(section[used], minlength=count)
        return np.sqrt(squares / np.where(counts > 0, counts, np.nan))

    normals = outline.normals(around)
    shifts = np.where(valid[:, None], fit_rows(offsets, normals, FINEST * bore.size).values, np.nan)
    (ellipse, oval), (circle, circular) = _fit_arches(bore, offsets, coverage)
    best = np.where(np.isnan(ellipse), circle, ellipse)
    errors = np.array([rms(each) for each in (oval, circular, shifts @ normals.T)])
    width, height, area = np.where(valid, _dimensions(bore, offsets), np.nan)
    return Sections(
        chainage,
        bore.line.place(chainage, *np.where(np.isnan(best[:, :2]), shifts, best[:, :2]).T),
        width,
        height,
        area,
        overbreak=np.full(count, np.nan),
        underbreak=np.full(count, np.nan),
        radius=best[:, 2],
        ovality=4 * np.hypot(ellipse[:, 3], ellipse[:, 4]),
        tilt=np.degrees(np.arctan2(ellipse[:, 4], -ellipse[:, 3])) / 2,
        rms=errors[np.isfinite(errors).argmax(axis=0), np.arange(count)],
        circle_radius=circle[:, 2],
        circle_rms=errors[1],
        coverage=coverage,
        count=sizes,
        valid=valid,
        thickness=np.full(count, thickness),
        offsets=offsets,
        ellipse=ellipse,
        circle=circle,
    )


def with_breaks(sections: Sections, bore: Bore, breaks: Breaks) -> Sections:
    """Each section takes the mean of the map's rows within it, so areas and volumes agree."""
    edges = np.linspace(bore.start, bore.stop, len(breaks.over) + 1)
    ends = (sections.chainage + np.outer([-0.5, 0.5], sections.thickness)).clip(edges[0], edges[-1])

    def mean(areas: Floats) -> Floats:
        before, after = np.interp(ends, edges, np.append(0, areas.cumsum()) * (edges[1] - edges[0]))
        return (after - before) / np.where(sections.valid, ends[1] - ends[0], np.nan)

    return replace(sections, overbreak=mean(breaks.over), underbreak=mean(breaks.under))


def _dimensions(bore: Bore, offsets: Floats) -> tuple[Floats, Floats, Floats]:
    """Width, height and area. They are the typical profile's, changed by what the sectors show."""
    outline, moves = bore.outline, np.nan_to_num(offsets)
    around = outline.middles(offsets.shape[1])
    typical, built = outline.at(around), outline.at(around, moves)

    def area(rings: Floats) -> Floats:
        after = np.roll(rings, -1, axis=-2)
        return (after[..., 0] * rings[..., 1] - rings[..., 0] * after[..., 1]).sum(axis=-1) / 2

    wider, higher = (np.ptp(built, axis=1) - np.ptp(typical, axis=0)).T
    return bore.width + wider, bore.height + higher, bore.area + area(built) - area(typical)


def _fit_arches(bore: Bore, offsets: Floats, coverage: Floats) -> list[tuple[Floats, Floats]]:
    """Each section's ellipse and circle, with the offsets that these would have.

    Both are small changes to the typical arch, so the fits are linear.
    """
    count, arch = len(offsets), bore.arch
    if arch is None:
        return [(np.full((count, 5), np.nan), np.full(offsets.shape, np.nan))] * 2
    around = bore.outline.middles(offsets.shape[1])
    terms, spokes = arch_terms(bore, around), bore.outline.at(around) - arch.center
    on, found = np.isfinite(terms[:, 0]), []
    for oval, used, least in (arch.oval, 5, _OVAL_COVERAGE), (np.zeros(2), _CIRCLE, 0):
        proud = np.hypot(*spokes.T) - replace(arch, oval=oval).radii(np.arctan2(*spokes.T))
        fits = fit_rows((offsets + proud)[:, on], terms[on, :used], FINEST * bore.size)
        scatter = np.sqrt(np.nansum(fits.residuals**2, axis=1) / on.sum()) + FINEST * bore.size
        errors = scatter * np.sqrt(fits.variances[:, 2:].max(axis=1))
        sound = (errors < _LOOSEST * arch.radius) & (coverage >= least)
        changes = np.where(sound[:, None], np.pad(fits.values, ((0, 0), (0, 5 - used))), np.nan)
        found.append((changes + np.r_[arch.center, arch.radius, oval], changes @ terms.T - proud))
    return found


def usual_spacing(bore: Bore) -> float:
    """A round figure: 1 for a bore in metres, less in a stub, more in a sparse scan."""
    decade = 10.0 ** round(math.log10(bore.size / 2.75))
    if 0.1 <= decade <= 10:  # any bore that could be in metres
        decade = 1.0
    steps = decade * np.outer(10.0 ** np.arange(-3, 4), [1, 2, 5]).ravel()
    least = bore.length * max(100 / len(bore.local), 1 / 2000)
    preferred = steps[steps <= max(min(decade, bore.length / 3.9), steps[0])][-1]
    return float(f"{max(preferred, steps[min(int(np.searchsorted(steps, least)), 20)]):.3g}")
