"""The one RANSAC loop: draw samples, solve, score, keep the best, refit, and judge the result."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Floats, Indices
from eigenscope.consensus.clumps import beyond_clump
from eigenscope.consensus.draws import draw_samples, draws_needed
from eigenscope.consensus.evidence import noise_threshold, weigh
from eigenscope.consensus.fit import Fit, Search, Trace
from eigenscope.consensus.inliers import classify, gather_inliers, select
from eigenscope.consensus.pool import PROBE_SIZE, Pool, make_pool, usable_rows
from eigenscope.consensus.scoring import count_and_gain, squared_limit
from eigenscope.consensus.shape import M, Shape
from eigenscope.errors import NoModelError
from eigenscope.text import tr

FEWEST_TO_JUDGE = 15
_FIRST_BATCH, _LARGEST_BATCH = 16, 1024


@dataclass(frozen=True, eq=False)
class _Candidate:
    model: Floats
    score: float
    band: float
    count: float


def find_model(
    shape: Shape[M],
    rows: Floats,
    search: Search,
    among: Indices | None = None,
    room: float | None = None,
) -> Fit[M]:
    """The best model in `rows` (n, d; see `as_rows`), or in the complete rows `among` them.

    A model that is no better than chance is returned too, with the reason: call `accepted` on the
    fit to raise instead. `NoModelError` comes from here only if no sample gives a model at all.
    `room` is the width over which chance spreads points, if it is not that of their box.
    """
    return _find(shape, rows, search, among, room)


def _find(
    shape: Shape[M],
    rows: Floats,
    search: Search,
    among: Indices | None,
    room: float | None,
    apart: Indices | None = None,
) -> Fit[M]:
    """`apart` holds the rows to search once a clump has been set aside."""
    index = usable_rows(rows, shape.sample_size) if among is None else among
    automatic = search.threshold is None
    pool = make_pool(shape, rows, index if apart is None else apart, search.seed, automatic)
    frame = pool.frame
    if room is not None:
        pool = replace(pool, rooms=np.full(2, room / frame.scale))
    threshold = None if search.threshold is None else search.threshold / frame.scale

    if search.textbook:
        if threshold is None:
            scout = Search(seed=search.seed)
            threshold = _polish(shape, _draw_best(shape, pool, None, scout)[0], pool, True, 10)[1]
        everything = replace(pool, index=index, columns=frame.columns(rows, index))
        best, drawn, trace = _draw_best(shape, everything, threshold, search)
        model, searched = best.model, everything
    else:
        best, drawn, trace = _draw_best(shape, pool, threshold, search)
        model, threshold = _polish(shape, best, pool, automatic, 10 if search.refit else 0)
        searched = pool
        if automatic and apart is None:
            rest = beyond_clump(shape, model, pool, threshold)
            if FEWEST_TO_JUDGE <= len(rest) < pool.size:
                return _find(shape, rows, search, among, room, rest)

    if search.refit and (search.textbook or pool.size < len(index)):
        support = gather_inliers(shape, model, rows, index, frame, threshold)
        model = _refit(shape, model, support, search.textbook)
    inliers, count, rms = classify(shape, model, rows, index, frame, threshold)

    reason = _objection(shape, model, pool, threshold)
    refused = bool(reason) and automatic and pool.variety >= FEWEST_TO_JUDGE
    if count < search.min_inliers:
        reason = tr(
            "The best model has {count} inliers, and {needed} are required.",
            count=count,
            needed=search.min_inliers,
        )
        refused = True
    return Fit(
        shape.describe(model, frame),
        inliers,
        search.threshold or float(threshold * frame.scale),
        drawn,
        rms * frame.scale,
        len(rows) - len(index) if among is None else 0,
        reason,
        refused,
        _trace(shape, trace, searched, threshold, len(index), search.textbook)
        if search.trace
        else None,
    )


def _draw_best(
    shape: Shape[Any], pool: Pool, threshold: float | None, search: Search
) -> tuple[_Candidate, int, list[tuple[Indices, Floats, Floats]]]:
    """The loop. Returns the winner, the number of draws and, if asked for, each batch's record."""
    best: _Candidate | None = None
    record = []
    best_drawn = -math.inf
    # A wide band holds many points. Do not stop on it before a tight model had its chance.
    fewest = draws_needed(0.35, shape.sample_size, 0.999) if threshold is None else _FIRST_BATCH
    most = float(search.iterations)
    if search.confidence < 1:  # by then every possible sample has very probably been drawn
        most = min(most, 10 * math.comb(pool.size, shape.sample_size))
    drawn, needed = 0, most
    while drawn < needed:
        tasks.progress(tr("Drawing samples"), drawn / needed)
        stop = int(min(needed, drawn + min(max(3 * drawn, fewest), _LARGEST_BATCH)))
        positions = pool.columns[: shape.coordinates]
        samples = draw_samples(positions, shape.sample_size, search.seed, drawn, stop, search.local)
        models = shape.solve(pool.columns, samples)
        scores, bands, counts = _score(shape, models, pool, threshold, search.textbook)
        drawn = stop
        if search.trace:
            record.append((samples, models, scores))
        top = scores.argmax()
        if scores[top] == -math.inf and best is None and not np.isnan(models[:, 0]).all():
            top = np.isnan(models[:, 0]).argmin()  # a bare sample: nothing else to score
        elif scores[top] <= best_drawn:
            continue
        best_drawn = scores[top]
        leader = _Candidate(models[top], scores[top], bands[top], counts[top])
        if search.refit and not search.textbook:
            leader = _optimise(shape, leader, pool, threshold)
        if best is None or leader.score > best.score:
            best = leader
            if threshold is not None or best.score > 0:
                share = best.count / pool.size
                needed = min(most, draws_needed(share, shape.sample_size, search.confidence))
    if best is None:
        raise degenerate()
    return best, drawn, record


