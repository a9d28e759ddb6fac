"""One keypoint explained: its patch, its descriptor, what PCA keeps of it, and its neighbours."""

import math
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QHBoxLayout

from eigenscope.arrays import Array, Floats
from eigenscope.labs.match.result import MatchResult
from eigenscope.text import tr
from eigenscope.vision.matching.scale_space import patch
from eigenscope_app.theme import DARK, theme
from eigenscope_app.views.match.pair import Marks, MatchSelection, PairPage, links, pixel_pen
from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane
from eigenscope_app.widgets.legend import Legend, Swatch

_SIDE = 160  # pixels of a patch, which is five cells wide
_CELL = _SIDE / 5
_MIDDLE = (_SIDE - 1) / 2
_FULL_ARM = 150  # a descriptor's entries seldom pass this, since SIFT clips them


class KeypointCard(ImagePane):
    """A patch, with the 4 × 4 cells on it and, in each, an arm for each of 8 directions."""

    descriptor: Floats | None = None

    def __init__(self) -> None:
        super().__init__(" ")

    def show_patch(self, title: str, pixels: Array, degrees: float) -> None:
        self.set_title(title)
        self.set_image(pixels)
        self.set_overlay(partial(_paint_frame, degrees))

    def show_descriptor(self, title: str, pixels: Array, descriptor: Floats, color: str) -> None:
        self.descriptor = descriptor
        self.set_title(title)
        self.set_image(pixels // 2)
        self.set_overlay(partial(_paint_arms, descriptor, color))


class KeypointPage(PairPage):
    def __init__(self, camera: ImageCamera, selection: MatchSelection) -> None:
        super().__init__(camera)
        self._selection = selection
        self._result: MatchResult | None = None
        self.patch, self.whole, self.rebuilt, self.nearest, self.second = self._cards = [
            KeypointCard() for _ in range(5)
        ]
        cards = QHBoxLayout()
        for card in self._cards:
            card.setMinimumHeight(round(120 * theme().scale))
            cards.addWidget(card, 1)
        self.column.addLayout(cards, 3)
        key = tr("Gradient strength in 8 directions, in each of 4 × 4 cells")
        self.column.addWidget(Legend([Swatch(key, theme().muted, "cross")]))
        self.pane.clicked.connect(self._pick)

    def draw(self, result: MatchResult) -> None:
        self._result, index, colors = result, self._selection.index(result), theme()
        (first, second), places = result.features, result.sheet.places
        everyone = np.vstack([places[0].apply(first.points), places[1].apply(second.points)])
        marks = [Marks(everyone, colors.inlier, 5)]
        swatches = [Swatch(tr("Keypoints: click one"), colors.inlier)]
        for card in self._cards:
            card.setVisible(index is not None)
        if index is None:
            self.pane.set_title(result.no_model or " ")
        else:
            self._explain(result, index)
            for card, rank, label, color, bright in (
                (self.second, 1, tr("Second nearest"), colors.rival, DARK.rival),
                (self.nearest, 0, tr("Nearest"), colors.model, DARK.model),
            ):
                other = result.matches.nearest[index, rank]
                card.setVisible(bool(other >= 0))
                if other >= 0:
                    pixels = patch(second, other, _SIDE)
                    card.show_descriptor(label, pixels, second.descriptors[other], bright)
                    link = links(result, first.points[[index]], second.points[[other]])
                    marks.append(Marks(link, color, 11, 2.5))
                    distance = result.matches.distances[index, rank]
                    swatches.insert(1, Swatch(f"{label}: {distance:.0f}", color, "line"))
            marks.append(Marks(places[0].apply(first.points[[index]]), colors.highlight, 12))
            swatches.insert(1, Swatch(tr("Chosen"), colors.highlight))
        self.pane.show_pair(result, marks)
        self.legend.set_swatches(swatches)

    def _explain(self, result: MatchResult, index: int) -> None:
        first, ratio = result.features[0], result.matches.ratios[index]
        descriptor, degrees = first.descriptors[index], first.frames[index, 3]
        rebuilt = result.basis.rebuild(descriptor[None], result.components)[0]
        turned = patch(first, index, _SIDE)
        title = tr("Patch, {degrees:.0f}°", degrees=-degrees % 360)
        self.patch.show_patch(title, patch(first, index, _SIDE, upright=True), degrees)
        self.whole.show_descriptor(tr("Descriptor"), turned, descriptor, DARK.highlight)
        title = tr("From {count} of 128", count=result.components)
        self.rebuilt.show_descriptor(title, turned, rebuilt, DARK.highlight)
        if ratio < result.matches.ratio:
            self.pane.set_title(tr("Ratio {ratio:.2f}: a match", ratio=ratio))
        else:
            self.pane.set_title(tr("Ratio {ratio:.2f}: too ambiguous to match", ratio=ratio))

    def _pick(self, x: float, y: float) -> None:
        """On the second photo, a click picks the keypoint whose nearest neighbour lies there."""
        if self._result is None or not len(self._result.features[0]):
            return
        (first, second), places = self._result.features, self._result.sheet.places
        gaps = places[0].distances(first.points, (x, y))
        if len(second):
            partners = second.points[self._result.matches.nearest[:, 0]]
            gaps = np.minimum(gaps, places[1].distances(partners, (x, y)))
        self._selection.pick(first.points[np.lexsort((self._result.matches.ratios, gaps))[0]])


def arms(descriptor: Floats) -> Floats:
    """Lines (128, 2, 2) on a turned patch. Cells go by rows, and directions anticlockwise."""
    row, column, direction = np.unravel_index(np.arange(128), (4, 4, 8))
    centres = _MIDDLE + _CELL * (np.column_stack([column, row]) - 1.5)
    angles = direction * math.pi / 4
    lengths = 0.5 * _CELL * descriptor.clip(0) / _FULL_ARM
    reach = lengths[:, None] * np.column_stack([np.cos(angles), -np.sin(angles)])
    return np.stack([centres, centres + reach], axis=1)


def _paint_cells(painter: QPainter, scale: float, alpha: float) -> None:
    painter.setPen(pixel_pen(scale, "#ffffff", 1, alpha=alpha))
    for step in np.arange(-2, 3) * _CELL:
        painter.drawLine(QPointF(step, -2 * _CELL), QPointF(step, 2 * _CELL))
        painter.drawLine(QPointF(-2 * _CELL, step), QPointF(2 * _CELL, step))


def _paint_arms(descriptor: Floats, color: str, painter: QPainter, scale: float) -> None:
    path = pg.arrayToQPath(*arms(descriptor).reshape(-1, 2).T, connect="pairs")
    painter.strokePath(path, pixel_pen(scale, color, max(1.3, 1.2 * scale)))
    painter.translate(_MIDDLE, _MIDDLE)
    _paint_cells(painter, scale, 0.25)


def _paint_frame(degrees: float, painter: QPainter, scale: float) -> None:
    """The cells as they lie in the photo, and an arrow along the dominant gradient."""
    painter.translate(_MIDDLE, _MIDDLE)
    painter.rotate(degrees)
    _paint_cells(painter, scale, 0.6)
    arrow, tip, radius = QPainterPath(), 1.8 * _CELL, _CELL / 3
    arrow.addEllipse(QRectF(-radius, -radius, 2 * radius, 2 * radius))
    for start in QPointF(0, 0), QPointF(tip - 9, -6), QPointF(tip - 9, 6):
        arrow.moveTo(start)
        arrow.lineTo(tip, 0)
    painter.strokePath(arrow, pixel_pen(scale, "#000000", 4, alpha=0.5))
    painter.strokePath(arrow, pixel_pen(scale, DARK.highlight, 2))
