"""The two photos side by side, with lines, dots and outlines on them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from eigenscope.arrays import Floats, Mask
from eigenscope.consensus.models.homography import Homography
from eigenscope.labs.match.result import MatchResult
from eigenscope.vision.matching.warps import corners, outline
from eigenscope_app.style import pixel_ratio
from eigenscope_app.theme import theme
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane, title_height
from eigenscope_app.widgets.legend import Legend
from eigenscope_app.widgets.plots.plot import brush, pen

_MOST_LINES = 90  # of the matches in sight; more would hide the photos. Every match has its dots.
_VEIL = 0.3  # over the photos, so that the marks stand out


class MatchSelection(QObject):
    """The chosen keypoint of the first photo, kept as a position so that it outlives results."""

    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.point: list[float] | None = None

    def pick(self, point: Floats) -> None:
        self.point = point.tolist()
        self.picked.emit()

    def index(self, result: MatchResult) -> int | None:
        """Until one is picked, a large keypoint with a clear match."""
        first, ratios = result.features[0], result.matches.ratios
        if not len(first):
            return None
        if self.point is None:
            large = np.argsort(np.abs(np.log(first.frames[:, 2] / 8)))[: 1 + len(first) // 10]
            return int(large[ratios[large].argmin()])
        # One position may have several orientations.
        return int(np.lexsort((ratios, np.hypot(*(first.points - self.point).T)))[0])


class Marks(NamedTuple):
    """Positions on the sheet: dots (n, 2), or pairs of them (n, 2, 2) to join by lines."""

    points: Floats
    color: str
    size: float = 5
    width: float = 1


class Outline(NamedTuple):
    points: Floats
    color: str
    dash: bool = False


class PairPane(ImagePane):
    """It is no taller than its picture needs, so that whatever lies below gets the rest."""

    def __init__(self, camera: ImageCamera) -> None:
        super().__init__(" ", camera)
        self.marks: Sequence[Marks] = ()
        self.outlines: Sequence[Outline] = ()
        self.set_overlay(self._paint)

    def show_pair(
        self, result: MatchResult, marks: Sequence[Marks], outlines: Sequence[Outline] = ()
    ) -> None:
        self.marks, self.outlines = marks, outlines
        self.set_image(result.sheet.pixels)
        self._fit_height()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        aspect = self.image_size.height() / self.image_size.width()
        self.setMaximumHeight(max(120, math.ceil(self.width() * aspect) + title_height(self)))

    def _paint(self, painter: QPainter, scale: float) -> None:
        seen = self.to_widget().inverted()[0].mapRect(self.picture_rect())
        painter.fillRect(seen, brush(theme().canvas, _VEIL))
        middle, half = (seen.center().x(), seen.center().y()), (seen.width() / 2, seen.height() / 2)
        in_sight = [np.all(np.abs(marks.points - middle) <= half, axis=-1) for marks in self.marks]
        lines = [
            marks.points[np.any(visible, axis=1)] if visible.ndim == 2 else np.empty((0, 2, 2))
            for marks, visible in zip(self.marks, in_sight, strict=True)
        ]
        step = 1 + sum(map(len, lines)) // _MOST_LINES
        for marks, visible, own in zip(self.marks, in_sight, lines, strict=True):
            painter.setPen(pixel_pen(scale, marks.color, marks.width, alpha=0.9))
            ends = own[:: step if marks.width == 1 else 1].reshape(-1, 2)
            if len(ends):
                painter.drawPath(pg.arrayToQPath(*ends.T, connect="pairs"))
            _paint_dots(painter, scale, marks.points[visible], marks.color, marks.size)
        for shape in self.outlines:
            if len(shape.points):
                path = pg.arrayToQPath(*np.vstack([shape.points, shape.points[:1]]).T)
                if not shape.dash:  # a dashed one often lies on another
                    painter.strokePath(path, pixel_pen(scale, theme().canvas, 5, alpha=0.8))
                width = 1.5 if shape.dash else 3
                painter.strokePath(path, pixel_pen(scale, shape.color, width, shape.dash))


class PairPage(QWidget):
    """The pair, its legend, and room below."""

    def __init__(self, camera: ImageCamera) -> None:
        super().__init__()
        self.pane, self.legend = PairPane(camera), Legend()
        self.column = vbox(self, (self.pane, 7), self.legend)


def pixel_pen(scale: float, color: str, width: float, dash: bool = False, alpha: float = 1) -> QPen:
    """For an overlay drawn at `scale`. Unlike a cosmetic pen, it grows with an exported figure."""
    style = pen(color, width / scale / pixel_ratio(), dash, alpha)
    style.setCosmetic(False)
    return style


def _paint_dots(painter: QPainter, scale: float, points: Floats, color: str, size: float) -> None:
    """Dots with a rim, which show on any photo. A crowd gets plain squares, which are fast."""
    x, y = points.T.copy()
    crowd = len(x) > 1200
    for style in (
        [pixel_pen(scale, color, 0.6 * size)]
        if crowd
        else [pixel_pen(scale, theme().canvas, size + 2, alpha=0.9), pixel_pen(scale, color, size)]
    ):
        style.setCapStyle(Qt.PenCapStyle.SquareCap if crowd else Qt.PenCapStyle.RoundCap)
        painter.setPen(style)
        if len(x):
            painter.drawPointsNp(x, y)


def links(result: MatchResult, src: Floats, dst: Floats) -> Floats:
    """Matches as pairs of positions on the sheet (n, 2, 2)."""
    first, second = result.sheet.places
    return np.stack([first.apply(src), second.apply(dst)], axis=1)


def match_marks(result: MatchResult, inliers: Mask) -> list[Marks]:
    every = links(result, result.registration.src, result.registration.dst)
    return [Marks(every[~inliers], theme().outlier), Marks(every[inliers], theme().inlier)]


def frame(result: MatchResult, homography: Homography) -> Floats:
    """Where on the sheet a homography puts the first photo's border, within the second photo."""
    first, second = result.photos
    polygon = outline(first.shape, homography.matrix, corners(second.shape))
    return result.sheet.places[1].apply(polygon)
