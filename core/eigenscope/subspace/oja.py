"""Oja's rule: a linear neuron, y = w·x, whose weights turn into the first principal component.

    Δw = η y (x − y w)

Hebb's term η y x alone would grow without bound; the second holds |w| near 1. Sanger's rule and
APEX are made of this step, and one neuron under either is Oja's.

E. Oja, "A simplified neuron model as a principal component analyzer", Journal of Mathematical
Biology 15(3), 267–273, 1982.
"""

import numpy as np

from eigenscope.arrays import Floats32
from eigenscope.runtime.kernels import simd_kernel


@simd_kernel
def output(weights: Floats32, i: int, x: Floats32) -> np.float32:
    """y = w·x, where w is row i of `weights`."""
    y = np.float32(0)
    for k in range(len(x)):
        y += weights[i, k] * x[k]
    return y


@simd_kernel
def oja_step(weights: Floats32, i: int, x: Floats32, y: np.float32, rate_y: float) -> np.float32:
    """Update row i, given η y. `x` becomes x − y w, what the neuron missed; returns its energy."""
    gain, energy = np.float32(rate_y), np.float32(0)
    for k in range(len(x)):
        missed = x[k] - y * weights[i, k]
        weights[i, k] += gain * missed
        x[k] = missed
        energy += missed * missed
    return energy


@simd_kernel
def present(rows: Floats32, row: int, x: Floats32) -> np.float32:
    """Copy a sample into `x`, and return its energy |x|²."""
    energy = np.float32(0)
    for k in range(len(x)):
        x[k] = rows[row, k]
        energy += x[k] * x[k]
    return energy
