"""What each method makes of the rows, in one form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.labs.pca.data import Data
from eigenscope.runtime import threads
from eigenscope.runtime.blas import single_threaded_blas
from eigenscope.subspace.kernel_pca import KernelPCA, fit_kernel_pca
from eigenscope.subspace.table_pca import PCA, fit_pca
from eigenscope.subspace.training import Training, train_network
from eigenscope.text import tr
from eigenscope.workflow.cache import stage

SHOWN = 3  # components that the pictures use
KERNEL_COMPONENTS = 12
SAMPLED_ROWS = 10_000
_TRAINING_ROWS = 50_000
_FIELD_SIDE = 48
_CHUNK_CELLS = 1 << 15


@dataclass(frozen=True, eq=False)
class Model:
    """Components of centred rows: linear `axes`, or else a `kernel`."""

    pca: PCA
    rows: Floats  # (n, d) the data with their gaps filled; NaN where a row has no known cell
    gaps: Array  # (n,) how many cells were filled in each row
    axes: Floats  # (k, d); the exact ones beside a kernel
    variances: Floats  # (k,) of the scores
    total_variance: float
    errors: Floats | None  # (k + 1,) a row's root-mean-square error with 0, 1, … k components
    training: Training | None = None
    angles: Floats | None = None  # (frames, k) degrees from the exact axes
    kernel: KernelPCA | None = None

    @property
    def shares(self) -> Floats:
        return self.variances / (self.total_variance or 1.0)

    def scores(self, values: Floats, components: Sequence[int]) -> Floats:
        """(n, len(components)), with zeros past the last one. A row with no values has NaN."""
        scores = np.zeros((len(values), len(components)))
        places = [at for at, index in enumerate(components) if index < len(self.variances)]
        found = [components[at] for at in places]

        def project(start: int, stop: int) -> None:
            centred = (values[start:stop] - self.pca.mean) / self.pca.scale
            empty = np.flatnonzero(np.isnan(centred[:, 0]))
            centred[empty] = 0.0
            if self.kernel:
                scores[start:stop, places] = self.kernel.transform(centred)[:, found]
            else:
                scores[start:stop, places] = centred @ axes
            scores[start + empty] = np.nan

        axes = self.axes[[] if self.kernel else found].T
        with single_threaded_blas():
            chunk = 1 + _CHUNK_CELLS // values.shape[1]
            threads.map_chunks(project, len(values), chunk, tr("Projecting the rows"))
        return scores


@stage
def exact(data: Data, standardize: bool) -> Model:
    pca = fit_pca(data.values, standardize=standardize)
    rows, gaps = data.values, np.zeros(len(data.values), np.int32)
    if pca.cells_filled:
        rows, gaps = pca.complete(rows), np.isnan(rows).sum(axis=1, dtype=np.int32)
        empty = gaps == rows.shape[1]
        rows[empty], gaps[empty] = np.nan, 0
    errors = _rms(np.append(np.cumsum(pca.variances[::-1])[::-1], 0.0), data, pca)
    return Model(pca, rows, gaps, pca.components, pca.variances, pca.total_variance, errors)


@stage
def learned(
    data: Data,
    linear: Model,
    rule: str,
    neurons: int,
    rate: float | None,
    epochs: int | None,
    seed: int,
) -> Model:
    pca = linear.pca
    samples = _fitted_rows(linear, seed) / np.sqrt(pca.total_variance or 1.0)
    training = train_network(samples, neurons, rule, rate, epochs, seed)
    filters = training.filters()
    # A neuron's sign is chance: take the exact axis's, so that pictures can be compared.
    filters *= np.where(np.vecdot(filters, pca.components[: len(filters)]) < 0, -1, 1)[:, None]
    # The exact axes, each as long as its deviation, have the covariance of the rows themselves.
    residuals = pca.components * np.sqrt(pca.variances)[:, None]
    outputs = residuals @ filters.T
    left = [np.vdot(residuals, residuals)]
    for output, weights in zip(outputs.T, filters, strict=True):
        residuals -= np.outer(output, weights)
        left.append(np.vdot(residuals, residuals))
    variances, errors = (outputs**2).sum(axis=0), _rms(np.array(left), data, pca)
    angles = training.angles(pca.components)
    return replace(
        linear, axes=filters, variances=variances, errors=errors, training=training, angles=angles
    )


@stage
def kernel(linear: Model, width: float | None, seed: int) -> Model:
    fit = fit_kernel_pca(_fitted_rows(linear, seed), KERNEL_COMPONENTS, width, seed)
    return replace(
        linear, variances=fit.variances, total_variance=fit.total_variance, errors=None, kernel=fit
    )


@stage
def shown_scores(model: Model) -> Floats:
    return model.scores(model.rows, range(SHOWN))


@stage
def sampled_scores(model: Model) -> Floats:
    """`shown_scores` for an even sample of the rows, and NaN for the rest."""
    scores, step = np.full((len(model.rows), SHOWN), np.nan), 1 + len(model.rows) // SAMPLED_ROWS
    scores[::step] = model.scores(model.rows[::step], range(SHOWN))
    return scores


def first_score_field(model: Model, corners: Floats) -> Floats:
    """The first score on a square grid of cells between two corners (2, 2), row by row."""
    along = (np.arange(_FIELD_SIDE) + 0.5) / _FIELD_SIDE
    cells = np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)
    places = corners[0] + cells * (corners[1] - corners[0])
    return model.scores(places, [0]).reshape(_FIELD_SIDE, _FIELD_SIDE)


def variance_along(pca: PCA, degrees: Floats | float) -> Floats:
    """Of two columns, along the line at that angle from the first: Σ λᵢ (vᵢ·u)²."""
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return pca.variances @ (pca.components @ direction) ** 2


def _fitted_rows(linear: Model, seed: int) -> Floats:
    """The completed rows, centred, and not too many."""
    rows = linear.rows
    if linear.pca.rows_left_out:
        rows = rows[~np.isnan(rows[:, 0])]
    if len(rows) > _TRAINING_ROWS:
        rows = rows[np.random.default_rng(seed).choice(len(rows), _TRAINING_ROWS, replace=False)]
    return linear.pca.centre(rows)


def _rms(variances: Floats, data: Data, pca: PCA) -> Floats:
    """From the divisor n − 1 to a mean over the rows."""
    return np.sqrt(variances * (1 - 1 / (len(data.values) - pca.rows_left_out)))
