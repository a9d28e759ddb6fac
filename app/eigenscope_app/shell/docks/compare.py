"""The Compare dock: a pinned picture beside the live one, and what differs between them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QBuffer, QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from eigenscope.text import tr
from eigenscope.workflow.document import Pin
from eigenscope.workflow.params import Spec, specs
from eigenscope.workflow.result import Column, Listing, Metric, Result, format_value
from eigenscope.workflow.setup import Setup
from eigenscope_app.figure_export import figure_image
from eigenscope_app.shell.docks.data import input_title
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.boxes import hbox
from eigenscope_app.widgets.controls.drop_down import DropDown
from eigenscope_app.widgets.controls.toolstrip import set_options
from eigenscope_app.widgets.naming import named
from eigenscope_app.widgets.rows import listing_rows, selectable_label

_SNAPSHOT = QSize(640, 480)


class _Snapshot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._png, self._image = b"", QImage()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_png(self, png: bytes) -> None:
        if png is not self._png:
            self._png, self._image = png, QImage.fromData(png)
            self.update()

    def heightForWidth(self, width: int) -> int:
        return width * _SNAPSHOT.height() // _SNAPSHOT.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        pixels = self.size() * self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        with QPainter(self) as painter:
            shrunk = self._image.scaled(pixels, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
            painter.drawImage(QRectF(self.rect()), shrunk)


class ComparePanel(Panel):
    def __init__(self, workspace: Workspace, picture: Picture) -> None:
        super().__init__(workspace)
        self._picture = picture
        self._menu = DropDown("pins", tr("Pinned results"))
        self._menu.currentIndexChanged.connect(self.refresh)
        self._bar = QWidget()
        row = hbox(self._bar, (self._menu, 1), spacing=None)
        for name, label, act in (
            ("pin.restore", tr("Go back"), self._restore),
            ("pin.remove", tr("Remove"), self._remove),
        ):
            button = named(name, QPushButton(label))
            button.clicked.connect(act)
            row.addWidget(button)
        self._hint = selectable_label("muted")
        self._hint.setText(tr("Pin a result, then change something: the differences appear here."))
        self._snapshot, self.tables = _Snapshot(), listing_rows(most_rows=40)
        for widget in self._bar, self._snapshot, self.tables, self._hint:
            self.column.addWidget(widget)
        self.column.addStretch(1)

    def pin(self) -> None:
        result, document = self.workspace.final, self.workspace.document
        if result is None:
            return
        png = QByteArray()
        figure_image(self._picture.view, _SNAPSHOT).save(QBuffer(png), "PNG")  # type: ignore[call-overload]
        pin = Pin(document.setup, result.metrics, bytes(png.data()))
        self.workspace.change(replace(document, pins=(*document.pins, pin)))
        self.wanted.emit()
        self.refresh()
        self._menu.setCurrentIndex(self._menu.count() - 1)

    def listings(self) -> tuple[Listing, ...]:
        return tuple(view.listing for view in self.tables.shown) if self._chosen() else ()

    def refresh(self) -> None:
        document, outcome = self.workspace.document, self.workspace.outcome
        own = (i for i, pin in enumerate(document.pins) if pin.setup.lab == document.lab)
        set_options(self._menu, {str(i): tr("Pin {n}", n=n) for n, i in enumerate(own, 1)})
        pin = self._chosen()
        self._bar.setVisible(pin is not None)
        self._snapshot.setVisible(pin is not None)
        self._hint.setVisible(pin is None or pin.setup == document.setup)
        if pin is not None:
            self._snapshot.show_png(pin.picture)
        if pin is None or outcome is None or outcome.result is None:
            self.tables.show_items([])
        else:
            tables = (self._settings(pin.setup, outcome.setup), _metrics(pin, outcome.result))
            self.tables.show_items([table for table in tables if table.rows])

    def _chosen(self) -> Pin | None:
        index, pins = self._menu.currentData(), self.workspace.document.pins
        return pins[int(index)] if index is not None and int(index) < len(pins) else None

    def _restore(self) -> None:
        if pin := self._chosen():
            self.workspace.change(self.workspace.document.with_setup(pin.setup))

    def _remove(self) -> None:
        document, chosen = self.workspace.document, self._chosen()
        kept = tuple(pin for pin in document.pins if pin is not chosen)
        self.workspace.change(replace(document, pins=kept))

    def _settings(self, old: Setup[Any], new: Setup[Any]) -> Listing:
        both = (old, new)
        rows = [
            (tr("Input"), *(input_title(self.workspace, each.input) for each in both)),
            (tr("Edits"), *(len(each.input.edits) for each in both)),
        ]
        for name, spec in specs(type(old.params)).items():
            rows.append((spec.label, *(_spelled(spec, getattr(e.params, name)) for e in both)))
        differing = [row for row in rows if row[1] != row[2]]
        return Listing("settings", tr("Settings"), _COLUMNS[:3], differing)


_COLUMNS = (
    Column("name", ""),
    Column("pinned", tr("Pinned")),
    Column("now", tr("Now")),
    Column("change", "Δ", format="+.3g"),
)


def _spelled(spec: Spec, value: Any) -> str:
    return spec.auto if value is None else spec.choices.get(value) or format_value(value)


def _metrics(pin: Pin, result: Result) -> Listing:
    pinned = {metric.key: metric for metric in pin.metrics}
    rows = []
    for now in sorted(result.metrics, key=lambda metric: not metric.lead):
        old = pinned.get(now.key, Metric("", "", None))
        change = None if old.number is None or now.number is None else now.number - old.number
        if not now.timing and (old.number, now.number) != (None, None):
            title = Column("", now.label, now.unit).title
            rows.append((title, old.value, now.value, change or None))
    return Listing("comparison", tr("Figures"), _COLUMNS, rows)
