"""The first photo warped onto the second. Only the pixels in sight are ever warped."""

import math

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from eigenscope.arrays import Floats
from eigenscope.labs.match.result import MatchResult
from eigenscope.text import tr
from eigenscope.vision.matching.mosaic import Style, canvas, combine, rgba
from eigenscope.vision.matching.warps import local_slopes
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.toolstrip import ToolStrip
from eigenscope_app.widgets.image_pane import ImagePane, Patch, Pyramid


class OverlayPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._result: MatchResult | None = None
        self._pyramids: list[Pyramid] = []
        self.strip = ToolStrip()
        styles = {"blend": tr("Blend"), "checker": tr("Checkerboard"), "stitch": tr("Stitched")}
        self.strip.add_segments("style", styles, self._redraw)
        self.strip.add_stretch()
        self.pane = ImagePane(" ")
        vbox(self, self.strip, (self.pane, 1))

    def _redraw(self, _: str) -> None:
        if self._result is not None:
            self.draw(self._result)

    def draw(self, result: MatchResult) -> None:
        self._result = result
        self.strip.setEnabled(result.homography is not None)
        if result.homography is None:
            self.pane.set_title(tr("No homography"))
            self.pane.set_image(result.sheet.pixels)
            return
        known = {id(pyramid.levels[0]): pyramid for pyramid in self._pyramids}
        self._pyramids = pyramids = [known.get(id(p)) or Pyramid(p) for p in result.photos]
        style: Style = self.strip.value("style")
        placed, shape = canvas(*result.photos, result.homography.matrix, style)
        matrices = (placed @ result.homography.matrix, placed)

        def source(area: QRect, shrink: int) -> Patch:
            left, top = area.left() // shrink * shrink, area.top() // shrink * shrink
            size = ((area.bottom() - top) // shrink + 1, (area.right() - left) // shrink + 1)
            to_patch = np.linalg.inv(_enlargement(shrink, left, top))
            small = [_level(p, to_patch @ m) for p, m in zip(pyramids, matrices, strict=True)]
            (first, one), (second, two) = small
            pixels, mask = combine((first.pixels, second.pixels), (one, two), size, style)
            pixels = rgba(pixels)
            pixels[..., 3] = mask
            return Patch(pixels, left, top, shrink)

        self.pane.set_title(tr("The first photo, warped onto the second"))
        self.pane.set_source(source, shape)


def _level(pyramid: Pyramid, matrix: Floats) -> tuple[Patch, Floats]:
    """The smallest copy of a photo that loses nothing under `matrix`, and the matrix for it."""
    shape = pyramid.levels[0].shape
    gain = np.linalg.norm(local_slopes(shape, matrix), 2)
    whole = pyramid(
        QRect(0, 0, shape[1], shape[0]), 1 << max(0, int(0.01 - math.log2(gain + 1e-6)))
    )
    return whole, matrix @ _enlargement(whole.shrink, 0, 0)


def _enlargement(factor: int, left: int, top: int) -> Floats:
    """From the pixels of a patch to those of its picture."""
    return np.array(
        [[factor, 0, left + (factor - 1) / 2], [0, factor, top + (factor - 1) / 2], [0, 0, 1]]
    )
