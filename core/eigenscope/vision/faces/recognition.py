"""Recognising faces by their nearest neighbour in a subspace, and scoring it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, Indices, Mask, as_count, as_real
from eigenscope.display import Displayed
from eigenscope.errors import InputError
from eigenscope.files.images.faces import Faces
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.faces.distances import distances, nearest
from eigenscope.vision.faces.pipeline import Pipeline, pipeline_for
from eigenscope.vision.faces.planes import to_planes
from eigenscope.vision.faces.spaces import Space, fit_space
from eigenscope.vision.faces.split import Split, split_faces

NEIGHBOURS = 5
_STRANGERS_ACCEPTED = 0.05
_KNOWN_ACCEPTED = 0.9
_UNLIKE_A_FACE = 1.25  # times the farthest that any test image lies from the training images
_CALIBRATION_FACES = 200


@dataclass(frozen=True)
class Neighbours:
    """The training faces nearest to one face, nearest first."""

    rows: Indices  # in the set
    distances: Floats


@dataclass(frozen=True)
class Identity(Neighbours):
    name: str | None  # None: no one is close
    limit: float  # the distance up to which a face counts as close


@dataclass(frozen=True, eq=False)
class Embedding:
    """The features of the training and the test faces."""

    space: Space
    train: Floats32
    test: Floats32

    @property
    def components(self) -> int:
        return self.train.shape[2]


@dataclass(frozen=True, eq=False)
class Recognition(Displayed, first="accuracy correct components"):
    faces: Faces
    pipeline: Pipeline
    planes: Array  # (n, p, h, w) of every face
    split: Split
    embedding: Embedding
    components: int  # those used: no more than the training faces have
    nearest: Indices  # for each of `split.test`, the row of its nearest training face

    @property
    def predicted(self) -> Indices:
        """Who each test face is taken for, as an index into `faces.names`."""
        return self.faces.person[self.nearest]

    @cached_property
    def correct(self) -> Mask:
        return self.predicted == self.faces.person[self.split.test]

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def notes(self) -> tuple[str, ...]:
        """Where the data made the method depart from what was asked."""
        pipeline, notes = self.pipeline, []
        if self.faces.is_grey and pipeline.color in ("riq", "yiq"):
            notes.append(tr("These faces are grey: I and Q are empty, so colour adds nothing."))
        within = self.embedding.space.within
        if pipeline.subspace == "2dpca" and pipeline.mean == "person" and not within:
            notes.append(tr("One image a person has no scatter, so the global mean is used."))
        if pipeline.subspace == "fisher" and not within:
            notes.append(tr("With one image a person, Fisher's discriminant is plain PCA."))
        if (pipeline.components or 0) > self.components:
            notes.append(tr("There are only {count} components here.", count=self.components))
        if short := int((np.bincount(self.split.classes) < self.split.train_per_person).sum()):
            notes.append(tr("People who train on fewer images: {count}.", count=short))
        return tuple(notes)

    def neighbours(self, index: int) -> Neighbours:
        """Of the test face `split.test[index]`."""
        return self._rank(self.embedding.test[:, [index]])

    def identify(self, photo: ArrayLike) -> Identity:
        """Whose face a further photo (h, w[, 3]), framed like the set's, shows."""
        steps = self.pipeline
        image = self.faces.conform(Faces.from_arrays(as_real(photo, "photo")[None], [""]).images[0])
        probe = to_planes(image[None], steps.wavelet, steps.levels, steps.color)
        return self.judge(probe, is_like_the_set(probe, self.planes, self.split))

    def judge(self, probe: Array, plausible: bool) -> Identity:
        """`identify`, for planes (1, p, h, w) that are ready."""
        found = self._rank(self.embedding.space.features(probe, np.arange(1), self.components))
        limit = self._limit()
        close = plausible and found.distances[0] <= limit
        name = self.faces.names[self.faces.person[found.rows[0]]] if close else None
        return Identity(found.rows, found.distances, name, limit)

    def _rank(self, features: Array) -> Neighbours:
        apart = self._apart(features)[0]
        order = np.argsort(apart, kind="stable")[:NEIGHBOURS]
        return Neighbours(self.split.train[order], apart[order])

    def _apart(self, features: Array) -> Floats:
        return distances(features, self.embedding.train, self.components, self.pipeline.distance)

    def _limit(self) -> float:
        """With their own training images hidden, the test faces show how near strangers come.

        True strangers had no part in the fit and may come nearer, so the limit is also no wider
        than most known faces need.
        """
        some, person = _some(self.split.test), self.faces.person
        apart = self._apart(self.embedding.test[:, some])
        own = person[self.split.test[some], None] == person[self.split.train]
        strangers = np.quantile(np.where(own, np.inf, apart).min(axis=1), _STRANGERS_ACCEPTED)
        known = np.quantile(np.where(own, apart, np.inf).min(axis=1), _KNOWN_ACCEPTED)
        return float(min(strangers, known) + 1e-9)


