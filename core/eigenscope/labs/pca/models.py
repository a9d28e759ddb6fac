"""What each method makes of the rows, in one form."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats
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

    def scores(self, values: Floats, count: int) -> Floats:
        """(n, count), with zeros past the last component. A row with no values has NaN."""
        scores = np.zeros((len(values), count))

        def project(start: int, stop: int) -> None:
            rows = values[start:stop]
            centred = self.pca.centre(rows)
            part = self.kernel.transform(centred) if self.kernel else centred @ self.axes[:count].T
            scores[start:stop, : part.shape[1]] = part[:, :count]
            doubtful = np.flatnonzero(np.isnan(rows[:, 0]))
            scores[start + doubtful[np.isnan(rows[doubtful]).all(axis=1)]] = np.nan

        with single_threaded_blas():
            chunk = 1 + _CHUNK_CELLS // values.shape[1]
            threads.map_chunks(project, len(values), chunk, tr("Projecting the rows"))
        return scores


@stage
def exact(data: Data, standardize: bool) -> Model:
    pca = fit_pca(data.values, standardize=standardize)
    left = np.append(np.cumsum(pca.variances[::-1])[::-1], 0.0)
    return Model(pca, pca.components, pca.variances, pca.total_variance, _rms(left, data, pca))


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
    samples = _fitted_rows(data, pca, seed) / np.sqrt(pca.total_variance or 1.0)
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
    return Model(pca, filters, variances, pca.total_variance, errors, training, angles)


@stage
def kernel(data: Data, linear: Model, width: float | None, seed: int) -> Model:
    fit = fit_kernel_pca(_fitted_rows(data, linear.pca, seed), KERNEL_COMPONENTS, width, seed)
    return Model(linear.pca, linear.axes, fit.variances, fit.total_variance, None, kernel=fit)


@stage
def shown_scores(data: Data, model: Model) -> Floats:
    return model.scores(data.values, SHOWN)


@stage
def sampled_scores(data: Data, model: Model) -> Floats:
    """`shown_scores` for an even sample of the rows, and NaN for the rest."""
    scores, step = np.full((len(data.values), SHOWN), np.nan), 1 + len(data.values) // SAMPLED_ROWS
    scores[::step] = model.scores(data.values[::step], SHOWN)
    return scores


def first_score_field(model: Model, corners: Floats) -> Floats:
    """The first score on a square grid of cells between two corners (2, 2), row by row."""
    along = (np.arange(_FIELD_SIDE) + 0.5) / _FIELD_SIDE
    cells = np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)
    places = corners[0] + cells * (corners[1] - corners[0])
    return model.scores(places, 1).reshape(_FIELD_SIDE, _FIELD_SIDE)


def variance_along(pca: PCA, degrees: Floats | float) -> Floats:
    """Of two columns, along the line at that angle from the first: Σ λᵢ (vᵢ·u)²."""
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return pca.variances @ (pca.components @ direction) ** 2


def _fitted_rows(data: Data, pca: PCA, seed: int) -> Floats:
    """Centred rows like those that the exact fit saw, and not too many."""
    rows = data.values
    if pca.rows_left_out:
        known = (~np.isnan(rows)).sum(axis=1)
        rows = rows[known >= np.sort(known)[pca.rows_left_out]]
    if len(rows) > _TRAINING_ROWS:
        rows = rows[np.random.default_rng(seed).choice(len(rows), _TRAINING_ROWS, replace=False)]
    return pca.centre(rows)


def _rms(variances: Floats, data: Data, pca: PCA) -> Floats:
    """From the divisor n − 1 to a mean over the rows."""
    return np.sqrt(variances * (1 - 1 / (len(data.values) - pca.rows_left_out)))
