"""Sanger's rule: each neuron does Oja's step on what the neurons before it have missed.

    Δwᵢ = η yᵢ (x − Σ_{j≤i} yⱼ wⱼ),    yᵢ = wᵢ·x

So neuron i learns component i. The nonlinear rule has η g(yᵢ) for η yᵢ, with g(y) = s·tanh(y / s)
and s² the energy that reaches the neuron, so that far samples pull less.

T. D. Sanger, "Optimal unsupervised learning in a single-layer linear feedforward neural network",
Neural Networks 2(6), 459–473, 1989.
"""

import math

import numpy as np

from eigenscope.arrays import Floats32, Indices
from eigenscope.runtime.kernels import simd_kernel
from eigenscope.subspace.learning_rate import Schedule, next_rate, usual_energy
from eigenscope.subspace.oja import oja_step, output


@simd_kernel
def sanger(
    rows: Floats32, picks: Indices, weights: Floats32, schedule: Schedule, nonlinear: bool
) -> None:
    """Show `rows[picks]` (n, d), one by one, to the neurons with `weights` (m, d)."""
    neurons, size = weights.shape
    x, y = np.empty(size, np.float32), np.empty(neurons, np.float32)
    for row in picks:
        energy = np.float32(0)  # |x|², as x is passed down
        for k in range(size):
            x[k] = rows[row, k]
            energy += x[k] * x[k]
        for i in range(neurons):
            y[i] = output(weights, i, x)
        for i in range(neurons):
            y_i = y[i]
            drive: float = np.float64(y_i)
            if nonlinear:
                s = math.sqrt(usual_energy(schedule, i))
                drive = s * math.tanh(drive / s)
            rate_y = np.float32(drive * next_rate(schedule, i, energy, y_i))
            energy = np.float32(0)
            for k in range(size):
                weights[i, k], x[k] = oja_step(weights[i, k], x[k], y_i, rate_y)
                energy += x[k] * x[k]
