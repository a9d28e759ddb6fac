"""From a guess at a shape to the connected surface that lies on it, and whether that is real.

The band is three deviations of the residuals, but no wider than the local noise, or a gentle warp,
accounts for. The shape is adequate if the surface ends within that band. One that it only touches
or cuts through goes on beside the band, and so does clutter.
"""

import math
from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.clouds.shapes.graph import ScanGraph
from eigenscope.clouds.shapes.normal_aware import AGREEMENT, KINDS
from eigenscope.consensus.regression.least_squares import moments
from eigenscope.consensus.sequential import FRINGE
from eigenscope.runtime.kernels import kernel
from eigenscope.text import tr

WARP = 0.006  # of its width: a slope of about 1°, more than builders leave and less than a roof has
THICKEST = 0.08  # RMS over width, beyond which the points are a lump and no surface
_FLANK = 0.2  # points beside the band for each in it. Noise gives 0.003, a tangent 0.41 and fog 1.
_EXACT = 1e-7  # of the scan's size: the least band, as residuals are compared in single precision
_REFITS, _REFITTED = 12, 1000  # the most rounds, and the points that each uses


@dataclass(frozen=True, eq=False)
class Region:
    """Lengths are in the graph's frame."""

    kind: str
    model: Floats  # the estimator's vector
    members: Indices
    residuals: Floats
    band: float
    width: float
    relief: float  # residuals up to this are defects of this surface, and not another one
    reason: str  # why it is no such shape

    @property
    def rms(self) -> float:
        return float(np.sqrt(np.mean(self.residuals**2)))

    def saving(self, spacing: float) -> float:
        """How much shorter it makes the description of its points, in nats."""
        count = len(self.members)
        each = math.log(1 + spacing / max(self.rms, _EXACT))
        return count * each - len(self.model) * math.log(count)


