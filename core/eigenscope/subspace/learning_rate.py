"""The learning rate η of each neuron: a constant, or a share of 1 / the energy that reaches it."""

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.runtime.kernels import simd_kernel

# A constant η or 0; the least energy; and (2, m) each neuron's share and its running energy.
Schedule = tuple[float, float, Floats]

_FORGET = 1 / 1024  # of the running energies, per sample


@simd_kernel
def next_rate(schedule: Schedule, i: int, energy: np.float32, y: np.float32) -> float:
    """η for a sample of which `energy` reaches neuron i. It is too small for that to overshoot."""
    constant, _, state = schedule
    share, load = state[0, i], max(energy, y * y)
    rate = constant if constant > 0 else share / max(usual_energy(schedule, i), 2 * share * load)
    state[1, i] += (energy - state[1, i]) * _FORGET
    return rate


@simd_kernel
def usual_energy(schedule: Schedule, i: int) -> float:
    return schedule[2][1, i] + schedule[1]
