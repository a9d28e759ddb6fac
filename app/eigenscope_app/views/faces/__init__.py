"""The faces lab's pages. All of them show the same selected face."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog

from eigenscope.files.kinds import IMAGE_SUFFIXES
from eigenscope.labs.faces.result import FacesResult
from eigenscope.text import tr
from eigenscope.workflow.setup import File
from eigenscope_app.views.base import View
from eigenscope_app.views.faces.matches import NearestFacesPage
from eigenscope_app.views.faces.selection import FaceSelection
from eigenscope_app.views.faces.steps import BasisPage, PipelinePage
from eigenscope_app.widgets.controls.pages import Pages
from eigenscope_app.widgets.host import Host


class FacesView(View[FacesResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.result: FacesResult | None = None
        self.selection = FaceSelection(self._redraw)
        self.matches = NearestFacesPage(host, self.selection)
        self.pages = Pages(
            {
                "matches": (tr("Matches"), lambda: self.matches),
                "pipeline": (tr("Pipeline"), lambda: PipelinePage(host, self.selection)),
                "basis": (tr("Basis"), lambda: BasisPage(host, self.selection)),
            }
        )
        strip = self.pages.strip
        tip = tr("Find the faces nearest to a photo. You can also drop one here.")
        self._ask = strip.add_button("photo", tr("Photo…"), tip, self._choose_photo)
        self._remove = strip.add_button("no_photo", tr("Remove photo"), "", self._set_photo)
        self.column.addWidget(self.pages)

    def draw(self, result: FacesResult) -> None:
        self.result = result
        self.selection.follow(result)
        self._ask.setVisible(result.photo is None)
        self._remove.setVisible(result.photo is not None)
        self.pages.draw(result)

    def take_files(self, paths: Sequence[Path]) -> bool:
        if len(paths) != 1 or paths[0].suffix.lower() not in IMAGE_SUFFIXES or paths[0].is_dir():
            return False
        self._set_photo(File.at(paths[0]))
        return True

    def state(self) -> dict[str, Any]:
        return super().state() | {"face": self.selection.row}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        if isinstance(state.get("face"), int):
            self.selection.choose(state["face"])

    def _redraw(self) -> None:
        if self.result is not None:
            self.draw(self.result)

    def _choose_photo(self) -> None:
        kinds = tr("Images") + " (" + " ".join(f"*{suffix}" for suffix in IMAGE_SUFFIXES) + ")"
        name, _ = QFileDialog.getOpenFileName(self, tr("Photo…"), filter=kinds)
        self.take_files([Path(name)])

    def _set_photo(self, *photo: File) -> None:
        input = self.host.setup.input
        folders = (file for file in input.files if file.path.is_dir())
        self.host.open_input(replace(input, files=(*folders, *photo)))


VIEW = FacesView
