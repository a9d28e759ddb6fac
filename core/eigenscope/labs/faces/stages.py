"""The faces lab's result: the chosen method first, and the others' rates after it."""

import numpy as np

from eigenscope.arrays import Indices
from eigenscope.files.images.faces import Faces
from eigenscope.labs.faces import METHODS, FacesParams, work
from eigenscope.labs.faces.result import FacesResult, Photo, verdict
from eigenscope.labs.faces.work import load
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.faces.planes import most_levels
from eigenscope.vision.faces.recognition import Identity, Recognition, recognise
from eigenscope.vision.faces.split import Split, fewest_people, most_training
from eigenscope.workflow.cache import is_cached, stage
from eigenscope.workflow.result import Column, Description, Listing, Metric, Note
from eigenscope.workflow.setup import Setup

__all__ = ["load", "run"]

_NOTES_SHOWN = 200


def run(setup: Setup[FacesParams]) -> FacesResult:
    faces, photo = load(setup.input)
    method, split = setup.params.method, work.split_of(faces, setup.params)
    others = [other for other in METHODS if other != method]
    rates = {
        other: _rate(faces, split, other)
        for other in others
        if is_cached(_rate, faces, split, other)
    }
    fleeting = tasks.dragging() and not rates  # the sliders have never rested on this split
    found = work.recognition_of(
        faces, work.pipeline_of(faces, setup.params), split, fleeting=fleeting
    )
    identity = work.identity_of(photo, found) if photo else None

    def result() -> FacesResult:
        return _result(method, found, rates | {method: 100 * found.accuracy}, photo, identity)

    if len(rates) < len(others) and not tasks.dragging():
        tasks.preview(result)
        rates = {other: _rate(faces, split, other) for other in others}
    return result()


@stage
def _rate(faces: Faces, split: Split, method: str) -> float:
    """The percentage that a method recognises with its own steps."""
    return 100 * recognise(faces, *work.own_pipelines(faces)[method], split).accuracy


def _result(
    method: str,
    found: Recognition,
    rates: dict[str, float],
    photo: Photo | None,
    identity: Identity | None,
) -> FacesResult:
    faces, split, steps = found.faces, found.split, found.pipeline
    metrics = [
        Metric("accuracy", tr("Recognised"), found.accuracy, format=".1%", lead=True),
        Metric("errors", tr("Mistakes"), int((~found.correct).sum()), lead=True),
        Metric("tested", tr("Test faces"), len(split.test)),
        Metric("components", tr("Components"), found.components),
        Metric(
            "features", tr("Numbers a face"), found.embedding.test[:, 0, : found.components].size
        ),
    ]
    listings, notes = [_rate_listing(rates)], [Note(text) for text in found.notes]
    if faces.unreadable:
        text = tr("Photos that could not be read: {count}.", count=len(faces.unreadable))
        notes.insert(0, Note(" ".join([text, faces.unreadable[0]]), "warning"))
    if copies := _copies(faces, split):
        text = tr("Test images that are copies of training images: {count}.", count=copies)
        notes.insert(0, Note(text, "warning"))
    if photo and identity:
        metrics.append(Metric("photo", tr("The photo shows"), identity.name))
        listings.insert(0, _photo_listing(faces, photo, identity))
        notes.insert(0, verdict(photo, identity))
    idle = {"color": faces.is_grey, "wavelet": not steps.levels}
    return FacesResult(
        method=method,
        recognition=found,
        rates=rates,
        photo=photo,
        identity=identity,
        metrics=tuple(metrics),
        listings=tuple(listings),
        notes=tuple(notes),
        description=_describe(faces),
        preview=len(rates) < len(METHODS),
        chosen={
            "components": found.components,
            "people": split.people,
            "train_per_person": split.train_per_person,
            "levels": steps.levels,
        },
        spans={
            "components": (1, work.slider_components(found)),
            "people": (fewest_people(faces.counts), len(faces.names)),
            "train_per_person": (1, most_training(faces)),
            "levels": (0, most_levels(faces.images.shape[1:])),
        },
        unused=frozenset(name for name, is_idle in idle.items() if is_idle),
    )


def _rate_listing(rates: dict[str, float]) -> Listing:
    columns = (Column("method", tr("Method")), Column("rate", tr("Recognised"), "%", ".1f"))
    rows = [(label, rates.get(method)) for method, label in METHODS.items()]
    return Listing("methods", tr("On the same split"), columns, rows)


def _photo_listing(faces: Faces, photo: Photo, identity: Identity) -> Listing:
    columns = (Column("file", tr("Training face")), Column("distance", tr("Distance")))
    files = [faces.files[row] for row in identity.rows]
    rows = list(zip(files, identity.distances.tolist(), strict=True))
    return Listing("nearest", tr("Nearest to {file}", file=photo.file), columns, rows)


def _copies(faces: Faces, split: Split) -> int:
    hashes = _hashes(faces)
    return int(np.isin(hashes[split.test], hashes[split.train]).sum())


@stage
def _hashes(faces: Faces) -> Indices:
    return np.array([hash(image.tobytes()) for image in faces.images])


@stage
def _describe(faces: Faces) -> Description:
    fewest, most = faces.counts.min(), faces.counts.max()
    height, width = faces.images.shape[1:3]
    facts = [
        (tr("People"), f"{len(faces.names):,}"),
        (tr("Images"), f"{len(faces):,}"),
        (tr("Images a person"), f"{most}" if fewest == most else f"{fewest} … {most}"),
        (tr("Grey image") if faces.is_grey else tr("Colour image"), f"{width} × {height}"),
    ]
    left_out = (*faces.unreadable, *faces.skipped)
    counts = ((tr("Resized"), faces.resized), (tr("Skipped"), len(left_out)))
    facts += [(label, f"{count:,}") for label, count in counts if count]
    columns = (Column("person", tr("Person")), Column("images", tr("Images")))
    people = list(zip(faces.names, faces.counts.tolist(), strict=True))
    head = Listing("head", tr("People"), columns, people)
    return Description(tuple(facts), left_out[:_NOTES_SHOWN], head)
