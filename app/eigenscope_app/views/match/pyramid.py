"""The difference-of-Gaussian pyramid, level by level, with the keypoints found in each."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from eigenscope.arrays import Array, Floats, Floats32
from eigenscope.labs.match.result import MatchResult
from eigenscope.text import tr
from eigenscope.vision.matching.features import Features, shrink
from eigenscope.vision.matching.scale_space import LAYERS, differences, octave_count, sigma
from eigenscope.workflow.cache import stage
from eigenscope_app.theme import LIGHT
from eigenscope_app.views.match.pair import MatchSelection, pixel_pen
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.controls.toolstrip import ToolStrip, set_options
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.image_pane import ImagePane, Patch
from eigenscope_app.widgets.legend import ColorBar, Legend, Swatch

_THUMBNAIL_PIXELS = 40_000
_MOST_RINGS = 3000

Octave = tuple[list[Floats32], ColorScale, list[Array]]


@stage
def _octave(grey: Array, octave: int) -> Octave:
    """The levels, one colour scale for them all, and a thumbnail of each."""
    levels = differences(grey, octave)
    scale = ColorScale.fit(levels[2], True, tr("Difference of Gaussians"), tr("levels"), tail=0.3)
    return levels, scale, [scale.rgb(shrink(level, _THUMBNAIL_PIXELS)[0]) for level in levels]


class PyramidPage(QWidget):
    def __init__(self, host: Host, selection: MatchSelection) -> None:
        super().__init__()
        self._host, self._selection = host, selection
        self._result: MatchResult | None = None
        self._asked: tuple[object, ...] = ()
        self.rings: Floats = np.empty((0, 3))  # x, y and radius on the level in sight
        self._points: Floats = np.empty((0, 2))  # the same keypoints in the photo
        self.strip = strip = ToolStrip()
        strip.add_segments("photo", {"first": tr("First"), "second": tr("Second")}, self._redraw)
        self._octaves = strip.add_menu("octave", tr("Octave"), {}, self._redraw)
        layers = {str(layer): str(layer) for layer in range(LAYERS + 2)}
        self._layers = strip.add_menu("layer", tr("Level"), layers, self._redraw)
        strip.add_stretch()
        self.pane, self.bar = ImagePane(" "), ColorBar()
        self.pane.set_overlay(self._paint)
        self.pane.clicked.connect(self._pick)
        self.thumbnails = [ImagePane(" ") for _ in layers]
        side = QVBoxLayout()
        for layer, thumbnail in enumerate(self.thumbnails):
            thumbnail.setCursor(Qt.CursorShape.PointingHandCursor)
            thumbnail.clicked.connect(lambda *_, to=layer: self._layers.setCurrentIndex(to))
            side.addWidget(thumbnail, 1)
        pictures, keys = QHBoxLayout(), QHBoxLayout()
        pictures.addWidget(self.pane, 5)
        pictures.addLayout(side, 1)
        keys.addWidget(Legend([Swatch(tr("Keypoints"), LIGHT.muted, "ring")]), 1)
        keys.addWidget(self.bar, 4)
        vbox(self, strip, (pictures, 1), keys)
        self._layers.setCurrentIndex(2)

    def draw(self, result: MatchResult) -> None:
        self._result, fresh = result, not self._octaves.count()
        features = result.features[self.strip.value("photo") == "second"]
        octaves = range(-1, octave_count(features.grey) - 1)
        set_options(self._octaves, {str(octave): f"×{2.0**-octave:g}" for octave in octaves})
        if fresh:
            self._octaves.setCurrentIndex(min(2, len(octaves) - 1))
        octave, layer = int(self.strip.value("octave")), int(self.strip.value("layer"))
        if (features, octave, layer) != self._asked:
            self._asked = (features, octave, layer)
            self._host.compute(
                "pyramid",
                lambda: _octave(features.grey, octave),
                lambda made: self._show(features, octave, layer, made),
            )

    def _redraw(self, _: str) -> None:
        if self._result is not None:
            self.draw(self._result)

    def _show(self, features: Features, octave: int, layer: int, made: Octave) -> None:
        levels, scale, thumbnails = made
        here = (features.levels == (octave, layer)).all(axis=1)
        self.rings = features.frames[here, :3] * (1, 1, 0.5**0.5) / 2.0**octave
        self._points = features.points[here]

        def source(area: QRect, step: int) -> Patch:
            rows = slice(area.top(), area.bottom() + 1, step)
            columns = slice(area.left(), area.right() + 1, step)
            return Patch(scale.rgb(levels[layer][rows, columns]), area.left(), area.top(), step)

        blur = f"σ = {sigma(octave, layer):.3g} px"
        if 1 <= layer <= LAYERS:
            self.pane.set_title(tr("{blur}: {count:,} keypoints", blur=blur, count=len(self.rings)))
        else:
            self.pane.set_title(tr("{blur}: only a neighbour of the levels searched", blur=blur))
        self.pane.set_source(source, levels[layer].shape)
        self.bar.set_scale(scale)
        for number, (pane, pixels) in enumerate(zip(self.thumbnails, thumbnails, strict=True)):
            pane.set_title(f"{'▸ ' * (number == layer)}σ = {sigma(octave, number):.3g}")
            pane.set_image(pixels)

    def _paint(self, painter: QPainter, scale: float) -> None:
        painter.setPen(pixel_pen(scale, LIGHT.text, 1.3))  # the map is light in both themes
        for x, y, radius in self.rings[:_MOST_RINGS].tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def _pick(self, x: float, y: float) -> None:
        if len(self.rings) and self.strip.value("photo") == "first":
            gaps = np.hypot(*(self.rings[:, :2] - (x, y)).T) - self.rings[:, 2]
            if gaps.min() <= 0:
                self._selection.pick(self._points[gaps.argmin()])
