"""The image lab's pages. All their pictures zoom together."""

from collections.abc import Mapping
from typing import Any

from eigenscope.labs.image.result import ImageResult
from eigenscope.text import tr
from eigenscope_app.views.base import View
from eigenscope_app.views.image.learning import LearningPage
from eigenscope_app.views.image.pictures import PicturesPage
from eigenscope_app.views.image.size import SizePage
from eigenscope_app.views.image.wipe import WipePage
from eigenscope_app.widgets.controls.pages import Pages
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImageCamera


class ImageView(View[ImageResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.camera = ImageCamera()
        self._shape: tuple[int, ...] = ()
        self.pages = Pages(
            {
                "pictures": (tr("Pictures"), lambda: PicturesPage(host, self.camera)),
                "wipe": (tr("Wipe"), lambda: WipePage(host, self.camera)),
                "learning": (tr("Learning"), lambda: LearningPage(host, self.camera)),
                "size": (tr("Size"), lambda: SizePage(host, self.camera)),
            }
        )
        self.pages.strip.add_button("fit", tr("Fit"), tr("Show everything."), self.camera.move)
        self.column.addWidget(self.pages)

    def draw(self, result: ImageResult) -> None:
        if result.image.shape != self._shape:
            self._shape = result.image.shape
            self.camera.move()
        self.pages.draw(result)

    def state(self) -> dict[str, Any]:
        return super().state() | {"camera": list(self.camera.place)}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        if "camera" in state:
            self.camera.move(state["camera"])


VIEW = ImageView
