"""The inner loops of `networks`: one weight update for each sample shown.

`rates` is (a constant η or 0, each neuron's adaptive rate times its energy, the least energy).
`energy[i]` follows the mean squared input that the neurons before i leave unexplained.
"""

import math

import numpy as np

from eigenscope.arrays import Floats, Floats32, Indices
from eigenscope.kernels import simd_kernel

Rates = tuple[float, Floats, float]

_FORGET = 1 / 1024  # of the running energies, per sample


@simd_kernel
def sanger(
    rows: Floats32, picks: Indices, weights: Floats32, energy: Floats, rates: Rates, nonlinear: bool
) -> None:
    neurons, size = weights.shape
    residual = np.empty(size, np.float32)
    y = np.empty(neurons, np.float32)
    for row in picks:
        left = np.float32(0)
        for k in range(size):
            residual[k] = rows[row, k]
            left += rows[row, k] * rows[row, k]
        for i in range(neurons):
            total = np.float32(0)
            for k in range(size):
                total += weights[i, k] * residual[k]
            y[i] = total
        for i in range(neurons):
            output = y[i]
            drive: float = np.float64(output)
            if nonlinear:
                spread = math.sqrt(energy[i] + rates[2])
                drive = spread * math.tanh(drive / spread)
            gain = np.float32(drive * _rate(rates, i, energy[i], max(left, output * output)))
            energy[i] += (left - energy[i]) * _FORGET
            left = np.float32(0)
            for k in range(size):
                weight = weights[i, k]
                rest = residual[k] - output * weight
                residual[k] = rest
                weights[i, k] = weight + gain * rest
                left += rest * rest


@simd_kernel
def apex(
    rows: Floats32,
    picks: Indices,
    weights: Floats32,
    lateral: Floats32,
    outputs: Floats32,
    i: int,
    energy: Floats,
    rates: Rates,
) -> None:
    """Train neuron i. `outputs` (n, m) holds the answers of the settled neurons before it."""
    size = weights.shape[1]
    for row in picks:
        y = left = np.float32(0)
        for k in range(size):
            y += weights[i, k] * rows[row, k]
            left += rows[row, k] * rows[row, k]
        for j in range(i):
            y -= lateral[i, j] * outputs[row, j]
            left -= outputs[row, j] * outputs[row, j]
        load = max(left, y * y)
        gain = np.float32(y * _rate(rates, i, energy[i], load))
        energy[i] += (load - energy[i]) * _FORGET
        for k in range(size):
            weights[i, k] += gain * (rows[row, k] - y * weights[i, k])
        for j in range(i):
            lateral[i, j] += gain * (outputs[row, j] - y * lateral[i, j])


@simd_kernel
def _rate(rates: Rates, i: int, energy: float, load: np.float32) -> float:
    """η for one sample. The adaptive rate keeps η·load ≤ ½, so that no sample can overshoot."""
    constant, shares, floor = rates
    share = shares[i]
    if constant > 0:
        return constant
    return share / max(energy + floor, 2 * share * load)
