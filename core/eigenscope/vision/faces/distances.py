"""Distances between features (p, n, d, l): p planes of n faces, each d columns of length l.

A distance is the mean over the planes of:

    columns     Σₖ ‖aₖ − bₖ‖, the sum of the columns' Euclidean distances
    euclidean   √Σₖ ‖aₖ − bₖ‖², which for 2DPCA's matrices is the Frobenius norm
    cosine      1 − ⟨a, b⟩ / ‖a‖‖b‖

Each is made of sums over k, so one pass along the columns gives it for every d.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from eigenscope.arrays import Array, Indices
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.runtime.threads import map_chunks
from eigenscope.text import tr

DISTANCES = ("columns", "euclidean", "cosine")
_PAIRS_AT_ONCE = 1 << 17


def nearest(probes: Array, gallery: Array, counts: Sequence[int], distance: str) -> Indices:
    """Each probe's nearest in the gallery (len(counts), n), for rising numbers of columns.

    >>> gallery = np.array([[0.0, 9.0], [2.0, 0.0]]).reshape(1, 2, 2, 1)
    >>> nearest(np.zeros((1, 1, 2, 1)), gallery, [1, 2], "euclidean").tolist()
    [[0], [1]]
    """
    lengths = _squared_lengths(gallery, counts[-1])

    def search(start: int, stop: int) -> Indices:
        each = _running(probes[:, start:stop], gallery, lengths, counts, distance)
        return np.array([apart.argmin(axis=1) for apart in each])

    step = max(32, _PAIRS_AT_ONCE // gallery.shape[1])
    with single_threaded_blas():
        return np.hstack(map_chunks(search, probes.shape[1], step, tr("Comparing the faces")))


def distances(probes: Array, gallery: Array, count: int, distance: str) -> Array:
    """From every probe to every face of the gallery (n, m), by `count` columns, in float64."""
    probes, gallery = (each[:, :, :count].astype(np.float64) for each in (probes, gallery))
    return next(_running(probes, gallery, _squared_lengths(gallery, count), [count], distance))


def _running(
    a: Array, b: Array, b_lengths: Array, counts: Sequence[int], distance: str
) -> Iterator[Array]:
    """The distances (n, m) at each count."""
    a_lengths = _squared_lengths(a, counts[-1])
    total = np.zeros((len(a), a.shape[1], b.shape[1]), a.dtype)

    def products(columns: slice) -> Array:
        left, right = (each[:, :, columns].reshape(*each.shape[:2], -1) for each in (a, b))
        return left @ right.swapaxes(1, 2)

    def lengths(columns: slice) -> tuple[Array, Array]:
        return a_lengths[columns].sum(axis=0)[:, :, None], b_lengths[columns].sum(axis=0)[:, None]

    for done, count in zip([0, *counts], counts, strict=False):
        if distance == "columns":
            for column in (slice(k, k + 1) for k in range(done, count)):
                total += _euclidean(products(column), *lengths(column))
            apart = total
        else:
            total += products(slice(done, count))
            measure = _cosine if distance == "cosine" else _euclidean
            apart = measure(total.copy(), *lengths(slice(count)))
        yield apart[0] if len(apart) == 1 else apart.mean(axis=0)


def _squared_lengths(features: Array, count: int) -> Array:
    """Of each column: (count, p, n)."""
    return np.einsum("pnkl,pnkl->kpn", features[:, :, :count], features[:, :, :count], order="C")


def _euclidean(products: Array, a_squared: Array, b_squared: Array) -> Array:
    """‖a − b‖² = ‖a‖² + ‖b‖² − 2⟨a, b⟩, in place. Rounding may take it just below zero."""
    products *= -2
    products += a_squared
    products += b_squared
    return np.sqrt(np.abs(products, out=products), out=products)


def _cosine(products: Array, a_squared: Array, b_squared: Array) -> Array:
    """In place. A feature of no length is at right angles to all others."""
    for squared in a_squared, b_squared:
        products /= np.sqrt(np.where(squared > 0, squared, 1))
    return np.abs(1 - products, out=products)
