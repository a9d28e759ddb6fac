"""The match lab's pages, and the way its input grows a photo at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from eigenscope.labs.match.result import MatchResult
from eigenscope.text import tr
from eigenscope_app.views.base import View
from eigenscope_app.views.match.draws import DrawsPage
from eigenscope_app.views.match.files import FilesButton
from eigenscope_app.views.match.keypoint import KeypointPage
from eigenscope_app.views.match.matches import MatchesPage
from eigenscope_app.views.match.overlay import OverlayPage
from eigenscope_app.views.match.pair import MatchSelection
from eigenscope_app.views.match.pyramid import PyramidPage
from eigenscope_app.widgets.controls.pages import Pages
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImageCamera


class MatchView(View[MatchResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.camera = camera = ImageCamera()
        self.selection = selection = MatchSelection()
        self.result: MatchResult | None = None
        self.pages = Pages(
            {
                "matches": (tr("Matches"), lambda: MatchesPage(host, camera, selection)),
                "overlay": (tr("Overlay"), OverlayPage),
                "draws": ("RANSAC", lambda: DrawsPage(camera)),
                "keypoint": (tr("Keypoint"), lambda: KeypointPage(camera, selection)),
                "pyramid": (tr("Pyramid"), lambda: PyramidPage(host, selection)),
            }
        )
        self.files = FilesButton(host)
        self.pages.strip.row.addWidget(self.files)
        self.column.addWidget(self.pages)
        selection.picked.connect(self._explain)

    def draw(self, result: MatchResult) -> None:
        if self.result is not None and result.photos[0] is not self.result.photos[0]:
            self.camera.move()
            self.selection.point = None
        self.result = result
        self.pages.draw(result)

    def take_files(self, paths: Sequence[Path]) -> bool:
        return len(paths) == 1 and self.files.join(paths[0])

    def state(self) -> dict[str, Any]:
        looking = {"camera": list(self.camera.place), "keypoint": self.selection.point}
        return super().state() | looking

    def restore(self, state: Mapping[str, Any]) -> None:
        if "camera" in state:
            self.camera.move(state["camera"])
        self.selection.point = state.get("keypoint", self.selection.point)
        super().restore(state)
        self._redraw()

    def _explain(self) -> None:
        self.pages.strip.restore({"page": "keypoint"})
        self._redraw()

    def _redraw(self) -> None:
        if self.result is not None:
            self.pages.draw(self.result)


VIEW = MatchView
