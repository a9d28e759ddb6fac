"""The whole lining, cut along its invert and laid flat."""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices, Mask
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.course import Step, find_steps
from eigenscope.clouds.tunnel.profile import FINEST
from eigenscope.clouds.tunnel.robust import fit_rows, quantiles, spread
from eigenscope.runtime import tasks
from eigenscope.runtime.threads import map_chunks

_POINTS_PER_CELL, _MOST_CELLS, _MOST_COLUMNS = 8, 400_000, 180
_COARSER = (2, 4)  # cells that are merged each way, where the scan is sparse
_BACKING = 3  # points that must agree before a cell may lie off the profile
_FITTING_CELL = 0.025  # of the size: finer than a cable tray, coarser than its sag


@dataclass(frozen=True, eq=False)
class Unrolled:
    """Rows run along the chainage, and columns clockwise round the typical profile."""

    chainage: Floats  # of each row's middle
    around: Floats  # of each column's, as a distance round the profile
    offsets: Floats  # the lining's median, outwards from the profile; NaN where it was not measured
    relief: Floats  # the same, less the rings' displacement and the ovality thereabouts
    steps: tuple[Step, ...]
    # For each point of the bore's sample:
    cells: Indices  # its place in the flattened map
    reliefs: Floats
    lining: Mask  # whether it agrees with its cell

    @property
    def measured(self) -> float:
        """The share of the lining's area."""
        return float(np.isfinite(self.offsets).mean())


def unroll(bore: Bore) -> Unrolled:
    tasks.checkpoint()
    outline, band, coarsest = bore.outline, bore.profile.band, _COARSER[-1]
    wanted = min(len(bore.local) / _POINTS_PER_CELL, _MOST_CELLS)
    columns = int(np.clip(math.sqrt(wanted * outline.girth / bore.length), 24, _MOST_COLUMNS))
    columns -= columns % coarsest
    rows = max(round(bore.length * columns / outline.girth / coarsest), 1) * coarsest
    row, column = bore.rows(bore.local[:, 2], rows), outline.sectors(bore.around, columns)
    cells, sizes = row * columns + column, np.abs(bore.offsets)

    usable = ~_fittings(bore)
    # Where the lining is in its place, whatever stands before or behind it is something else.
    close = sizes < bore.profile.reach
    found, total = (np.bincount(cells, each, rows * columns) for each in (usable & close, usable))
    usual = np.repeat(np.bincount(row, minlength=rows) / columns, columns)
    present = found > 0.3 * np.minimum(total, np.maximum(usual, _POINTS_PER_CELL))
    usable &= close | ~present[cells]
    steps, displaced = find_steps(bore)
    reliefs = bore.offsets - displaced
    relief = _medians(row[usable], column[usable], reliefs[usable], (rows, columns), band)
    lining = usable & agrees(reliefs, relief.ravel()[cells], band)
    offsets = relief.copy()
    if steps:
        counts = np.bincount(cells, minlength=relief.size).clip(1)
        offsets += (np.bincount(cells, displaced, relief.size) / counts).reshape(relief.shape)
    if bore.arch:
        squash = _squash(bore, relief)
        relief, reliefs = relief - squash, reliefs - squash.ravel()[cells]
    return Unrolled(
        bore.middles(rows), outline.middles(columns), offsets, relief, steps, cells, reliefs, lining
    )


def agrees(offsets: Array, levels: Array, band: float) -> Mask:
    """A deep defect has steep sides, so its points scatter more about their cell's level."""
    return np.abs(offsets - levels) < band + np.abs(levels) / 8


def points_on_map(bore: Bore, unrolled: Unrolled) -> tuple[Array, Floats32]:
    """For every point of the cloud: its cell, and its offset from that; NaN if it is not lining."""
    rows, columns = unrolled.offsets.shape
    cells, proud = np.empty(len(bore.located), np.int32), np.empty(len(bore.located), np.float32)

    def place(start: int, stop: int) -> None:
        local = bore.located[start:stop]
        offsets, around = bore.outline.measure(local)
        row = bore.rows(np.nan_to_num(local[:, 2]) + np.float64(bore.start), rows)
        cells[start:stop] = row * columns + bore.outline.sectors(np.nan_to_num(around), columns)
        levels = unrolled.offsets.ravel()[cells[start:stop]]
        lining = agrees(offsets, levels, 2 * bore.profile.band)
        proud[start:stop] = np.where(lining, offsets - levels, np.nan)

    map_chunks(place, len(cells), 1 << 17)
    return cells, proud


