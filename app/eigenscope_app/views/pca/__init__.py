"""The PCA lab's pages. A table of two columns can also be seen, and edited, as points."""

from PySide6.QtWidgets import QToolButton

from eigenscope.labs.pca.result import PcaResult
from eigenscope.text import tr
from eigenscope_app.views.base import View
from eigenscope_app.views.pca.loadings import LoadingsPage
from eigenscope_app.views.pca.page import Page
from eigenscope_app.views.pca.plane import PlanePlot
from eigenscope_app.views.pca.scores import Biplot
from eigenscope_app.widgets.controls.pages import Pages
from eigenscope_app.widgets.host import Host


def _space_page() -> object:
    from eigenscope_app.views.pca.space import SpacePage  # the 3-D view is slow to import

    return SpacePage()


class PcaView(View[PcaResult]):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.pages = Pages(
            {
                "points": (tr("Scatter"), lambda: Page(host, PlanePlot(host))),
                "scores": (tr("Scores"), lambda: Page(host, Biplot(host))),
                "space": (tr("Scores in 3-D"), _space_page),
                "loadings": (tr("Loadings"), LoadingsPage),
            }
        )
        self.column.addWidget(self.pages)
        self._flat = True

    def draw(self, result: PcaResult) -> None:
        flat, strip = result.data.points is not None, self.pages.strip
        self.pages.draw(result)
        if flat != self._flat:
            self._flat = flat
            for button in strip.findChildren(QToolButton, "page.points"):
                button.setVisible(flat)
            if flat or strip.value("page") == "points":
                strip.restore({"page": "points" if flat else "scores"})


VIEW = PcaView
