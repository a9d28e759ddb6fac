"""Linear neurons that learn the principal components, one sample at a time.

    Oja         Δw  = η y (x − y w)
    Sanger      Δwᵢ = η yᵢ (x − Σ_{j≤i} yⱼ wⱼ)
    nonlinear   Δwᵢ = η g(yᵢ) (x − Σ_{j≤i} yⱼ wⱼ),   g(y) = s·tanh(y / s)
    APEX        Δwᵢ = η yᵢ (x − yᵢ wᵢ),   Δcᵢⱼ = η yᵢ (yⱼ − yᵢ cᵢⱼ),   yᵢ = wᵢ·x − Σ_{j<i} cᵢⱼ yⱼ

No neuron depends on a later one, so the first m neurons of a network are the m-neuron network.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from eigenscope import tasks
from eigenscope.arrays import Array, Floats, Floats32, Indices, as_choice, as_count, as_positive
from eigenscope.text import tr

RULES = ("oja", "sanger", "nonlinear", "apex")

_START_RATE = 0.06  # over the energy that the earlier neurons leave
_STAGGER = 48
_START_LENGTH = 0.5
_DEFAULT_STEPS = 200_000
_LEAST_EPOCHS = 4
_FRAMES = 120
_APEX_FRAMES = 16  # for each neuron
_FRAME_CELLS = 1 << 23  # the most weights remembered; a larger network keeps fewer frames
_BURST = 4096  # samples between checkpoints
_RUNAWAY = 100.0  # weights should settle at length 1


@dataclass(frozen=True)
class Training:
    """Snapshots of a network of m neurons while it learned, from its random start to its end."""

    weights: Floats32  # (frames, m, d)
    lateral: Floats32 | None  # (frames, m, m), APEX only: cᵢⱼ below the diagonal
    steps: Indices  # (frames,) samples shown so far
    learner: Indices  # (frames,) the neuron that was learning; 0 when all learn together
    epochs: int
    diverged_at: int | None  # the step by which the weights ran away; the frames stop before it

    def first(self, neurons: int) -> "Training":
        """The training of the first `neurons` neurons alone."""
        frames = int(np.searchsorted(self.learner, neurons))
        return replace(
            self,
            weights=self.weights[:frames, :neurons],
            lateral=None if self.lateral is None else self.lateral[:frames, :neurons, :neurons],
            steps=self.steps[:frames],
            learner=self.learner[:frames],
        )

    def filters(self, frame: int = -1) -> Floats:
        """The rows F (m, d) for which the outputs are y = Fx. Under APEX, F = (I + C)⁻¹W."""
        weights = self.weights[frame].astype(np.float64)
        if self.lateral is None:
            return weights
        return np.linalg.solve(np.eye(len(weights)) + self.lateral[frame], weights)

    def angles(self, axes: Floats) -> Floats:
        """Degrees (frames, m) between each neuron's weights and its unit row of `axes`."""
        along = np.einsum("fmd,md->fm", self.weights, axes[: self.weights.shape[1]])
        lengths = np.maximum(np.linalg.norm(self.weights, axis=2), 1e-30)
        return np.degrees(np.arccos(np.minimum(np.abs(along) / lengths, 1.0)))

    @property
    def failure(self) -> str | None:
        """Why the weights are no model of the data, if they are not."""
        if self.diverged_at is None:
            return None
        return tr(
            "The weights diverged within {steps} samples. Lower the learning rate.",
            steps=self.diverged_at,
        )


