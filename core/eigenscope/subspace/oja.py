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
def oja_step(
    w: np.float32, x: np.float32, y: np.float32, rate_y: np.float32
) -> tuple[np.float32, np.float32]:
    """One weight after its step, given η y; and x − y w, what the neuron missed of that input."""
    missed = x - y * w
    return w + rate_y * missed, missed
