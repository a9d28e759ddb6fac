"""The rows on their first three components."""

import numpy as np

from eigenscope.labs.pca.result import PcaResult
from eigenscope.subspace.table_pca import component_name
from eigenscope.text import tr
from eigenscope_app.scene import Categories, CloudView, Label, Lines
from eigenscope_app.theme import theme
from eigenscope_app.views.pca.marks import axis_title, group_swatches, row_classes
from eigenscope_app.widgets.colors import faded
from eigenscope_app.widgets.legend import Swatch


class SpacePage(CloudView):
    def __init__(self) -> None:
        super().__init__()
        self.set_axes(names=[component_name(index) for index in range(3)])
        self.viewpoint.change(shading=False)  # scattered rows have no surface to shade
        self._drawn: object = None

    def draw(self, result: PcaResult) -> None:
        if result.scores is not self._drawn:
            self._drawn = result.scores
            scored = ~np.isnan(result.scores[:, 0])
            rows = slice(None) if scored.all() else scored
            swatches = group_swatches(result.data)
            classes = row_classes(result, len(swatches))[rows]
            if result.model.pca.cells_filled:
                swatches += [Swatch("", faded(swatch.color)) for swatch in swatches]
                swatches.append(Swatch(tr("Faded: rows with missing cells"), swatches[-1].color))
            coloring = Categories(classes, swatches)
            self.main.set_cloud(result.scores[rows], coloring)
            deviations = np.sqrt(result.model.variances[:3])
            tips = 2.5 * deviations[:, None] * np.eye(3)[: len(deviations)]
            axes = Lines(np.stack([-tips, tips], axis=1), theme().muted, 1)
            names = (Label(tip, axis_title(result.model.shares, i)) for i, tip in enumerate(tips))
            self.main.set_overlay("axes", axes, *names)