def degenerate() -> NoModelError:
    return NoModelError(tr("The points are degenerate: no sample of them defines a model."))


def _score(
    shape: Shape[Any], models: Floats, pool: Pool, threshold: float | None, textbook: bool
) -> Floats:
    """Rows (3, k): score, band and inlier count. Rejected and abandoned models score −∞.

    Outside the textbook, models race: the best quarter goes on to four times as many points.
    """
    table = np.full((3, len(models)), -math.inf)
    racing = np.flatnonzero(~np.isnan(models[:, 0]))
    size = PROBE_SIZE
    while len(racing):
        if textbook or len(racing) <= 4 or 2 * size > pool.size:
            size = pool.size
        if threshold is None:
            scores, bands, counts = weigh(shape, models[racing], pool, size)
        else:
            counts, gains = count_and_gain(shape, models[racing], pool.columns, size, threshold)
            scores, bands = counts if textbook else gains, threshold
        if size == pool.size:
            table[0, racing], table[1, racing], table[2, racing] = scores, bands, counts
            break
        racing = racing[np.argsort(-scores, kind="stable")[: max(4, len(racing) // 4)]]
        size *= 4
    return table


def _optimise(
    shape: Shape[Any], leader: _Candidate, pool: Pool, threshold: float | None
) -> _Candidate:
    """Local optimisation: refit on the inliers, and keep the result if it scores better."""
    model = _polish(shape, leader, pool, False, 2)[0]
    score, band, count = _score(shape, model[None], pool, threshold, False)[:, 0]
    return _Candidate(model, score, band, count) if score > leader.score else leader


def _polish(
    shape: Shape[Any], start: _Candidate, pool: Pool, automatic: bool, rounds: int
) -> tuple[Floats, float]:
    """Refit and reselect until the inliers settle; if `automatic`, the threshold follows."""
    model, threshold = start.model, float(start.band)
    squares = shape.squares(model, pool.columns)
    for _ in range(rounds):
        before = squares <= squared_limit(threshold)
        model = _refit(shape, model, select(pool.columns, squares, threshold))
        squares = shape.squares(model, pool.columns)
        if automatic:
            threshold = max(noise_threshold(shape, squares, threshold), pool.least_threshold)
        if np.count_nonzero(before != (squares <= squared_limit(threshold))) <= pool.size // 2000:
            break
    return model, threshold


def _refit(shape: Shape[Any], model: Floats, inliers: Floats, textbook: bool = False) -> Floats:
    if inliers.shape[1] <= shape.sample_size:
        return model
    refitted = (shape.textbook_refit if textbook else shape.refit)(model, inliers)
    return refitted if np.isfinite(refitted).all() else model


def _objection(shape: Shape[Any], model: Floats, pool: Pool, threshold: float) -> str:
    """Why the model is not to be trusted, or ""."""
    if pool.variety < FEWEST_TO_JUDGE:
        return tr(
            "{count} distinct points are too few to tell a model from chance.", count=pool.variety
        )
    inliers = select(pool.columns, shape.squares(model, pool.columns), threshold)
    too_few = inliers.shape[1] < 2 * shape.sample_size
    if too_few or weigh(shape, model[None], pool, pool.size)[0, 0] <= 0:
        return tr("The best consensus is no better than chance would give in scattered points.")
    return shape.objection(model, inliers, threshold)


def _trace(
    shape: Shape[M],
    record: list[tuple[Indices, Floats, Floats]],
    pool: Pool,
    threshold: float,
    total: int,
    textbook: bool,
) -> Trace[M]:
    samples, models, scores = (np.concatenate(part) for part in zip(*record, strict=True))
    if textbook:
        counts = np.maximum(scores, 0)
    else:
        counts = count_and_gain(shape, models, pool.columns, pool.size, threshold)[0]
    improved = scores > np.maximum.accumulate(np.append(-math.inf, scores[:-1]))
    leaders = np.maximum.accumulate(np.where(improved, np.arange(len(scores)), -1))
    counts = np.rint(counts * total / pool.size).astype(np.int64)
    return Trace(pool.index[samples], counts, leaders, models, shape, pool.frame)
