"""A folder of people: a subfolder of photos for each, or photos that are named after them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from eigenscope.arrays import Array, Indices, as_real
from eigenscope.display import Displayed
from eigenscope.errors import InputError
from eigenscope.files.images.image import read_image
from eigenscope.files.kinds import IMAGE_SUFFIXES, PathLike, is_photo, loose_photos
from eigenscope.files.reading import require_memory
from eigenscope.runtime import tasks
from eigenscope.text import tr

LONGEST_SIDE = 256  # these methods gain nothing from finer detail, and memory goes with the area
LUMA = (0.299, 0.587, 0.114)  # grey from red, green and blue


@dataclass(frozen=True, eq=False)
class Faces(Displayed):
    """Images of one size, and who is in each."""

    images: Array  # (n, h, w) or RGB (n, h, w, 3); uint8 or uint16
    person: Indices  # (n,) into `names`
    names: tuple[str, ...]
    files: tuple[str, ...]  # (n,) within the folder
    skipped: tuple[str, ...] = ()  # a sentence for each entry that is no photo of a person
    unreadable: tuple[str, ...] = ()  # a sentence for each photo that could not be read
    resized: int = 0

    def __len__(self) -> int:
        return len(self.images)

    @property
    def is_grey(self) -> bool:
        return self.images.ndim == 3

    @property
    def counts(self) -> Indices:
        """The number of images of each person."""
        return np.bincount(self.person, minlength=len(self.names))

    @classmethod
    def from_arrays(cls, images: ArrayLike, labels: Iterable[object]) -> "Faces":
        """From images (n, h, w) or RGB (n, h, w, 3) of any real type, with a label for each.

        >>> Faces.from_arrays(np.zeros((3, 8, 8)), ["Bo", "Al", "Bo"]).names
        ('Al', 'Bo')
        """
        pixels, who = as_real(images, "images"), [str(label) for label in labels]
        if pixels.ndim < 3 or pixels.shape[3:] not in ((), (3,)) or not pixels.size:
            message = tr("Faces must have shape (n, h, w) or (n, h, w, 3), not {shape}.")
            raise InputError(message.format(shape=pixels.shape))
        if len(who) != len(pixels):
            message = tr("There are {images} images but {labels} labels.")
            raise InputError(message.format(images=len(pixels), labels=len(who)))
        if not np.isfinite(pixels).all():
            raise InputError(tr("The images hold missing or infinite values."))
        if pixels.dtype not in (np.uint8, np.uint16):
            pixels = _to_levels(pixels.astype(np.float64))
        pixels = pixels[..., 0] if pixels.ndim == 4 and not _has_color(pixels) else pixels
        return cls(pixels, *_number(who), tuple(f"{name}/{row}" for row, name in enumerate(who)))

    def conform(self, photo: Array) -> Array:
        """Another uint8 or uint16 image, given this set's size, channels and depth."""
        return _conform(_shrink(photo), self.images.shape[1:], self.images.dtype)


def read_faces(folder: PathLike) -> Faces:
    """Read a subfolder for each person, or photos with names such as ann_1.jpg and bo.happy.

    People and photos come in natural order: 2 before 10.
    Every photo is scaled and cropped about its middle to the set's usual size, of at most 256
    pixels a side. What cannot be used is listed in `skipped` and `unreadable`.
    """
    root = Path(folder)
    try:
        paths, skipped = _find_photos(root)
    except OSError as error:
        message = tr("Cannot open {path}: {reason}.", path=root, reason=error.strerror)
        raise InputError(message) from error
    photos: dict[Path, Array] = {}
    sizes, unreadable = [], []
    for index, path in enumerate(paths):
        tasks.progress(tr("Reading the faces"), index / len(paths))
        try:
            photo = tasks.quietly(partial(read_image, path))
        except InputError as error:
            unreadable.append(f"{paths[path]}: {error}")
            continue
        sizes.append(photo.shape[:2])
        photos[path] = _shrink(photo)
        if len(photos) == 1:
            require_memory(2 * len(paths) * photos[path].nbytes)
    if not photos:
        message = tr(
            "{folder} holds no faces: it needs a subfolder of photos for each person, "
            "or photos with names such as ann_1.jpg."
        )
        raise InputError(" ".join([message.format(folder=root.name or root), *unreadable[:1]]))

    size = _usual_size(sizes)
    color = any(photo.ndim == 3 and _has_color(photo) for photo in photos.values())
    dtype = np.result_type(*{photo.dtype for photo in photos.values()})
    person, names = _number([paths[path] for path in photos])
    files = tuple(path.relative_to(root).as_posix() for path in photos)
    images = np.empty((len(photos), *size, 3) if color else (len(photos), *size), dtype)
    for row, path in enumerate(list(photos)):
        tasks.checkpoint()
        images[row] = _conform(photos.pop(path), images.shape[1:], dtype)
    resized = sum(each != size for each in sizes)
    return Faces(images, person, names, files, tuple(skipped), tuple(unreadable), resized)


