"""The reconstruction and its error, worked out only for the pixels on screen."""

from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from eigenscope.arrays import Array
from eigenscope.labs.image.result import ImageResult
from eigenscope.text import tr
from eigenscope.vision.codec.bases import Basis
from eigenscope.vision.codec.blocks import peak_of
from eigenscope.vision.codec.coded_image import CodedImage
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.image_pane import ImageCamera, ImagePane, Patch
from eigenscope_app.widgets.legend import ColorBar


@dataclass(frozen=True)
class Rebuilt:
    coded: CodedImage
    average: bool = True

    def __call__(self, area: QRect, shrink: int) -> Patch:
        block = self.coded.basis.block
        stride = max(1, shrink // block)
        down = slice(area.top() // block, area.bottom() // block + 1, stride)
        across = slice(area.left() // block, area.right() // block + 1, stride)
        pixels = self.coded.rebuild(down, across, min(shrink, block), self.average)
        return Patch(pixels, across.start * block, down.start * block, shrink)


@dataclass(frozen=True, eq=False)
class Error:
    """From afar it shows single pixels' errors, because averaged ones would cancel."""

    image: Array
    coded: CodedImage
    scale: ColorScale

    def __call__(self, area: QRect, shrink: int) -> Patch:
        patch = Rebuilt(self.coded, average=False)(area, shrink)
        original = np.atleast_3d(self.image)[patch.top :: shrink, patch.left :: shrink]
        height, width = np.minimum(original.shape[:2], patch.pixels.shape[:2])
        error = cv2.absdiff(original[:height, :width], patch.pixels[:height, :width])
        worst = np.maximum.reduce(cv2.split(error))
        colors = np.vstack([self.scale.table, self.scale.table[-1:]])[:, None]
        levels = cv2.convertScaleAbs(worst, alpha=255 / self.scale.high * 255 / peak_of(self.image))
        return patch._replace(pixels=cv2.applyColorMap(levels, colors))


class ErrorPane(QWidget):
    def __init__(self, camera: ImageCamera) -> None:
        super().__init__()
        self.pane = ImagePane(tr("Error (levels)"), camera)
        self.bar = ColorBar()
        vbox(self, self.pane, self.bar)

    def set_coded(self, result: ImageResult, coded: CodedImage) -> None:
        if getattr(self.pane.source, "coded", None) is not coded:
            scale = ColorScale(0, result.error_range)
            self.bar.set_scale(scale)
            self.pane.set_source(Error(result.image, coded, scale), coded.shape)


def as_tiles(rows: Array, basis: Basis) -> Array:
    """Rows (n, d) as blocks (n, side, side, channels)."""
    return rows.reshape(len(rows), basis.block, basis.block, -1)
