"""Which face is being looked at."""

from collections.abc import Callable

from eigenscope.arrays import Array
from eigenscope.labs.faces.result import FacesResult, Photo

PHOTO = -1


class FaceSelection:
    """`row` is a test face's row in the set, or `PHOTO`."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.row: int | None = None
        self.changed = changed
        self._photo: Photo | None = None

    def choose(self, row: int) -> None:
        self.row = row
        self.changed()

    def follow(self, result: FacesResult) -> None:
        """Turn to a new photo; leave a face that is no longer tested for the first mistake."""
        found = result.recognition
        if result.photo is not None and result.photo is not self._photo:
            self.row = PHOTO
        self._photo = result.photo
        if self.photo is None and self.row not in found.split.test:
            self.row = int(found.split.test[found.correct.argmin()])

    @property
    def photo(self) -> Photo | None:
        """The photo, if that is what is selected."""
        return self._photo if self.row == PHOTO else None

    def face(self, result: FacesResult) -> tuple[Array, str]:
        """The image and its file's name."""
        faces, row = result.recognition.faces, self.row or 0
        return (
            (self.photo.image, self.photo.file)
            if self.photo
            else (faces.images[row], faces.files[row])
        )
