"""What is shown of a clicked point: its figures on a card, and its patch in the scene."""

import numpy as np
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from eigenscope.labs.curvature.probes import Spot
from eigenscope.labs.curvature.result import SURFACES, CurvatureResult
from eigenscope.text import tr
from eigenscope.workflow.result import format_value
from eigenscope_app.scene import Label, Lines, Markers, Mesh
from eigenscope_app.scene.overlays import Overlay
from eigenscope_app.theme import theme
from eigenscope_app.widgets.rows import fact_rows


class PointCard(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("point_card")
        self.setStyleSheet(
            f"#point_card {{ background: {theme().window}; border: 1px solid {theme().border};"
            " border-radius: 6px; }"
        )
        self.facts = fact_rows()
        self.facts.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 27)
        grid = QGridLayout(self)
        grid.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        grid.addWidget(self.facts)
        self.move(8, 4)
        self.hide()

    def show_spot(self, spot: Spot, result: CurvatureResult) -> None:
        own = spot.curvature
        facts = [(axis, f"{value:.11g}") for axis, value in zip("xyz", spot.point, strict=True)]
        facts.append((tr("Surface type"), SURFACES[own.surface_type[0]]))
        if own.valid[0]:
            names = {"mean": "H", "gaussian": "K", "k1": "k₁", "k2": "k₂"}
            names |= {"shape_index": tr("Shape index"), "radius": tr("Radius")}
            for key, name in names.items():
                facts.append((name, f"{getattr(own, key)[0]:.4g} {result.unit_of(key)}".strip()))
            facts.append((tr("Neighbours"), format_value(spot.count)))
            facts.append((tr("Normal"), " ".join(f"{part:z.3f}" for part in own.normals[0])))
        self.facts.show_items(facts)
        self.show()
        self.raise_()


def spot_overlays(spot: Spot) -> list[Overlay]:
    """The neighbours, the patch with its two lines of curvature, and the normal."""
    colors, own, patch = theme(), spot.curvature, spot.patch
    marker = Markers(spot.point[None], colors.text, 8)
    if not own.valid[0]:
        return [marker]
    quarter = patch.shape[1] // 4
    lines = [np.vstack([patch[::-1, at + 2 * quarter], patch[:, at]]) for at in (0, quarter)]
    tip = spot.point + 0.8 * own.radius[0] * own.normals[0]
    return [
        Mesh.grid(patch, colors.inlier, 0.35),
        Markers(spot.neighbours, colors.inlier, 2),
        Lines(np.array(lines), colors.text, 1.5),
        Lines(np.array([spot.point, tip]), colors.text, 1.5, dashed=True),
        marker,
        Label(lines[0][-1], "k₁"),
    ]
