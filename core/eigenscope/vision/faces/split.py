"""Which images train, and which test."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Indices, as_choice, as_count
from eigenscope.errors import InputError
from eigenscope.files.images.faces import Faces
from eigenscope.text import tr

USUAL_TRAINING = 5


@dataclass(frozen=True, eq=False)
class Split:
    train: Indices  # rows of the set, in order
    test: Indices
    classes: Indices  # of `train`: its people, numbered from 0
    people: int
    train_per_person: int


def split_faces(
    faces: Faces,
    train_per_person: int | None = None,
    split: str = "first",
    seed: int = 0,
    chosen: Indices | None = None,
) -> Split:
    """Part the images of the `chosen` people (None: everyone) by `split`, "first" or "random".

    Someone with too few images keeps one to test; an only image trains. A person's own split does
    not depend on who else is chosen.
    """
    most = most_training(faces)
    if train_per_person is None:
        train_per_person = min(USUAL_TRAINING, most)
    wanted = as_count(train_per_person, "train_per_person")
    if wanted > most:
        message = tr("Training on {count} images a person leaves none to test; the most is {most}.")
        raise InputError(message.format(count=wanted, most=most))
    keys = np.arange(len(faces))
    if as_choice(split, "split", ("first", "random")) == "random":
        keys = np.random.default_rng(as_count(seed, "seed", 0)).permutation(keys)

    counts = faces.counts
    place = np.empty(len(faces), np.int64)  # of each image among its person's
    place[np.lexsort((keys, faces.person))] = np.arange(len(faces))
    place -= (np.cumsum(counts) - counts)[faces.person]
    trains = place < np.clip(counts - 1, 1, wanted)[faces.person]
    present = np.isin(faces.person, faces.person if chosen is None else chosen)
    train, test = np.flatnonzero(present & trains), np.flatnonzero(present & ~trains)
    if not len(test):
        raise _nothing_to_test()
    people, classes = np.unique(faces.person[train], return_inverse=True)
    return Split(train, test, classes, len(people), wanted)


def most_training(faces: Faces) -> int:
    """The most images a person that leave one to test. Refuses a set that cannot be tested."""
    if len(faces.names) < 2:
        message = tr("Recognition needs at least two people, and there is only {name}.")
        raise InputError(" ".join([message.format(name=faces.names[0]), *faces.unreadable[:1]]))
    if faces.counts.max() < 2:
        raise _nothing_to_test(*faces.unreadable[:1])
    return int(faces.counts.max()) - 1


def fewest_people(counts: Indices) -> int:
    """How many people, taken in order, it takes to have two and an image to test."""
    return max(2, int(np.argmax(counts > 1)) + 1)


def _nothing_to_test(*causes: str) -> InputError:
    message = tr("Each person has only one image, which leaves none to test. Add a second.")
    return InputError(" ".join([message, *causes]))
