"""A read-only table that is as tall as its rows, and can be copied into a spreadsheet."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView, QWidget

from eigenscope.workflow.result import Listing, format_value
from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.toolstrip import plain_label

_Index = QModelIndex | QPersistentModelIndex
_TEXT, _ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_ROWS_MEASURED = 30


class _Model(QAbstractTableModel):
    listing = Listing("", "", (), ())

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.listing.rows)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self.listing.columns)

    def text(self, row: int, column: int) -> str:
        return format_value(self.listing.rows[row][column], self.listing.columns[column].format)

    def data(self, index: _Index, role: int = _TEXT) -> Any:
        if role == _TEXT:
            return self.text(index.row(), index.column())
        return self._alignment(index.column()) if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        return self.listing.columns[section].title if role == _TEXT else self._alignment(section)

    def _alignment(self, column: int) -> int:
        rows = self.listing.rows
        return _LEFT if len(rows) and isinstance(rows[0][column], str) else _RIGHT


class _Table(QTableView):
    def __init__(self, most_rows: int) -> None:
        super().__init__()
        self.cells = _Model(self)
        self._most_rows = most_rows
        self._widths: list[int] = []
        self.setModel(self.cells)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self._measure_afresh()

    def show_listing(self, listing: Listing) -> None:
        old = self.cells.listing
        if (old.columns, len(old.rows)) != (listing.columns, len(listing.rows)):
            self.cells.beginResetModel()
            self.cells.listing = listing
            self.cells.endResetModel()
            self._widths = [0] * len(listing.columns)
        self.cells.listing = listing
        measure = self.fontMetrics().horizontalAdvance
        rows = range(min(len(listing.rows), _ROWS_MEASURED))
        # Columns only widen, so that a drag does not shake them.
        widths = [
            max(width, 12 + max(map(measure, [c.title, *(self.cells.text(r, i) for r in rows)])))
            for i, (c, width) in enumerate(zip(listing.columns, self._widths, strict=True))
        ]
        widths = [w * (not c.detail) for w, c in zip(widths, listing.columns, strict=True)]
        if widths != self._widths:
            self._widths = widths
            self._fit()
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._measure_afresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        from eigenscope.files.tables.table import table_text

        listing = self.cells.listing
        chosen = sorted(index.row() for index in self.selectionModel().selectedRows())
        rows = chosen or range(len(listing.rows))
        columns = {key: [cells[row] for row in rows] for key, cells in listing.by_column().items()}
        QGuiApplication.clipboard().setText(table_text(columns))

    def fill(self, height: int) -> None:
        bars = self.horizontalHeader().sizeHint() + self.horizontalScrollBar().sizeHint()
        self._most_rows = max(
            (height - bars.height()) // self.verticalHeader().defaultSectionSize(), 1
        )
        self._fit()

    def _measure_afresh(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self._widths = [0] * len(self._widths)
        self.show_listing(self.cells.listing)

    def _fit(self) -> None:
        rows = len(self.cells.listing.rows)
        bar = self.verticalScrollBar().sizeHint().width()
        spare = self.width() - sum(self._widths) - (bar if rows > self._most_rows else 0)
        widths = list(self._widths)
        if rows and isinstance(self.cells.listing.rows[0][0], str) and 0 < -spare < widths[0] / 2:
            widths[0], spare = widths[0] + spare, 0  # names cut short beat numbers out of sight
        for column, width in enumerate(widths):
            self.setColumnHidden(column, not width)
            self.setColumnWidth(column, width + max(0, spare) // max(sum(map(bool, widths)), 1))
        height = min(rows, self._most_rows) * self.verticalHeader().defaultSectionSize()
        height += self.horizontalHeader().sizeHint().height() + (bar if spare < 0 else 0)
        self.setFixedHeight(height + 1)


class ListingView(QWidget):
    def __init__(self, most_rows: int = 12, choose: Callable[..., object] | None = None) -> None:
        super().__init__()
        self._title = plain_label(role="heading", wrap=True)
        self._table = _Table(most_rows)
        if choose is not None:
            self.on_click(
                lambda row: self.listing.selects and choose(**{self.listing.selects: row + 1})
            )
        vbox(self, self._title, self._table, margins=(0, 4, 0, 0), spacing=2)

    @property
    def listing(self) -> Listing:
        return self._table.cells.listing

    def fill(self, height: int) -> None:
        """Show as many rows as fit in `height`, with no title."""
        self._table.fill(height - 4)

    def on_click(self, chosen: Callable[[int], object]) -> None:
        self._table.clicked.connect(lambda index: chosen(index.row()))

    def show_listing(self, listing: Listing) -> None:
        if listing is not self.listing:
            self._title.setText(listing.title)
            self._title.setVisible(bool(listing.title))
            self._table.setAccessibleName(listing.title)
            self._table.show_listing(listing)