def _find_photos(root: Path) -> tuple[dict[Path, str], list[str]]:
    """Who is in each photo, and a sentence for each other entry."""
    if loose := set(loose_photos(root)):
        paths = [path for path in _entries(root) if path in loose]
        others = [
            tr("{name} is not a photo.", name=p.name) for p in _entries(root) if p not in loose
        ]
        stems = [
            path.stem if path.suffix.lower() in IMAGE_SUFFIXES else path.name for path in paths
        ]
        return dict(zip(paths, _people(stems), strict=True)), others
    photos, skipped = {}, []
    for entry in _entries(root):
        if not entry.is_dir() or entry.name.startswith("."):
            skipped.append(tr("{name} is not a person's folder.", name=entry.name))
            continue
        inside = _entries(entry)
        if not inside:
            skipped.append(tr("{name} is empty.", name=entry.name))
        for path in inside:
            if is_photo(path):
                photos[path] = entry.name
            else:
                skipped.append(tr("{name} is not a photo.", name=f"{entry.name}/{path.name}"))
    return photos, skipped


def _people(names: list[str]) -> list[str]:
    """The longest beginnings of the names that most photos share with another."""
    people = names
    while (shorter := _without_last_part(people)) != people:
        people, photos = shorter, Counter(shorter)
        if len(photos) > 1 and 2 * sum(photos[each] > 1 for each in people) > len(people):
            return people
    message = tr(
        "The photos' names, such as {name}, do not say who is in them. "
        "Name them like ann_1.jpg and ann_2.jpg, or give each person a subfolder."
    )
    raise InputError(message.format(name=names[0]))


def _without_last_part(names: list[str]) -> list[str]:
    """Cut at the last of the marks that most names have; with none, before a closing number."""
    marks = [mark for mark in "._- " if 2 * sum(mark in name for name in names) > len(names)]
    part = (
        f"[{re.escape(''.join(marks))}]+[^{re.escape(''.join(marks))}]*"
        if marks
        else r"[._\- (]*\d+\)?"
    )
    return [re.sub(f"(?<=.){part}$", "", name) for name in names]


def _entries(folder: Path) -> list[Path]:
    return sorted(folder.iterdir(), key=lambda path: _natural(path.name))


def _natural(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def _number(labels: list[str]) -> tuple[Indices, tuple[str, ...]]:
    numbers = {name: number for number, name in enumerate(sorted(set(labels), key=_natural))}
    return np.array([numbers[label] for label in labels], np.int64), tuple(numbers)


def _to_levels(values: Array) -> Array:
    """16 bits, taking white to be 1 or 255 where that suits, and else the largest value."""
    low, high = values.min(), values.max()
    for white in 1, 255:
        if low >= 0 and white / 16 < high <= white:
            low, high = 0, white
    return np.rint((values - low) / (high - low or 1) * 65535).astype(np.uint16)


def _has_color(pixels: Array) -> bool:
    return bool((pixels[..., 1:] != pixels[..., :1]).any())


def _usual_size(sizes: list[tuple[int, int]]) -> tuple[int, int]:
    """The size of at least half the photos, or else the median height at the median proportions."""
    (height, width), count = Counter(sizes).most_common(1)[0]
    if 2 * count < len(sizes):
        height = int(np.median([h for h, _ in sizes]))
        width = round(height * float(np.median([w / h for h, w in sizes])))
    return _scaled((height, width), LONGEST_SIDE / max(height, width))


def _scaled(size: tuple[int, ...], factor: float) -> tuple[int, int]:
    height, width = (max(1, round(side * min(factor, 1))) for side in size[:2])
    return height, width


def _shrink(photo: Array) -> Array:
    """No larger than it takes to cover any size that the set may turn out to have."""
    return _cover(photo, _scaled(photo.shape, LONGEST_SIDE / min(photo.shape[:2])))


def _cover(photo: Array, size: tuple[int, ...]) -> Array:
    """Scaled to fill `size` (h, w), with equal margins cut off whichever way is too long."""
    if photo.shape[:2] == size:
        return photo
    if photo.ndim == 3 and photo.dtype == np.uint16:  # Pillow has no such mode
        return np.dstack([_cover(photo[..., channel], size) for channel in range(3)])
    return np.array(ImageOps.fit(Image.fromarray(photo), (size[1], size[0])))


def _conform(photo: Array, shape: tuple[int, ...], dtype: np.dtype) -> Array:
    photo = _cover(photo, shape[:2])
    if photo.shape == shape and photo.dtype == dtype:
        return photo
    levels = photo * (np.iinfo(dtype).max / np.iinfo(photo.dtype).max)
    if photo.ndim != len(shape):
        levels = levels @ LUMA if photo.ndim == 3 else np.dstack([levels] * 3)
    return np.rint(levels).astype(dtype)
