"""The subspace learnt from the training faces, and the features of any face in it."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices
from eigenscope.errors import InputError
from eigenscope.runtime import tasks
from eigenscope.subspace.fisher import class_means, discriminant_axes
from eigenscope.subspace.pca import principal_axes, wide_axes
from eigenscope.subspace.pca2d import image_axes
from eigenscope.text import tr
from eigenscope.vision.faces.split import Split

_PIXELS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Space:
    """The first d components of any number are the components for d."""

    mean: Floats32  # (p, h, w): the mean training face
    axes: Floats32  # (k, p, h, w) whole faces or, for 2DPCA, (k, p, w) rows
    shares: Floats  # (k,) of the scatter
    within: bool = False  # whether the scatter within people had a part in the fit
    trained: Floats32 | None = None  # the training faces' features, where the fit yields them

    @property
    def by_rows(self) -> bool:
        return self.axes.ndim == 3

    def features(self, planes: Array, rows: Indices, count: int) -> Floats32:
        """Of `planes[rows]`: 2DPCA's columns (p, n, count, h), or else scores (1, n, count, 1)."""
        axes = self.axes[:count]
        groups, length = self.mean.shape[:2] if self.by_rows else (1, 1)
        features = np.empty((groups, len(rows), len(axes), length), np.float32)
        step = max(16, _PIXELS_AT_ONCE // self.mean.size)
        room = np.empty((min(step, len(rows)), *self.mean.shape), np.float32)
        for start in range(0, len(rows), step):
            tasks.progress(tr("Projecting the faces"), start / len(rows))
            part = slice(start, start + step)
            centred = np.subtract(planes[rows[part]], self.mean, out=room[: len(rows[part])])
            if self.by_rows:
                features[:, part] = axes.swapaxes(0, 1)[:, None] @ centred.transpose(1, 0, 3, 2)
            else:
                features[0, part, :, 0] = _flat(centred) @ _flat(axes).T
        return features

    def rebuild(self, face: Array, count: int) -> Floats32:
        """The planes (p, h, w) nearest to `face` that `count` components can make."""
        axes, centred = self.axes[:count], face - self.mean
        if self.by_rows:
            return self.mean + centred @ axes.transpose(1, 2, 0) @ axes.swapaxes(0, 1)
        flat = _flat(axes)  # Fisher's are not orthogonal, hence least squares
        weights = np.linalg.lstsq(flat @ flat.T, flat @ centred.ravel())[0]
        return self.mean + np.tensordot(weights, axes, 1)

    def patterns(self, face: Array, count: int) -> Floats32:
        """Components as planes (count, p, h, w). 2DPCA's are rows, so they show on `face`: Axxᵀ."""
        axes = self.axes[:count]
        if not self.by_rows:
            return axes
        return (face - self.mean) @ axes[..., None] * axes[:, :, None]


def fit_space(planes: Array, split: Split, subspace: str, mean: str, most: int | None) -> Space:
    """Learn from the training rows of `planes` (n, p, h, w), and from nothing else.

    `most` spares PCA the axes beyond it; the others come whole at no extra cost.
    """
    tasks.progress(tr("Finding the components"))
    centred = planes[split.train].astype(np.float32, copy=False)
    # A float32 sum of whole levels is exact, so faces that are all alike leave exactly zero.
    average = centred.sum(axis=0) / len(centred)
    centred -= average
    scatter = float(np.vdot(centred, centred))
    if scatter < 1e-6 * centred.size:
        raise InputError(tr("The training images are all alike, so there is nothing to learn."))
    repeats = len(centred) > split.people
    if subspace == "2dpca":
        return _fit_rows(centred, average, split.classes, mean == "person" and repeats)
    rows, trained = _flat(centred), None
    if subspace == "fisher":
        axes, weights = discriminant_axes(rows, split.classes)
        total = weights.sum()
    else:
        count = min(len(rows) - 1, rows.shape[1], most or len(rows))
        total = scatter / (len(rows) - 1)
        if len(rows) < rows.shape[1]:
            axes, weights, scores = wide_axes(rows, count)
            trained = scores.astype(np.float32, order="C")[None, :, :, None]
        else:
            axes, weights = principal_axes(rows, count)
    faces = axes.astype(np.float32, copy=False).reshape(-1, *average.shape)
    return Space(average, faces, weights / (total or 1), subspace == "fisher" and repeats, trained)


def _fit_rows(centred: Floats32, average: Floats32, classes: Indices, within: bool) -> Space:
    if within:
        deviations = centred - class_means(centred, classes)[classes]
        # Copies of one photo vary no more than a single photo does.
        within = float(np.vdot(deviations, deviations)) > 1e-6 * deviations.size
        centred = deviations if within else centred
    axes, scatters = zip(*map(image_axes, centred.swapaxes(0, 1)), strict=True)
    scatter = np.sum(scatters, axis=0)
    return Space(average, np.stack(axes, 1, dtype=np.float32), scatter / scatter.sum(), within)


def _flat(faces: Array) -> Array:
    return faces.reshape(len(faces), -1)
