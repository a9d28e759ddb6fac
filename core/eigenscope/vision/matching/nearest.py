"""The exact two nearest neighbours of many vectors, with no table of all distances.

All pairs are screened on 16-bit copies, by the score |b|² − 2a·b = |a − b|² − |a|². Clipping never
lengthens a distance and rounding adds at most √d, so a score gives a lower bound on the true
distance. Only candidates whose bound does not rule them out are measured, in float64.
"""

import math

import numpy as np

from eigenscope.arrays import Array, Floats, Indices
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope.runtime.simd import (
    INT_WIDTH,
    Vector,
    add_products,
    any_at_most,
    if_less,
    load,
    spread,
    store,
)
from eigenscope.runtime.threads import map_chunks
from eigenscope.text import tr

_GROUP = 4  # candidates scored together; only their least score is kept
_WORST = 2**31 - 1
_CHUNK_PRODUCTS = 2**25


def two_nearest(a: Floats, b: Floats) -> tuple[Indices, Floats]:
    """For each row of `a` (n, d), the two nearest rows of `b` (m, d) and their distances: (n, 2).

    The earlier row wins a tie. Where `b` has too few rows, they are −1 at infinite distance.

    >>> two_nearest(np.array([[0.0]]), np.array([[5.0], [-1.0], [2.0]]))
    (array([[1, 2]]), array([[1., 2.]]))
    """
    rows, squares = np.full((len(a), 2), -1), np.full((len(a), 2), np.inf)
    if not len(a) or not len(b):
        return rows, squares
    limit = min(16_000, math.isqrt(_WORST // (4 * a.shape[1])))  # so that no score overflows
    centre, reach = _bulk(b)

    def quantise(values: Floats, multiple: int) -> tuple[Array, Array]:
        count = -(-len(values) // multiple) * multiple
        whole = np.zeros((count, len(centre) + len(centre) % 2), np.int16)
        lengths = np.full(count, _WORST, np.int32)
        _quantise(values, centre, limit / reach, limit, whole, lengths)
        return whole, lengths

    candidates, lengths = quantise(b, _GROUP)
    packed = candidates.view(np.int32).ravel()

    def work(start: int, stop: int) -> None:
        whole, own = quantise(a[start:stop], INT_WIDTH)
        blocks = (-2 * whole).view(np.int32).reshape(len(whole) // INT_WIDTH, INT_WIDTH, -1)
        queries = blocks.transpose(0, 2, 1).reshape(len(blocks), -1).copy()
        scores = np.empty(len(lengths) // _GROUP * INT_WIDTH, np.int32)
        found = rows[start:stop], squares[start:stop]
        _search(a[start:stop], b, queries, own, packed, lengths, limit / reach, scores, *found)

    chunk = INT_WIDTH * min(1 + _CHUNK_PRODUCTS // (INT_WIDTH * b.size), 256)
    map_chunks(work, len(a), chunk, tr("Matching descriptors"))
    return rows, np.sqrt(squares)


def _bulk(rows: Floats) -> tuple[Floats, float]:
    """The centre and half-width of a cube that holds all but a few far rows."""
    some = rows[:: 1 + len(rows) // 64]
    centre = np.sort(some, axis=0)[len(some) // 2]
    reaches = np.sort(np.abs(some - centre).max(axis=1))
    return centre, max(1.5 * (reaches[len(some) * 9 // 10] or reaches[-1] or 1.0), 1e-300)


@simd_kernel
def _quantise(
    values: Floats, centre: Floats, scale: float, limit: int, whole: Array, lengths: Array
) -> None:
    for i in range(len(values)):
        length = 0.0
        for k in range(len(centre)):
            value = np.rint(min(max((values[i, k] - centre[k]) * scale, -limit), limit))
            whole[i, k] = np.int32(value)
            length += value * value
        lengths[i] = length


@kernel
def _score(queries: Array, candidates: Array, lengths: Array, scores: Array, bound: Array) -> None:
    """Each group's least score for a block of queries; `bound` gets the second least of those."""
    pairs = len(queries) // INT_WIDTH
    first = second = load(bound, 0)
    for j in range(0, len(lengths), _GROUP):
        s0, s1 = _repeat(lengths, j), _repeat(lengths, j + 1)
        s2, s3 = _repeat(lengths, j + 2), _repeat(lengths, j + 3)
        for k in range(pairs):
            query, at = load(queries, k * INT_WIDTH), j * pairs + k
            s0 = add_products(s0, query, _repeat(candidates, at))
            s1 = add_products(s1, query, _repeat(candidates, at + pairs))
            s2 = add_products(s2, query, _repeat(candidates, at + 2 * pairs))
            s3 = add_products(s3, query, _repeat(candidates, at + 3 * pairs))
        least = _lower(_lower(s0, s1), _lower(s2, s3))
        store(scores, j * (INT_WIDTH // _GROUP), least)
        first, second = _lower(first, least), _lower(second, if_less(first, least, least, first))
    store(bound, 0, second)


@kernel
def _repeat(array: Array, index: int) -> Vector:
    return spread(array[np.uint64(index)])


@kernel
def _lower(a: Vector, b: Vector) -> Vector:
    return if_less(a, b, a, b)


@simd_kernel
def _search(
    a: Floats,
    b: Floats,
    queries: Array,
    own_lengths: Array,
    candidates: Array,
    lengths: Array,
    scale: float,
    scores: Array,
    rows: Indices,
    squares: Floats,
) -> None:
    """Measure each query's two best groups, and then any that might still beat their second."""
    bound, done = np.empty(INT_WIDTH, np.int32), np.empty(INT_WIDTH, np.int32)
    for block in range(len(queries)):
        for lane in range(INT_WIDTH):
            bound[lane], done[lane] = _WORST, -_WORST
        _score(queries[block], candidates, lengths, scores, bound)
        live = min(INT_WIDTH, len(a) - block * INT_WIDTH)
        for _ in range(2):
            for at in range(0, len(scores), INT_WIDTH):
                if not any_at_most(load(scores, at), load(bound, 0)):
                    continue
                for lane in range(live):
                    if done[lane] < scores[at + lane] <= bound[lane]:
                        _measure(
                            a, b, block * INT_WIDTH + lane, at // INT_WIDTH * _GROUP, rows, squares
                        )
            for lane in range(live):
                i = block * INT_WIDTH + lane
                reach = math.sqrt(squares[i, 1]) * scale + math.sqrt(a.shape[1]) + 1e-3
                needed = np.int32(min(reach * reach - own_lengths[i] + 1, _WORST))
                done[lane], bound[lane] = bound[lane], needed if needed > bound[lane] else -_WORST


@simd_kernel
def _measure(a: Floats, b: Floats, i: int, first: int, rows: Indices, squares: Floats) -> None:
    query = np.uint64(i)
    for j in range(first, min(first + _GROUP, len(b))):
        square = 0.0
        for k in range(a.shape[1]):
            square += (a[query, k] - b[np.uint64(j), k]) ** 2
        if square < squares[query, 0] or (square == squares[query, 0] and j < rows[query, 0]):
            rows[query, 1], squares[query, 1] = rows[query, 0], squares[query, 0]
            rows[query, 0], squares[query, 0] = j, square
        elif square < squares[query, 1] or (square == squares[query, 1] and j < rows[query, 1]):
            rows[query, 1], squares[query, 1] = j, square
