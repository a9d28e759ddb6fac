"""Rates over several random splits, each of which serves every method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.files.images.faces import Faces
from eigenscope.labs.faces import FacesParams, work
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.faces.distances import nearest
from eigenscope.vision.faces.pipeline import Pipeline
from eigenscope.vision.faces.recognition import embed
from eigenscope.vision.faces.spaces import fit_space
from eigenscope.vision.faces.split import split_faces
from eigenscope.workflow.setup import Setup

_SPLITS = 10
_SPLITS_OF_A_LARGE_SET = 4
_LARGE_SET = 1500  # images
_STEPS_OF_PEOPLE = 8


@dataclass(frozen=True)
class Trials:
    faces: Faces
    people: int
    train_per_person: int
    seeds: range

    @classmethod
    def of(cls, setup: Setup[FacesParams]) -> "Trials":
        faces, params = work.load(setup.input)[0], setup.params
        split = work.split_of(faces, params)
        large = len(split.train) + len(split.test) > _LARGE_SET
        seeds = range(params.seed, params.seed + (_SPLITS_OF_A_LARGE_SET if large else _SPLITS))
        return cls(faces, split.people, split.train_per_person, seeds)

    @property
    def crowds(self) -> list[int]:
        """The numbers of people at which a curve is measured."""
        steps = np.linspace(0, self.people, _STEPS_OF_PEOPLE + 1)[1:]
        return np.unique(steps.round().clip(2).astype(int)).tolist()

    def each_seed(self) -> Iterator[int]:
        for index, seed in enumerate(self.seeds):
            tasks.progress(tr("Trying random splits"), index / len(self.seeds))
            yield seed

    def by_people(self, steps: Pipeline, planes: Array, seed: int) -> list[float]:
        return [self.rate(steps, planes, seed, people) for people in self.crowds]

    def rate(self, steps: Pipeline, planes: Array, seed: int, people: int | None = None) -> float:
        counts = [steps.components or self.people]
        return float(self.by_components(steps, planes, seed, counts, people)[0])

    def by_components(
        self,
        steps: Pipeline,
        planes: Array,
        seed: int,
        counts: Sequence[int],
        people: int | None = None,
    ) -> Floats:
        """In per cent. Counts beyond the components there are give the rate of them all."""
        work = partial(self._by_components, steps, planes, seed, counts, people or self.people)
        return tasks.quietly(work)

    def _by_components(
        self, steps: Pipeline, planes: Array, seed: int, counts: Sequence[int], people: int
    ) -> Floats:
        # A smaller crowd is drawn at random too, or the first few people would decide its rate.
        order = np.random.default_rng(seed).permutation(self.people)
        order = order[np.argsort(self.faces.counts[order] < 2, kind="stable")]
        split = split_faces(self.faces, self.train_per_person, "random", seed, order[:people])
        space = fit_space(planes, split, steps.subspace, steps.mean, counts[-1])
        features = embed(space, planes, split, counts[-1])
        usable, back = np.unique(np.minimum(counts, features.components), return_inverse=True)
        found = nearest(features.test, features.train, usable.tolist(), steps.distance)
        person = self.faces.person
        return 100 * (person[split.train[found]] == person[split.test]).mean(axis=1)[back]
