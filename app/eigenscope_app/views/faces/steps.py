"""The selected face on its way through the pipeline, and the components that it is made of."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from eigenscope.arrays import Array
from eigenscope.labs.faces import pictures
from eigenscope.labs.faces.result import FacesResult
from eigenscope.text import tr
from eigenscope.vision.faces.planes import to_pixels
from eigenscope.vision.faces.recognition import Recognition
from eigenscope_app.views.faces.selection import FaceSelection
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImagePane
from eigenscope_app.widgets.plots.scree import ScreePlot
from eigenscope_app.widgets.tiles import Tiles

Titled = list[tuple[str, Array]]
_MOST_PATTERNS = 40


class _Page(QWidget):
    def __init__(self, host: Host, selection: FaceSelection, panes: int) -> None:
        super().__init__()
        self.host, self.selection = host, selection
        self.panes = [ImagePane(" ") for _ in range(panes)]
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(4, 0, 4, 4)
        self.grid.setSpacing(2)
        self.key = plain_label(tr("In signed pictures, mid-grey is zero."), "muted")

    def _show(self, titled: Titled) -> None:
        for index, pane in enumerate(self.panes):
            pane.setVisible(index < len(titled))
        for pane, (title, image) in zip(self.panes, titled, strict=False):
            pane.set_title(title)
            pane.set_image(image)


class PipelinePage(_Page):
    def __init__(self, host: Host, selection: FaceSelection) -> None:
        super().__init__(host, selection, 6)
        for index, pane in enumerate(self.panes):
            self.grid.addWidget(pane, *divmod(index, 3))
        self.grid.addWidget(self.key, 2, 0, 1, 3)

    def draw(self, result: FacesResult) -> None:
        work = partial(_pipeline, result.recognition, *self.selection.face(result))
        self.host.compute("pipeline", work, self._show)


class BasisPage(_Page):
    def __init__(self, host: Host, selection: FaceSelection) -> None:
        super().__init__(host, selection, 3)
        self.tiles, self.scree = Tiles(""), ScreePlot(host, tr("Scatter along each component"))
        for index, pane in enumerate(self.panes):
            self.grid.addWidget(pane, index, 0)
            self.grid.setRowStretch(index, 1)
        self.grid.addWidget(self.tiles, 0, 1, 2, 1)
        self.grid.addWidget(self.scree, 2, 1)
        self.grid.addWidget(self.key, 3, 0, 1, 2)
        self.grid.setColumnStretch(0, 1)
        self.grid.setColumnStretch(1, 4)
        self.scree.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def draw(self, result: FacesResult) -> None:
        found = result.recognition
        self.scree.set_shares(found.embedding.space.shares, found.components)
        work = partial(_basis, found, *self.selection.face(result))
        self.host.compute("basis", work, self._show_basis)

    def _show_basis(self, basis: tuple[Titled, str, Array]) -> None:
        titled, self.tiles.title, patterns = basis
        self._show(titled)
        self.tiles.set_patterns(patterns)


def _pipeline(found: Recognition, image: Array, file: str) -> Titled:
    steps, planes = found.pipeline, pictures.planes_of(image, found)
    bands = tr("Wavelet bands") if steps.levels else tr("No wavelet")
    titled = [(file, image), (bands, pictures.band_mosaic(image, found))]
    # A grey face has one plane, which is also its R and its Y.
    letters = steps.color.upper() if len(planes) > 1 or steps.color in ("riq", "yiq") else ""
    for index, letter in enumerate(letters):
        if index >= len(planes):
            blank = np.full(planes.shape[1:], 128, np.uint8)
            titled.append((tr("{plane} is empty: a grey face", plane=letter), blank))
        else:
            shade = pictures.signed if letter in "IQ" else pictures.levels
            titled.append((tr("{plane} plane", plane=letter), shade(planes[index])))
    titled.insert(2, _rebuilt(found, planes))
    return titled


def _basis(found: Recognition, image: Array, file: str) -> tuple[Titled, str, Array]:
    space, planes = found.embedding.space, pictures.planes_of(image, found)
    titled = [
        (tr("Mean face"), pictures.picture(space.mean, found)),
        (file, pictures.picture(planes, found)),
        _rebuilt(found, planes),
    ]
    titles = {
        "pca": tr("Eigenfaces"),
        "fisher": tr("Fisherfaces"),
        "2dpca": tr("What each component adds to the mean face"),
    }
    patterns = space.patterns(planes, min(found.components, _MOST_PATTERNS))
    return titled, titles[found.pipeline.subspace], to_pixels(patterns, found.pipeline.color)


def _rebuilt(found: Recognition, planes: Array) -> tuple[str, Array]:
    rebuilt = found.embedding.space.rebuild(planes, found.components)
    return tr("Rebuilt from {count}", count=found.components), pictures.picture(rebuilt, found)
