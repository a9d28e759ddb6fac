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
from eigenscope.subspace.oja import oja_step, output, present


@simd_kernel
def apex(
    rows: Floats32,
    picks: Indices,
    weights: Floats32,
    lateral: Floats32,
    outputs: Floats32,
    i: int,
    schedule: Schedule,
) -> None:
    """Train neuron i on `rows[picks]`. `outputs` (n, m) are those of the settled ones before it."""
    x, earlier = np.empty(rows.shape[1], np.float32), np.empty(i, np.float32)
    for row in picks:
        energy = present(rows, row, x) - present(outputs, row, earlier)
        y = output(weights, i, x) - output(lateral, i, earlier)
        rate_y = next_rate(schedule, i, max(energy, y * y), y) * float(y)
        oja_step(weights, i, x, y, rate_y)
        oja_step(lateral, i, earlier, y, rate_y)
