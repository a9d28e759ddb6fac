"""A report on A4 pages, as a PDF: a title, facts, pictures and tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QWidget

from eigenscope.text import tr
from eigenscope.workflow.result import Listing, format_value
from eigenscope_app.figure_export import buffered_write, figure_image
from eigenscope_app.theme import set_theme, theme

_DPI, _WIDTH, _FOOTER = 96, 670, 24  # the last two in dots
_DRAWN_WIDTH = 900  # a widget is laid out this wide, which makes its text the size of the page's
_MOST_ROWS = 500
_SHADE = "#eceff4"
_VERDICT_SHADES = {True: "#dcefe0", False: "#f9dfdc", None: _SHADE}
_STYLE = (
    f"p, td, th {{ font-size: 10px; }} th {{ background: {_SHADE}; }} "
    "td, th { padding: 1px 5px; } .whole { white-space: pre; }"
)


class ReportPage:
    """Add the parts in reading order, then `write`. All text is taken as plain text."""

    def __init__(self, title: str, subject: str = "") -> None:
        self._document = QTextDocument()
        self._document.setDefaultStyleSheet(_STYLE)
        self._name = subject or title
        self._parts: list[str] = []
        self.heading(title, size=20)
        if subject:
            self.paragraph(subject)

    def heading(self, text: str, new_page: bool = False, size: int = 13) -> None:
        self._parts.append(f'<p style="{_heading_style(size, new_page)}">{escape(text)}</p>')

    def paragraph(self, text: str) -> None:
        self._parts.append(f'<p style="margin: 2px 0">{escape(text)}</p>')

    def verdict(self, text: str, passed: bool | None) -> None:
        """A banner: green, red, or grey where nothing can be said."""
        cell = f'<td style="font-size: 13px; font-weight: bold; padding: 8px">{escape(text)}</td>'
        self._shaded(f"<tr>{cell}</tr>", _VERDICT_SHADES[passed])

    def facts(self, facts: Sequence[tuple[str, str]], across: int = 3) -> None:
        """Labels with their values, `across` pairs to a row."""
        cells = [f"<td>{escape(label)}</td><td><b>{escape(text)}</b></td>" for label, text in facts]
        rows = ("".join(cells[i : i + across]) for i in range(0, len(cells), across))
        self._shaded("".join(f"<tr>{row}</tr>" for row in rows), _SHADE)

    def picture(self, title: str, image: QImage, new_page: bool = False) -> None:
        """As wide as the page. No page parts it from its title."""
        url = f"picture{len(self._parts)}"
        self._document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(url), image)
        height = _WIDTH * image.height() // image.width()
        self._parts.append(
            f'<p style="{_heading_style(13, new_page)}">{escape(title)}<br>'
            f'<img src="{url}" width="{_WIDTH}" height="{height}"></p>'
        )

    def table(self, listing: Listing, keys: Sequence[str] = (), new_page: bool = False) -> None:
        """The columns named by `keys`, or all: about ten fit. A number is never broken."""
        self.heading(listing.title, new_page)
        if not listing.rows:
            self.paragraph(tr("None found."))
            return
        if (step := 1 + (len(listing.rows) - 1) // _MOST_ROWS) > 1:
            self.paragraph(tr("One row in {step} is shown; the CSV has all.", step=step))
        shown = [(i, c) for i, c in enumerate(listing.columns) if not keys or c.key in keys]
        head = "".join(_head(column.title) for _, column in shown)
        rows = (
            "".join(_cell(row[i], column.format) for i, column in shown)
            for row in listing.rows[::step]
        )
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        self._parts.append(
            f'<table width="100%" cellspacing="0"><thead><tr>{head}</tr></thead>{body}</table>'
        )

    def write(self, path: Path) -> None:
        self._document.setHtml("".join(self._parts))
        with buffered_write(path) as buffer:
            pdf = QPdfWriter(buffer)
            pdf.setTitle(self._name)
            pdf.setCreator("Eigenscope")
            pdf.setResolution(_DPI)
            pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
            pdf.setPageMargins(QMarginsF(15, 12, 15, 10), QPageLayout.Unit.Millimeter)
            _print(self._document, pdf)

    def _shaded(self, rows: str, color: str) -> None:
        self._parts.append(
            f'<table width="100%" bgcolor="{color}" style="margin: 6px 0">{rows}</table>'
        )


@contextmanager
def on_white() -> Iterator[None]:
    """Widgets made within take the light theme, as paper needs."""
    before = theme()
    set_theme(dark=False)
    try:
        yield
    finally:
        set_theme(before.dark, before.scale)


def widget_image(widget: QWidget, height: int) -> QImage:
    """A picture of a widget that was made for the report alone, and is then deleted."""
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.resize(_DRAWN_WIDTH, height)
    widget.show()
    image = figure_image(widget, QSize(_DRAWN_WIDTH, height) * 2)
    widget.close()
    widget.deleteLater()
    return image


def _heading_style(size: int, new_page: bool) -> str:
    style = f"font-size: {size}px; font-weight: bold; margin: 12px 0 4px 0"
    return style + "; page-break-before: always" * new_page


def _head(title: str) -> str:
    """The unit goes under the label, and no word is broken."""
    lines = title.replace(" (", "\n(")
    return f'<th align="right" class="whole">{escape(lines)}</th>'


def _cell(value: float | str | None, format: str) -> str:
    whole = "" if isinstance(value, str) else ' class="whole"'
    return f'<td align="right"{whole}>{escape(format_value(value, format))}</td>'


def _keep_titles(document: QTextDocument, height: int) -> None:
    """Start a new page wherever a picture has left its title behind."""
    block = document.begin()
    while block.isValid():
        if "\ufffc" in block.text():  # stands for a picture
            box = document.documentLayout().blockBoundingRect(block)
            if box.top() // height != (box.bottom() - 1) // height:
                style = block.blockFormat()
                style.setPageBreakPolicy(style.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(style)
                # Qt's partial layout after an edit loses the blocks that follow, so redo it all.
                document.setPageSize(document.pageSize())
        block = block.next()


def _print(document: QTextDocument, pdf: QPdfWriter) -> None:
    width, height = pdf.width(), pdf.height() - _FOOTER
    document.setPageSize(QSizeF(width, height))
    _keep_titles(document, height)
    layout, painter = document.documentLayout(), QPainter(pdf)
    context = layout.PaintContext()
    context.palette.setColor(context.palette.ColorRole.Text, Qt.GlobalColor.black)
    for page in range(document.pageCount()):
        if page:
            pdf.newPage()
        footer = f"{page + 1} / {document.pageCount()}"
        painter.drawText(0, height, width, _FOOTER, Qt.AlignmentFlag.AlignCenter, footer)
        painter.save()
        painter.translate(0, -page * height)
        context.clip = QRectF(0, page * height, width, height)
        painter.setClipRect(context.clip)
        layout.draw(painter, context)
        painter.restore()
    painter.end()