def evaluate_faces(
    faces: Faces,
    method: str = "riq",
    components: int | None = None,
    train_per_person: int | None = None,
    split: str = "first",
    *,
    people: int | None = None,
    seed: int = 0,
    wavelet: str = "haar",
    levels: int | None = None,
    color: str | None = None,
    mean: str | None = None,
    distance: str | None = None,
) -> Recognition:
    """Train on some images of the first `people`, and recognise their others.

    `method` is "riq", "eigenfaces", "2dpca" or "fisherfaces". A step left at None is the method's
    own: 8 `components` for "riq" and "2dpca", 40 for "eigenfaces", all for "fisherfaces". Five
    images a person train, or as many as leave one to test; `split` is "first" or "random".

    `color` is "grey", "rgb", "yiq" or "riq"; `mean` is "person" or "global"; `distance` is
    "columns", "euclidean" or "cosine"; `wavelet` is any discrete one of PyWavelets.

    >>> images = np.repeat(np.eye(3), 2, axis=0)[:, None, :]
    >>> evaluate_faces(Faces.from_arrays(images, "aabbcc"), "eigenfaces").accuracy
    1.0
    """
    if not isinstance(faces, Faces):
        raise InputError(tr("faces must come from read_faces or Faces.from_arrays."))
    steps = pipeline_for(faces, method, components, wavelet, levels, color, mean, distance)
    count = len(faces.names) if people is None else as_count(people, "people", 2)
    if count > len(faces.names):
        message = tr("There are {most} people, not {count}.", most=len(faces.names), count=count)
        raise InputError(message)
    parts = split_faces(faces, train_per_person, split, seed, np.arange(count))
    planes = to_planes(faces.images, steps.wavelet, steps.levels, steps.color)
    return recognise(faces, steps, planes, parts)


def recognise(faces: Faces, pipeline: Pipeline, planes: Array, split: Split) -> Recognition:
    """Fit, project and search, on planes that are ready."""
    space = fit_space(planes, split, pipeline.subspace, pipeline.mean, pipeline.components)
    embedding = embed(space, planes, split, pipeline.components or len(space.axes))
    count = embedding.components
    found = nearest(embedding.test, embedding.train, [count], pipeline.distance)[0]
    return Recognition(faces, pipeline, planes, split, embedding, count, split.train[found])


def embed(space: Space, planes: Array, split: Split, count: int) -> Embedding:
    """`space` is the one that was fitted on `split`."""
    train = space.features(planes, split.train, count) if space.trained is None else space.trained
    return Embedding(space, train[:, :, :count], space.features(planes, split.test, count))


def is_like_the_set(probe: Array, planes: Array, split: Split) -> bool:
    """Whether `probe` (1, p, h, w) is about as near the training pixels as the test faces are.

    A subspace is blind to all that lies outside it, so a cat could land on a face.
    """
    probes = np.concatenate([probe, planes[split.test[_some(split.test)]]])
    apart = np.full(len(probes), np.inf)
    for part in np.array_split(split.train, 1 + len(split.train) // _CALIBRATION_FACES):
        tasks.checkpoint()
        a, b = (each.reshape(1, len(each), 1, -1) for each in (probes, planes[part]))
        apart = np.minimum(apart, distances(a, b, 1, "euclidean").min(axis=1))
    return bool(apart[0] <= _UNLIKE_A_FACE * apart[1:].max())


def _some(rows: Indices) -> slice:
    return slice(None, None, math.ceil(len(rows) / _CALIBRATION_FACES))