def train_network(
    samples: Array,
    neurons: int,
    rule: str = "sanger",
    rate: float | None = None,
    epochs: int | None = None,
    seed: int = 0,
) -> Training:
    """Train on finite `samples` (n, d) of moderate size, which the caller centres or not.

    A `rate` is a constant η, with the samples in their own order, as published. None shuffles
    them and gives each neuron its own rate, which starts at 0.06 over the energy that the earlier
    neurons leave and falls to zero. Oja's rule has one neuron. APEX trains one neuron after
    another, each for `epochs` passes over the samples.

    >>> samples = np.random.default_rng(0).normal(size=(500, 2)) * [1, 3]
    >>> abs(train_network(samples, 2).filters()).round(1)
    array([[0., 1.],
           [1., 0.]])
    """
    from eigenscope.subspace import network_kernels

    rule = as_choice(rule, "rule", RULES)
    neurons = 1 if rule == "oja" else as_count(neurons, "components")
    constant = 0.0 if rate is None else as_positive(rate, "rate")
    rows = np.require(samples, np.float32, "CAW")
    if epochs is None:
        epochs = max(_LEAST_EPOCHS, math.ceil(_DEFAULT_STEPS / len(rows)))
    total = as_count(epochs, "epochs") * len(rows)
    shuffling, starting = np.random.default_rng(as_count(seed, "seed", 0)).spawn(2)
    order = np.tile(np.arange(len(rows)), (math.ceil(min(total, _DEFAULT_STEPS) / len(rows)), 1))
    if rate is None:
        shuffling.permuted(order, axis=1, out=order)

    weights = starting.normal(size=(neurons, rows.shape[1])).astype(np.float32)
    weights *= _START_LENGTH / np.linalg.norm(weights, axis=1, keepdims=True)
    lateral = np.zeros((neurons, neurons), np.float32) if rule == "apex" else None
    mean_energy = float(np.einsum("ij,ij->i", rows, rows).mean(dtype=np.float64)) or 1.0
    energy = np.full(neurons, mean_energy)
    floor = 1e-12 * mean_energy
    # Strong neurons fall quiet first, or their jitter would drown what weak ones listen for.
    powers = 1 + _STAGGER / np.arange(1, neurons + 1)
    learners = neurons if rule == "apex" else 1
    outputs = np.zeros((len(rows), neurons if rule == "apex" else 0), np.float32)
    marks = _frame_marks(total, _APEX_FRAMES if rule == "apex" else _FRAMES)
    every = math.ceil(learners * len(marks) * weights.size / _FRAME_CELLS)

    frames = [(weights.copy(), np.copy(lateral), 0, 0)]
    diverged_at = None
    for learner, mark, bursts in _schedule(learners, marks, order.ravel()):
        step = learner * total + int(marks[mark])
        for done, picks in bursts:
            tasks.progress(tr("Training"), (learner + done / total) / learners)
            remaining = 1 - (done + len(picks) / 2) / total
            rates = (constant, _START_RATE * remaining**powers, floor)
            if lateral is None:
                network_kernels.sanger(rows, picks, weights, energy, rates, rule == "nonlinear")
            else:
                network_kernels.apex(rows, picks, weights, lateral, outputs, learner, energy, rates)
        if not np.abs(weights).max() < _RUNAWAY:
            diverged_at = step
            break
        if (len(marks) - 1 - mark) % every == 0:
            frames.append((weights.copy(), np.copy(lateral), step, learner))
        if lateral is not None and mark == len(marks) - 1:
            outputs[:, learner] = rows @ weights[learner] - outputs @ lateral[learner]
    history, laterals, steps, learning = (np.array(part) for part in zip(*frames, strict=True))
    return Training(
        history, None if lateral is None else laterals, steps, learning, epochs, diverged_at
    )


def _frame_marks(total: int, frames: int) -> Indices:
    """The steps at which to take snapshots: close together at first, when most happens."""
    return np.unique(np.geomspace(min(8, total), total, frames).round().astype(np.int64))


def _schedule(
    learners: int, marks: Indices, order: Indices
) -> Iterator[tuple[int, int, Iterator[tuple[int, Indices]]]]:
    """For each learner and snapshot, the bursts (steps done, row numbers) that lead up to it."""

    def bursts(done: int, stop: int) -> Iterator[tuple[int, Indices]]:
        while done < stop:
            picks = order[done % len(order) :][: min(_BURST, stop - done)]
            yield done, picks
            done += len(picks)

    for learner in range(learners):
        for mark, stop in enumerate(marks):
            yield learner, mark, bursts(int(marks[mark - 1]) if mark else 0, int(stop))