def arch_terms(bore: Bore, around: Floats) -> Floats:
    """What a shift right and up, a larger radius and the two ovalities add to the offsets.

    Rows off the arch are NaN.
    """
    assert bore.arch is not None
    angles = np.arctan2(*(bore.outline.at(around) - bore.arch.center).T)
    waves = np.sin(angles), np.cos(angles), angles**0, np.cos(2 * angles), np.sin(2 * angles)
    return np.where(bore.arch.follows[bore.profile.vertex(around)], waves, np.nan).T


def _fittings(bore: Bore) -> Mask:
    """Pipes, cables and trays: what keeps one place off the lining for most of the length."""
    from scipy.ndimage import binary_dilation

    off = np.flatnonzero(np.abs(bore.offsets) > bore.profile.band)
    fitted = np.zeros(len(bore.local), bool)
    if not len(off):
        return fitted
    places = (bore.local[off, :2] // (_FITTING_CELL * bore.size)).astype(np.int64)
    places -= places.min(axis=0)
    shape = tuple(places.max(axis=0) + 1)
    place = np.ravel_multi_index(tuple(places.T), shape)
    count = int(np.clip(bore.length / bore.size, 4, 32))
    stretch = bore.rows(bore.local[off, 2], count)
    scanned = np.diff(
        np.searchsorted(bore.local[:, 2], np.linspace(bore.start, bore.stop, count + 1))
    )
    tallies = np.bincount(place * count + stretch, minlength=math.prod(shape) * count)
    # Taken means a twentieth of what lining would put there; strays put a thousandth.
    taken = tallies.reshape(-1, count) > scanned * _FITTING_CELL / (2 * np.pi) / 20
    lasting = taken.sum(axis=1) > np.count_nonzero(scanned) / 2
    fitted[off] = binary_dilation(lasting.reshape(shape), np.ones((3, 3))).ravel()[place]
    return fitted


def _medians(
    row: Array, column: Array, values: Floats, shape: tuple[int, int], band: float
) -> Floats:
    """Per cell. An empty one takes a coarser cell's, if the scan is sparse there and not shaded."""
    from scipy.ndimage import maximum_filter

    found, per_row = np.full(shape, np.nan), np.bincount(row, minlength=shape[0])
    for merged in 1, *_COARSER:
        tasks.checkpoint()
        rows, columns = shape[0] // merged, shape[1] // merged
        cells, own = row // merged * columns + column // merged, values
        if merged > 1:
            sizes_near = np.bincount(cells, minlength=rows * columns)
            wanting = np.isnan(found).reshape(rows, merged, columns, merged).any(axis=(1, 3))
            cells, own = cells[keep := wanting.ravel()[cells]], values[keep]
        medians, sizes = quantiles(cells, own, rows * columns)
        # Even rough rock is smooth within one cell.
        scatter = min(band, band / 8 + 4 * spread(own[::7] - medians[cells[::7]]))
        backing = np.bincount(cells, agrees(own, medians[cells], scatter), rows * columns)
        # A surface is a fifth as dense as the lining thereabouts; strays in a shadow are not.
        usual = np.repeat(per_row.reshape(rows, merged).sum(axis=1) / columns, columns)
        sound = backing >= np.maximum(np.maximum(sizes / 2, usual / 5), _BACKING)
        if merged == 1:
            sound |= np.abs(medians) < band
        else:  # beside cells as full as this, none is empty by chance
            fullest = maximum_filter(sizes_near.reshape(rows, columns), 3, mode=("nearest", "wrap"))
            sound &= fullest.ravel() < (_POINTS_PER_CELL - 1) * merged**2
        level = np.where(sound, medians, np.nan).reshape(rows, columns)
        found = np.where(np.isnan(found), level.repeat(merged, 0).repeat(merged, 1), found)
    found[per_row == 0] = np.nan
    return found


def _squash(bore: Bore, relief: Floats) -> Floats:
    """The arch's running change of radius and ovality, which sections report and is no bulge."""
    from scipy.ndimage import median_filter

    terms = arch_terms(bore, bore.outline.middles(relief.shape[1]))
    on = np.isfinite(terms[:, 0])
    stride = max(round(len(relief) * bore.size / bore.length / 4), 1)  # four rows to a size
    fits = fit_rows(relief[::stride, on], terms[on], FINEST * bore.size)
    known = np.flatnonzero(fits.variances.max(axis=1) < 1)
    if not len(known):
        return np.zeros_like(relief)
    steady = median_filter(fits.values[known], (17, 1), mode="mirror")
    rows = [np.interp(np.arange(len(relief)), known * stride, each) for each in steady.T]
    return np.transpose(rows) @ np.nan_to_num(terms).T
