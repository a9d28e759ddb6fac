"""APEX: neurons learn one after another, and lateral weights c subtract the earlier outputs.

    yᵢ   = wᵢ·x − Σ_{j<i} cᵢⱼ yⱼ
    Δwᵢ  = η yᵢ (x − yᵢ wᵢ)
    Δcᵢⱼ = η yᵢ (yⱼ − yᵢ cᵢⱼ)

Both updates are Oja's step. Once yᵢ is uncorrelated with the earlier outputs, c dies away.

S. Y. Kung, K. I. Diamantaras and J. S. Taur, "Adaptive principal component extraction (APEX) and
applications", IEEE Transactions on Signal Processing 42(5), 1202–1217, 1994.
"""

import numpy as np

from eigenscope.arrays import Floats32, Indices
from eigenscope.runtime.kernels import simd_kernel
from eigenscope.subspace.learning_rate import Schedule, next_rate
from eigenscope.subspace.oja import oja_step, output


@simd_kernel
def apex(
    rows: Floats32,
    picks: Indices,
    weights: Floats32,
    lateral: Floats32,
    outputs: Floats32,
    energies: Floats32,
    i: int,
    schedule: Schedule,
) -> None:
    """Train neuron i on `rows[picks]`.

    `outputs` (n, m) are those of the settled neurons, and `energies` (n,) what they leave of |x|².
    """
    for row in picks:
        x, earlier = rows[row], outputs[row, :i]
        y = output(weights, i, x) - output(lateral, i, earlier)
        rate_y = np.float32(y * next_rate(schedule, i, max(energies[row], y * y), y))
        for k in range(len(x)):
            weights[i, k], _ = oja_step(weights[i, k], x[k], y, rate_y)
        for j in range(i):
            lateral[i, j], _ = oja_step(lateral[i, j], earlier[j], y, rate_y)
