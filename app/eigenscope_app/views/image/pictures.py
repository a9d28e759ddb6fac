"""The original, the reconstruction, the error, the basis and the spectrum."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from eigenscope.labs.image import METHODS
from eigenscope.labs.image.result import ImageResult
from eigenscope.text import tr
from eigenscope.vision.codec.blocks import cut_blocks, peak_of
from eigenscope_app.theme import theme
from eigenscope_app.views.image.panes import ErrorPane, Rebuilt, as_tiles
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane
from eigenscope_app.widgets.plots.plot import pen
from eigenscope_app.widgets.plots.scree import ScreePlot
from eigenscope_app.widgets.tiles import Tiles, shade

_TERMS = 5  # of a block's sum that are shown one by one


class BlockSum(Tiles):
    """Above, the block, then each term's pattern and score. Below, the sum so far."""

    def __init__(self) -> None:
        super().__init__(tr("The block as a sum (click it again to close)"))

    def set_sum(self, result: ImageResult, row: int, column: int) -> None:
        coded, basis, side = result.coded, result.coded.basis, result.params.block
        scores = coded.levels(coded.scores[:, row, column]) * (coded.step or 1)
        terms = scores[:, None] * basis.axes
        pixels = result.image[row * side :, column * side :][:side, :side]
        patterns = [*basis.axes[:_TERMS]]
        captions = [tr("Original"), *(f"{score:+.0f} ×" for score in scores[:_TERMS])]
        counts = [*range(len(patterns) + 1)]
        if len(terms) > _TERMS:
            patterns.append(terms[_TERMS:].sum(axis=0))
            captions.append(tr("+ the rest"))
            counts.append(len(terms))
        sums = basis.mean + np.array([terms[:count].sum(axis=0) for count in counts])
        values = np.vstack([cut_blocks(pixels, side), sums]) * (255 / peak_of(result.image))
        blocks = np.rint(values.clip(0, 255)).astype(np.uint8)
        captions += ["0" if basis.universal else tr("Mean"), *(f"Σ {n}" for n in counts[1:])]
        self.columns = len(counts)
        rows = np.vstack([blocks[:1], shade(np.array(patterns)), blocks[1:]])
        self.set_images(as_tiles(rows, basis), captions)


class PicturesPage(QWidget):
    """Clicking a block puts its sum in the place of the basis and the spectrum."""

    _result: ImageResult

    def __init__(self, host: Host, camera: ImageCamera) -> None:
        super().__init__()
        self.original = ImagePane(tr("Original (click a block)"), camera)
        self.rebuilt = ImagePane(tr("Reconstruction"), camera)
        self.error = ErrorPane(camera)
        self.basis = Tiles(tr("Basis (mid-grey is 0)"))
        self.scree = ScreePlot(host, tr("Spectrum"), log=True)
        self.sum = BlockSum()
        self._picked: tuple[int, int] | None = None  # a pixel: it outlasts a change of block size
        for pane in self.original, self.rebuilt, self.error.pane:
            pane.clicked.connect(self._pick)
            pane.set_overlay(self._outline)
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 0, 4, 4)
        grid.setSpacing(0)
        grid.addWidget(self.original, 0, 0, 1, 3)
        grid.addWidget(self.rebuilt, 0, 3, 1, 3)
        grid.addWidget(self.error, 1, 0, 1, 2)
        grid.addWidget(self.basis, 1, 2, 1, 2)
        grid.addWidget(self.scree, 1, 4, 1, 2)
        grid.addWidget(self.sum, 1, 2, 1, 4)
        for column in range(6):
            grid.setColumnStretch(column, 1)
        grid.setRowStretch(0, 4)
        grid.setRowStretch(1, 3)
        self.sum.hide()

    def draw(self, result: ImageResult) -> None:
        if self._picked and result.image is not self._result.image:
            self._picked = None
        self._result, coded = result, result.coded
        self.original.set_image(result.image)
        self.rebuilt.set_source(Rebuilt(coded), coded.shape)
        self.rebuilt.set_title(f"{METHODS[result.params.method]}, M = {len(coded.scores)}")
        self.error.set_coded(result, coded)
        self.basis.set_patterns(as_tiles(coded.basis.axes, coded.basis))
        self.scree.set_shares(result.shares, len(coded.scores))
        self._show_sum()

    def _block(self) -> tuple[int, int] | None:
        """The picked block's row and column."""
        side = self._result.params.block
        return self._picked and (self._picked[1] // side, self._picked[0] // side)

    def _pick(self, x: float, y: float) -> None:
        before, (height, width) = self._block(), self._result.image.shape[:2]
        self._picked = (min(round(x), width - 1), min(round(y), height - 1))
        if self._block() == before:
            self._picked = None
        self._show_sum()
        self.update()

    def _show_sum(self) -> None:
        place = self._block()
        self.sum.setVisible(place is not None)
        self.basis.setVisible(place is None)
        self.scree.setVisible(place is None)
        if place is not None:
            self.sum.set_sum(self._result, *place)

    def _outline(self, painter: QPainter, scale: float) -> None:
        if place := self._block():
            side = self._result.params.block
            square = QRectF(place[1] * side - 0.5, place[0] * side - 0.5, side, side)
            grow = max(0.0, 5 / scale - side / 2)  # visible however small the block is
            painter.setPen(pen(theme().highlight, 2))
            painter.drawRect(square.adjusted(-grow, -grow, grow, grow))
