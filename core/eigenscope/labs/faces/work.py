"""The memoised work, from the folder to each test face's nearest neighbour.

    folder → planes → space → features → nearest
                      ↑ split            ↑ components, distance

Features are made for more components than are asked for, so a move of `components` takes a prefix.
"""

import math

import numpy as np

from eigenscope.arrays import Array, Indices
from eigenscope.errors import InputError
from eigenscope.files.images.faces import Faces, read_faces
from eigenscope.files.kinds import kind_of
from eigenscope.labs.faces import METHODS, FacesParams
from eigenscope.labs.faces.result import Photo
from eigenscope.text import tr
from eigenscope.vision.faces.distances import nearest
from eigenscope.vision.faces.pipeline import Pipeline, pipeline_for
from eigenscope.vision.faces.planes import to_planes
from eigenscope.vision.faces.recognition import (
    Embedding,
    Identity,
    Recognition,
    embed,
    is_like_the_set,
    recognise,
)
from eigenscope.vision.faces.spaces import fit_space
from eigenscope.vision.faces.split import Split, fewest_people, most_training, split_faces
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.loading import load_image
from eigenscope.workflow.setup import Input

SLIDER_COMPONENTS = 200  # eigenfaces beyond these are found only when they are asked for
_COLUMNS_AT_ONCE = 16

_to_planes, _fit_space, _embed = stage(to_planes), stage(fit_space), stage(embed)
_is_like_the_set = stage(is_like_the_set)


def load(input: Input) -> tuple[Faces, Photo | None]:
    """The folder and, if there is one, the photo to identify; they may come in either order."""
    kinds = [kind_of(path) for path in input.paths]
    if sorted(kinds) not in (["faces"], ["faces", "image"]):
        raise InputError(
            tr("Give a folder with a subfolder for each person, and at most one photo.")
        )
    faces = _read(input.only(kinds.index("faces")))
    return faces, _photo(faces, input.only(kinds.index("image"))) if "image" in kinds else None


def pipeline_of(faces: Faces, params: FacesParams) -> Pipeline:
    color, mean, distance = (
        None if step == "auto" else step for step in (params.color, params.mean, params.distance)
    )
    return pipeline_for(
        faces,
        params.method,
        params.components,
        params.wavelet,
        params.levels,
        color,
        mean,
        distance,
    )


def split_of(faces: Faces, params: FacesParams) -> Split:
    """Counts that exceed the set are brought within it."""
    everyone = len(faces.names)
    people = min(max(params.people or everyone, fewest_people(faces.counts)), everyone)
    training = params.train_per_person and min(params.train_per_person, most_training(faces))
    seed = params.seed if params.split == "random" else 0
    return _split(faces, training, params.split, seed, people)


def planes_of(faces: Faces, steps: Pipeline) -> Array:
    """Steps that have no effect are left out of the key, so that methods share their planes."""
    wavelet = steps.wavelet if steps.levels else "haar"
    return _to_planes(faces.images, wavelet, steps.levels, "grey" if faces.is_grey else steps.color)


@stage
def own_pipelines(faces: Faces) -> dict[str, tuple[Pipeline, Array]]:
    """Each method as it comes, with its planes, which stay here however full the cache gets."""
    pipelines = {method: pipeline_for(faces, method) for method in METHODS}
    return {method: (steps, planes_of(faces, steps)) for method, steps in pipelines.items()}


def recognition_of(faces: Faces, steps: Pipeline, split: Split, fleeting: bool) -> Recognition:
    """A `fleeting` split is one that a drag passes through: nothing is prepared for later."""
    planes = planes_of(faces, steps)
    if fleeting:
        return recognise(faces, steps, planes, split)
    most = SLIDER_COMPONENTS if (steps.components or 0) <= SLIDER_COMPONENTS else None
    space = _fit_space(planes, split, steps.subspace, steps.mean, most)
    count = min(steps.components or len(space.axes), len(space.axes))
    if space.by_rows:
        ready = _COLUMNS_AT_ONCE * 2 ** max(0, math.ceil(math.log2(count / _COLUMNS_AT_ONCE)))
        embedding = _embed(space, planes, split, ready)
        counts = range(1, embedding.components + 1)
    else:  # one matrix product serves any number of scores
        embedding, counts = _embed(space, planes, split, len(space.axes)), range(count, count + 1)
    found = _nearest(embedding, counts, steps.distance)[counts.index(count)]
    return Recognition(faces, steps, planes, split, embedding, count, split.train[found])


def slider_components(found: Recognition) -> int:
    """The end of the slider, which a fleeting fit of fewer eigenfaces must not move."""
    most = min(SLIDER_COMPONENTS, len(found.split.train) - 1, found.planes[0].size)
    return max(len(found.embedding.space.axes), most if found.pipeline.subspace == "pca" else 1)


def identity_of(photo: Photo, found: Recognition) -> Identity:
    probe = _photo_planes(
        photo, found.pipeline.wavelet, found.pipeline.levels, found.pipeline.color
    )
    return found.judge(probe, _is_like_the_set(probe, found.planes, found.split))


@stage
def _photo_planes(photo: Photo, wavelet: str, levels: int, color: str) -> Array:
    return to_planes(photo.image[None], wavelet, levels, color)


@stage
def _read(input: Input) -> Faces:
    faces = read_faces(input.paths[0])
    most_training(faces)
    return faces


@stage
def _photo(faces: Faces, input: Input) -> Photo:
    return Photo(input.paths[0].name, faces.conform(load_image(input)))


@stage
def _split(faces: Faces, training: int | None, split: str, seed: int, people: int) -> Split:
    return split_faces(faces, training, split, seed, np.arange(people))


@stage
def _nearest(embedding: Embedding, counts: range, distance: str) -> Indices:
    return nearest(embedding.test, embedding.train, counts, distance)
