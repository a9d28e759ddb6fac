"""The wall of test faces, and the selected one's nearest training faces."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from eigenscope.labs.faces.result import FacesResult, Photo, verdict
from eigenscope.text import tr
from eigenscope.vision.faces.recognition import Identity, Neighbours, Recognition
from eigenscope_app.theme import theme
from eigenscope_app.views.faces.lineup import FaceCard, Lineup
from eigenscope_app.views.faces.rates import Rates
from eigenscope_app.views.faces.selection import PHOTO, FaceSelection
from eigenscope_app.views.faces.wall import Wall
from eigenscope_app.widgets.boxes import hbox, vbox
from eigenscope_app.widgets.controls.toolstrip import ToolStrip, plain_label
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Legend, Swatch


class NearestFacesPage(QWidget):
    def __init__(self, host: Host, selection: FaceSelection) -> None:
        super().__init__()
        self.host, self.selection = host, selection
        self.rates, self.wall, self.lineup = Rates(host), Wall(), Lineup()
        self.heading = plain_label(role="heading")
        self.heading.setContentsMargins(8, 4, 0, 4)
        self.heading.setMinimumWidth(1)
        self.strip = ToolStrip()
        tip = tr("Hide the faces that were recognised.")
        self.strip.add_toggle("mistakes", tr("Mistakes only"), tip, lambda _: selection.changed())
        header = hbox(None, (self.heading, 1), self.strip, spacing=None)
        swatches = [
            Swatch(tr("Selected"), theme().accent, "ring"),
            Swatch(tr("Wrong person"), theme().outlier, "cross"),
            Swatch(tr("Right person"), theme().model, "ring"),
        ]
        vbox(self, self.rates, header, (self.wall, 7), (self.lineup, 3), Legend(swatches))
        self.wall.picked.connect(self._pick)

    def draw(self, result: FacesResult) -> None:
        found = result.recognition
        wrong = np.flatnonzero(~found.correct)
        shown = wrong if self.strip.value("mistakes") else np.arange(len(found.correct))
        self.rates.draw(result)
        heading = tr("Test faces: {wrong:,} of {count:,} mistaken")
        self.heading.setText(heading.format(wrong=len(wrong), count=len(found.correct)))
        self.wall.set_faces(result, shown, self.selection.row)
        if self.selection.photo and result.identity:
            work = partial(_photo_lineup, found, self.selection.photo, result.identity)
        else:
            work = partial(_test_lineup, found, self.selection.row or 0)
        self.host.compute("lineup", work, lambda lineup: self.lineup.set_cards(*lineup))

    def _pick(self, row: int) -> None:
        """A second click on a face goes back to the photo, if there is one."""
        again = row == self.selection.row and self.wall.result and self.wall.result.photo
        self.selection.choose(PHOTO if again else row)


def _test_lineup(found: Recognition, row: int) -> tuple[str, list[FaceCard]]:
    faces, index = found.faces, int(np.searchsorted(found.split.test, row))
    name, taken_for = faces.names[faces.person[row]], faces.names[found.predicted[index]]
    title = tr("{name} is recognised") if name == taken_for else tr("{name} is taken for {other}")
    sought = FaceCard(faces.images[row], faces.files[row], tr("test face"))
    nearest = _cards(found, found.neighbours(index), name)
    return title.format(name=name, other=taken_for), [sought, *nearest]


def _photo_lineup(
    found: Recognition, photo: Photo, identity: Identity
) -> tuple[str, list[FaceCard]]:
    sought = FaceCard(photo.image, photo.file, tr("limit {limit}", limit=_number(identity.limit)))
    return verdict(photo, identity).text, [sought, *_cards(found, identity, None)]


def _cards(found: Recognition, nearest: Neighbours, name: str | None) -> list[FaceCard]:
    faces = found.faces
    return [
        FaceCard(
            faces.images[row],
            faces.files[row],
            _number(distance),
            None if name is None else faces.names[faces.person[row]] == name,
        )
        for row, distance in zip(nearest.rows, nearest.distances, strict=True)
    ]


def _number(distance: float) -> str:
    return f"{distance:,.0f}" if distance >= 100 else f"{distance:.3f}"
