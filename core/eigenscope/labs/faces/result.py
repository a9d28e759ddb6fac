"""What the faces lab hands to its view."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.tables.table import write_table
from eigenscope.text import tr
from eigenscope.vision.faces.recognition import Identity, Recognition
from eigenscope.workflow.result import Export, Note, Result


@dataclass(frozen=True, eq=False)
class Photo:
    file: str
    image: Array  # as it is compared: of the set's size


@dataclass(frozen=True, kw_only=True, eq=False)
class FacesResult(Result):
    method: str
    recognition: Recognition
    rates: Mapping[str, float]  # by method, in per cent; a preview has only its own
    photo: Photo | None = None
    identity: Identity | None = None  # of the photo

    def exports(self) -> tuple[Export, ...]:
        return (Export("matches", tr("Every test face's match"), (".csv",), self._write_matches),)

    def _write_matches(self, path: Path) -> None:
        found = self.recognition
        files, names = np.array(found.faces.files), np.array(found.faces.names)
        columns = {
            "file": files[found.split.test],
            "person": names[found.faces.person[found.split.test]],
            "taken_for": names[found.predicted],
            "nearest_file": files[found.nearest],
            "correct": found.correct.astype(int),
        }
        write_table(path, columns)


def verdict(photo: Photo, identity: Identity) -> Note:
    if identity.name is None:
        return Note(tr("No one is close to {file}.", file=photo.file), "warning")
    return Note(tr("{file} looks like {name}.", file=photo.file, name=identity.name), "good")
