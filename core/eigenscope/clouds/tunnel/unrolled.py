"""The lining unrolled into a map."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Indices, Mask
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.floor import Floor
from eigenscope.clouds.tunnel.rings import ring_radius
from eigenscope.clouds.tunnel.walls import on_walls
from eigenscope.runtime import tasks

LINING_BAND = 0.12  # radii either side of the ellipse; what lies beyond is not lining
_FIXTURE_DEPTH = 0.05  # radii
_POINTS_PER_CELL, _MOST_CELLS = 8, 400_000


@dataclass(frozen=True, eq=False)
class Unrolled:
    """Rows run along the chainage. Columns run clockwise from −180° to 180°, the crown at 0°."""

    distances: Floats  # the lining's median distance from the centreline; NaN where there is none
    relief: Floats  # less the tunnel's own shape thereabouts; NaN near floors and fixtures too
    cells: Indices  # for each point of the bore's sample, its place in the flattened map
    offsets: Floats  # and its own relief
    chainage: Floats  # of each row's middle
    angle: Floats  # of each column's, in degrees


def crown_angle(local: Floats) -> Floats:
    """Degrees clockwise from the crown, of rows that start (right, up)."""
    return np.degrees(np.arctan2(local[..., 0], local[..., 1]))


def place_on_wall(bore: Bore, chainage: Floats, angle: Floats, distance: Floats) -> Floats:
    turn = np.radians(angle)
    return bore.line.place(chainage, distance * np.sin(turn), distance * np.cos(turn))


def unroll(bore: Bore, floor: Floor | None) -> Unrolled:
    from scipy.ndimage import median_filter, uniform_filter1d

    girth = 2 * math.pi * bore.radius
    cells = min(len(bore.local) / _POINTS_PER_CELL, _MOST_CELLS)
    columns = int(np.clip(math.sqrt(cells * girth / bore.length), 24, 180))
    rows = max(round(bore.length * columns / girth), 3)
    chainage = (np.arange(rows) + 0.5) * bore.length / rows
    angle = (np.arange(columns) + 0.5) * 360 / columns - 180
    # The running median of the rings is the shape that the tunnel would have with no bulge.
    steady = median_filter(bore.rings, (9, 1), mode="mirror")
    nearest = np.interp(chainage, bore.stations, np.arange(len(steady))).round().astype(int)
    expected = ring_radius(steady[nearest, None], np.radians(90 - angle))

    row = (bore.local[:, 2] * (rows / bore.length)).astype(np.int64).clip(0, rows - 1)
    column = ((crown_angle(bore.local) + 180) * (columns / 360)).astype(np.int64) % columns
    cell = row * columns + column
    tasks.checkpoint()
    # Ovality changes within a cell, so each point is compared with the ring at its own angle.
    right, up = bore.local[:, 0], bore.local[:, 1]
    shapes = steady[nearest].take(row, axis=0)
    relief = (np.hypot(right, up) - ring_radius(shapes, np.arctan2(up, right))) / bore.radius

    def lasting(chosen: Mask) -> Mask:
        """The cells where, over about six radii, much of what was scanned is `chosen`."""
        excess = np.bincount(cell, chosen - 0.35, rows * columns).reshape(rows, columns)
        return uniform_filter1d(excess, columns, axis=0) > 1e-9

    # Floors, pipes and trays stand off the wall for a long way at one angle.
    standing = relief < -_FIXTURE_DEPTH
    fixed = lasting(standing)
    lining = (np.abs(relief) < LINING_BAND) & ~(standing & fixed.ravel()[cell])
    lining &= ~on_walls(bore.local, bore.walls)
    if floor is not None:
        lining &= ~floor.holds(bore.local)
    medians = _medians(cell[lining], relief[lining], rows * columns).reshape(rows, columns)
    hidden = _widened(fixed)
    medians[hidden & (medians < -_FIXTURE_DEPTH / 2)] = np.nan
    distances = expected + medians * bore.radius
    medians[hidden | _widened(lasting(relief > _FIXTURE_DEPTH))] = np.nan  # ground under a pipe
    if bore.length > 6 * bore.radius:  # what runs the whole way is the design, not a defect
        design = np.ma.median(np.ma.masked_invalid(medians), axis=0).filled(0)
        medians, relief = medians - design, relief - design[column]
        # Where the design leaves the ellipse steeply, a cell's median depends on where points fell.
        scatter = np.ma.median(np.ma.masked_invalid(np.abs(medians)), axis=0).filled(0)
        steep = np.abs(np.roll(design, 1) - np.roll(design, -1)) / 2
        medians[np.abs(medians) < np.where(steep > 0.002, steep + 6 * scatter, 0)] = 0
    return Unrolled(distances, medians * bore.radius, cell, relief * bore.radius, chainage, angle)


def _widened(cells: Mask) -> Mask:
    """By a few degrees either way round the ring."""
    reach = 1 + cells.shape[1] // 80
    return np.any([np.roll(cells, shift, axis=1) for shift in range(-reach, reach + 1)], axis=0)


def _medians(cells: Array, values: Floats, count: int) -> Floats:
    """Per cell, of `values` within ±½. One sort orders the cells and the values within each.

    Far from 0, a median is NaN unless most of the cell agrees: a stray or two make no dent.
    """
    keys = np.append(np.sort(cells + values), np.nan)
    sizes = np.bincount(cells, minlength=count)
    starts = sizes.cumsum() - sizes
    medians = (keys[starts + (sizes - 1) // 2] + keys[starts + sizes // 2]) / 2 - np.arange(count)
    close = np.abs(values - medians[cells]) < np.abs(medians[cells]) / 4
    backed = np.bincount(cells[close], minlength=count) >= np.maximum(3, sizes / 2)
    noise = np.median(np.abs(values[:: 1 + len(values) // 10_000])) if len(values) else 0.0
    quiet = np.abs(medians) < max(0.01, 5 * noise)
    return np.where((sizes > 0) & (backed | quiet), medians, np.nan)
