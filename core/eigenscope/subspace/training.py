"""Training neurons by the rules of `oja`, `sanger` and `apex`, and recording how they learn.

No neuron depends on a later one, so the first m neurons of a network are the m-neuron network.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices, as_choice, as_count, as_positive
from eigenscope.runtime import tasks
from eigenscope.subspace.pca import fix_signs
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
_MOST_FRAMES = 1024  # about a timeline's pixels; yet each APEX neuron keeps its last
_BURST = 4096  # samples between checkpoints
_RUNAWAY = 1e6  # weights end at length 1, though under APEX they wander far on the way


@dataclass(frozen=True)
class Training:
    """Snapshots of a network of m neurons while it learned, from its random start to its end."""

    # A neuron at rest is remembered once, which under APEX is every neuron but one.
    vectors: Floats32  # (v, d) the weights that some neuron had at some time
    lateral: Floats32 | None  # (v, m) with each, its neuron's cᵢⱼ; APEX only
    held: Indices  # (frames, m) the vector that each neuron had
    steps: Indices  # (frames,) samples shown so far
    learner: Indices  # (frames,) the neuron that was learning; 0 when all learn together
    epochs: int
    diverged_at: int | None  # the step by which the weights ran away; the frames stop before it

    @property
    def neurons(self) -> int:
        return int(self.held.shape[1])

    def first(self, neurons: int) -> "Training":
        """The training of the first `neurons` neurons alone."""
        frames = int(np.searchsorted(self.learner, neurons))
        return replace(
            self,
            lateral=None if self.lateral is None else self.lateral[:, :neurons],
            held=self.held[:frames, :neurons],
            steps=self.steps[:frames],
            learner=self.learner[:frames],
        )

    def weights(self, frame: int = -1) -> Floats:
        """W (m, d), a row for each neuron."""
        return self.vectors[self.held[frame]].astype(np.float64)

    def filters(self, frame: int = -1) -> Floats:
        """The rows F (m, d) for which the outputs are y = Fx. Under APEX, F = (I + C)⁻¹W."""
        if self.lateral is None:
            return self.weights(frame)
        links = self.lateral[self.held[frame]]
        return np.linalg.solve(np.eye(self.neurons) + links, self.weights(frame))

    def angles(self, axes: Floats) -> Floats:
        """Degrees (frames, m) between each neuron's weights and its unit row of `axes`."""
        along = np.zeros(len(self.vectors))
        for neuron in range(self.neurons):
            own = np.unique(self.held[:, neuron])
            along[own] = self.vectors[own] @ axes[neuron]
        lengths = np.maximum(np.linalg.norm(self.vectors, axis=1), 1e-30)
        return np.degrees(np.arccos(np.minimum(np.abs(along) / lengths, 1.0)))[self.held]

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

    A `rate` is a constant η, with the samples in their own order. None shuffles them
    and gives each neuron its own rate, which starts at 0.06 over the energy that the earlier
    neurons leave and falls to zero. Oja's rule has one neuron. APEX trains one neuron after
    another, each for `epochs` passes over the samples.

    >>> samples = np.random.default_rng(0).normal(size=(500, 2)) * [1, 3]
    >>> abs(train_network(samples, 2).filters()).round(1)
    array([[0., 1.],
           [1., 0.]])
    """
    rule = as_choice(rule, "rule", RULES)
    neurons = 1 if rule == "oja" else as_count(neurons, "components")
    if epochs is None:
        epochs = max(_LEAST_EPOCHS, math.ceil(_DEFAULT_STEPS / len(samples)))
    total = as_count(epochs, "epochs") * len(samples)
    network = _Network(samples, neurons, rule, rate, total, as_count(seed, "seed", 0))

    learners = neurons if rule == "apex" else 1
    # Snapshots are close together at first, when most happens.
    marks = np.geomspace(min(8, total), total, _APEX_FRAMES if rule == "apex" else _FRAMES)
    stops = np.unique(marks.round().astype(np.int64)).tolist()
    crowding = max(network.weights.size / _FRAME_CELLS, learners / _MOST_FRAMES)
    kept = stops[:: -math.ceil(len(stops) * crowding)]
    film = _Film(network)
    diverged_at = None
    for learner, (start, stop) in product(range(learners), pairwise([0, *stops])):
        for done in range(start, stop, _BURST):
            tasks.progress(tr("Training"), (learner + done / total) / learners)
            network.learn(learner, done, min(done + _BURST, stop))
        step = learner * total + stop
        moving = np.array([learner]) if rule == "apex" else np.arange(neurons)
        if not np.abs(network.weights[moving]).max() < _RUNAWAY:
            diverged_at = step
            break
        if stop in kept:
            film.record(moving, step, learner)
    return film.training(epochs, diverged_at)


class _Network:
    """The state of one training, in which each learner sees `total` samples."""

    def __init__(
        self, samples: Array, neurons: int, rule: str, rate: float | None, total: int, seed: int
    ) -> None:
        self.rule, self.total = rule, total
        self.constant_rate = 0.0 if rate is None else as_positive(rate, "rate")
        self.rows = np.require(samples, np.float32, ("C", "A", "W"))
        count, size = self.rows.shape
        shuffling, starting = np.random.default_rng(seed).spawn(2)
        # Whole epochs, through which a longer training cycles.
        self.order = np.tile(np.arange(count), (math.ceil(min(total, _DEFAULT_STEPS) / count), 1))
        if rate is None:
            shuffling.permuted(self.order, axis=1, out=self.order)

        self.weights = starting.normal(size=(neurons, size)).astype(np.float32)
        self.weights *= _START_LENGTH / np.linalg.norm(self.weights, axis=1, keepdims=True)
        linked = neurons if rule == "apex" else 0
        self.lateral = np.zeros((neurons, linked), np.float32)
        self.outputs = np.zeros((count, linked), np.float32)  # of the neurons that have settled
        self.energies = np.vecdot(self.rows, self.rows)  # less that of those outputs
        mean_energy = float(self.energies.mean(dtype=np.float64)) or 1.0
        self.state, self.least_energy = np.full((2, neurons), mean_energy), 1e-12 * mean_energy
        # Strong neurons fall quiet first, or their jitter would drown what weak ones listen for.
        self.decay_powers = 1 + _STAGGER / np.arange(1, neurons + 1)

    def learn(self, learner: int, start: int, stop: int) -> None:
        from eigenscope.subspace.apex import apex  # these load numba
        from eigenscope.subspace.sanger import sanger

        rows, weights, lateral, outputs = self.rows, self.weights, self.lateral, self.outputs
        picks = self.order.take(np.arange(start, stop) % self.order.size)
        remaining = 1 - (start + stop) / 2 / self.total
        self.state[0] = _START_RATE * remaining**self.decay_powers
        schedule = (self.constant_rate, self.least_energy, self.state)
        if self.rule != "apex":
            sanger(rows, picks, weights, schedule, self.rule == "nonlinear")
            return
        apex(rows, picks, weights, lateral, outputs, self.energies, learner, schedule)
        if stop == self.total:
            with np.errstate(all="ignore"):  # divergence is the caller's to report
                outputs[:, learner] = rows @ weights[learner] - outputs @ lateral[learner]
                self.energies -= outputs[:, learner] ** 2


class _Film:
    """The frames of a training so far, beginning with the network as it is now."""

    def __init__(self, network: _Network) -> None:
        self.network, self.count = network, 0
        self.held = np.zeros(len(network.weights), np.int64)
        self.rows: list[tuple[Floats32, Floats32, Indices]] = []
        self.frames: list[tuple[Indices, int, int]] = []
        self.record(np.arange(len(self.held)), 0, 0)

    def record(self, moved: Indices, step: int, learner: int) -> None:
        self.rows.append((self.network.weights[moved], self.network.lateral[moved], moved))
        self.held[moved] = self.count + np.arange(len(moved))
        self.count += len(moved)
        self.frames.append((self.held.copy(), step, learner))

    def training(self, epochs: int, diverged_at: int | None) -> Training:
        vectors, lateral, owners = (np.concatenate(part) for part in zip(*self.rows, strict=True))
        held, steps, learner = (np.array(part) for part in zip(*self.frames, strict=True))
        # Every rule treats w and −w alike, so each neuron's whole history can take PCA's sign.
        last = vectors[self.held]
        signs = np.sign(np.vecdot(last, fix_signs(last.copy())))
        vectors *= signs[owners, None]
        links = lateral * signs[owners, None] * signs if self.network.rule == "apex" else None
        return Training(vectors, links, held, steps, learner, epochs, diverged_at)
