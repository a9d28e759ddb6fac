"""A table under the 3-D view, where there is room for all its columns."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from eigenscope.text import tr
from eigenscope.workflow.result import Listing
from eigenscope_app.widgets.controls.toolstrip import plain_label
from eigenscope_app.widgets.listing import ListingView


class TablePage(QWidget):
    """One table, as wide and as tall as the page."""

    def __init__(self) -> None:
        super().__init__()
        self.view, self._none = ListingView(), plain_label(tr("None found."), "muted")
        self._none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for child in self.view, self._none:  # in no layout, so that rows never stretch the page
            child.setParent(self)

    def show_listing(self, listing: Listing) -> None:
        self.view.show_listing(replace(listing, title=""))
        self.view.setVisible(bool(listing.rows))
        self._none.setVisible(not listing.rows)
        self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        self.view.fill(self.height())
        self.view.resize(self.width(), self.view.sizeHint().height())
        self._none.resize(self.size())
