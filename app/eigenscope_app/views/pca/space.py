"""The rows on their first three components."""

import numpy as np

from eigenscope.labs.pca.result import PcaResult, component_name
from eigenscope_app.views.pca.marks import group_swatches
from eigenscope_app.widgets.cloud import Categories, CloudView


class SpacePage(CloudView):
    def __init__(self) -> None:
        super().__init__()
        self.set_axes(names=[component_name(index) for index in range(3)])
        self._drawn: object = None

    def draw(self, result: PcaResult) -> None:
        if result.scores is not self._drawn:
            self._drawn = result.scores
            scored = ~np.isnan(result.scores[:, 0])
            rows = slice(None) if scored.all() else scored
            coloring = Categories(result.data.groups.index[rows], group_swatches(result.data))
            self.main.set_cloud(result.scores[rows], coloring)