def grow(
    graph: ScanGraph,
    kind: str,
    model: Floats,
    starts: Indices,
    band: float,
    held: Floats,
    fixed: bool = False,
    warp: float = WARP,
) -> Region | None:
    """Flood from `starts` and refit, until the surface stops growing. A `fixed` band is kept.

    `held` is each point's distance to the shape that has it already, which a nearer one takes over.
    """
    estimator, least, count = KINDS[kind], _EXACT, 0
    for _ in range(_REFITS):
        members, residuals = flood(graph, kind, model, starts, band, held)
        if len(members) < 3 * estimator.sample_size + 6:
            return None
        starts = members[:: 1 + len(members) // _REFITTED]
        some = graph.rows[starts].T.copy()
        width = math.sqrt(12 * abs(np.linalg.eigvalsh(moments(some[:3])[1])[1]) / len(starts))
        noise = 3 * _median(graph.noise[starts])
        model, before = estimator.refitted(model, some), band
        if not fixed:
            asked = 4.45 * math.sqrt(_median(estimator.estimator.squares(model, some)))  # 3σ
            if asked < graph.rough / 30 and least == _EXACT:
                least = max(least, _rounding(graph, kind, model, members, asked, width))
            band = max(min(asked, max(1.5 * noise, warp * width)), least)
        if abs(len(members) - count) <= 0.03 * count and abs(band - before) < 0.05 * band:
            break
        count = len(members)
    if len(members) > len(starts):
        model = estimator.refitted(model, graph.rows[members].T.copy())
    members, residuals = flood(graph, kind, model, starts, band, held)
    if len(members) <= estimator.sample_size:
        return None
    judged = max(band, noise) if fixed else band  # a given band may be narrower than the noise
    reason = estimator.degeneracy(model, some, band)
    # A façade ends within its relief, and the reveals of its windows are other surfaces.
    ends = (
        (max(judged, warp * width), AGREEMENT) if kind == "plane" and warp > WARP else (judged, 0.0)
    )
    if max(residuals.std(), least / 3) > THICKEST * width or _goes_on(
        graph, kind, model, starts, *ends
    ):
        reason = reason or clutter()
    return Region(
        kind, model, members, residuals, band, width, max(FRINGE * judged, WARP * width), reason
    )


def _median(values: Array) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def clutter() -> str:
    return tr("The points form clutter or other shapes, not the kind that was asked for.")


def _goes_on(
    graph: ScanGraph, kind: str, model: Floats, starts: Indices, band: float, agreement: float
) -> bool:
    free = np.full(len(graph.rows), np.inf)
    members, residuals = flood(graph, kind, model, starts, 2 * band, free, agreement=agreement)
    if kind == "cylinder":  # a stem or a pipe may taper or bend beyond the length that is straight
        own, along = (graph.rows[rows, :3] @ model[3:6] for rows in (starts, members))
        low, high = np.quantile(own, [0.1, 0.9])
        residuals = residuals[(along >= low) & (along <= high)]
    within = np.count_nonzero(abs(residuals) <= band)
    return bool(len(residuals) - within > _FLANK * within)


def _rounding(
    graph: ScanGraph, kind: str, model: Floats, members: Indices, band: float, width: float
) -> float:
    """A band that spans the next level, where rounded values lie on perfect, parallel levels."""
    band, others = (
        max(band, _EXACT),
        np.sqrt(KINDS[kind].estimator.squares(model, graph.rows.T.copy())),
    )
    others = np.sort(others[(others > 30 * band) & (others < width / 2)])
    piles = np.searchsorted(others, others + 2 * band) - np.arange(len(others))
    levels = others[piles > max(len(members) / 20, 10)]
    return 1.5 * float(levels[0]) if len(levels) else 0.0


def flood(
    graph: ScanGraph,
    kind: str,
    model: Floats,
    starts: Indices,
    band: float,
    held: Floats,
    *,
    agreement: float = AGREEMENT,
    step: float = math.inf,
    most: int | None = None,
) -> tuple[Indices, Floats]:
    """The points within `band` that are linked to `starts`, nearest first, and their residuals.

    No link is followed over which the residual jumps by `step`."""
    count, shape = len(graph.rows), np.zeros(8)  # a point, an axis, the radius, and 1 if round
    if kind == "plane":
        shape[:3], shape[6] = model[:3], -model[3]
    else:
        shape[: len(model) - 1], shape[6:] = model[:-1], (model[-1], 1)
    queue, residuals = np.empty(count, np.int64), np.empty(count)
    limits = float(band), agreement, step, most or count
    found = _flood(
        graph.rows,
        graph.links,
        shape,
        starts,
        held,
        limits,
        np.zeros(count, bool),
        queue,
        residuals,
    )
    return queue[:found], residuals[:found]


@kernel
def _flood(
    rows: Floats,
    links: tuple[Indices, Array],
    shape: Floats,
    starts: Indices,
    held: Floats,
    limits: tuple[float, float, float, int],
    seen: Array,
    queue: Indices,
    residuals: Floats,
) -> int:
    (offsets, neighbours), (band, agreement, step, most) = links, limits
    found, at = 0, -1
    while at < found < most:
        first, last = (0, len(starts)) if at < 0 else (offsets[queue[at]], offsets[queue[at] + 1])
        for link in range(first, last):
            i = starts[link] if at < 0 else neighbours[link]
            if seen[i]:
                continue
            x, y, z = shape[0], shape[1], shape[2]  # the shape's normal at the point
            reach, square = x * rows[i, 0] + y * rows[i, 1] + z * rows[i, 2], 1.0
            if shape[7]:
                x, y, z = rows[i, 0] - x, rows[i, 1] - y, rows[i, 2] - z
                along = x * shape[3] + y * shape[4] + z * shape[5]
                x, y, z = x - along * shape[3], y - along * shape[4], z - along * shape[5]
                square = x * x + y * y + z * z
                reach = math.sqrt(square)
            residual = reach - shape[6]
            if at >= 0 and abs(residual - residuals[at]) > step:
                continue
            seen[i] = True
            cosine = x * rows[i, 3] + y * rows[i, 4] + z * rows[i, 5]
            agrees = cosine * cosine >= agreement * rows[i, 6] * square
            if agrees and abs(residual) <= band and abs(residual) < held[i]:
                queue[found], residuals[found] = i, residual
                found += 1
        at += 1
    return found
