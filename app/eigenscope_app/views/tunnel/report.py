"""The inspection as a PDF: figures, map, plots, the worst section, and the tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.labs.tunnel import LAB
from eigenscope.labs.tunnel.result import TunnelResult, length_formats
from eigenscope.text import tr
from eigenscope.workflow.params import specs
from eigenscope.workflow.result import Listing, format_value
from eigenscope.workflow.setup import Input
from eigenscope_app.figure_export import buffered_write, figure_image
from eigenscope_app.theme import set_theme, theme
from eigenscope_app.views.tunnel.along import FIGURES, AlongPlot, MapPlot, MetricPlot
from eigenscope_app.views.tunnel.section import SectionPlot, section_title, usual_factor
from eigenscope_app.widgets.plots.plot import Plot

_DPI, _WIDTH, _FOOTER = 96, 670, 24  # the last two in dots
_MOST_ROWS, _MOST_COLUMNS = 500, 9
_STYLE = "p, td, th { font-size: 10px; } th { background: #eceff4; } td, th { padding: 1px 6px; }"


def write_report(result: TunnelResult, found: Inspection, input: Input, path: Path) -> None:
    document = QTextDocument()
    document.setDefaultStyleSheet(_STYLE)
    name = input.paths[0].name if input.paths else LAB.sample(input.sample).title
    parts = [_heading(tr("Tunnel inspection"), size=20), _paragraph(name)]
    parts += [_summary(result, found), *(_paragraph(note.text) for note in result.notes)]
    with _on_white():
        for number, (title, image) in enumerate(_pictures(found, result.unit)):
            document.addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(f"i{number}"), image
            )
            height = _WIDTH * image.height() // image.width()
            picture = f'<img src="i{number}" width="{_WIDTH}" height="{height}">'
            parts += _heading(title, new_page=number == 2), f"<div>{picture}</div>"
    document.setHtml("".join(parts + [_table(listing) for listing in result.listings]))
    with buffered_write(path) as buffer:
        _print(document, buffer, name)


@contextmanager
def _on_white() -> Iterator[None]:
    before = theme()
    set_theme(dark=False)
    try:
        yield
    finally:
        set_theme(before.dark, before.scale)


def _pictures(found: Inspection, unit: str) -> Iterator[tuple[str, QImage]]:
    unrolled = MapPlot()
    unrolled.draw(found, unit)
    yield tr("Deviation map, with the bulges ringed"), _image(unrolled, 280)
    index, factor, section = found.nearest_section(None), usual_factor(found), SectionPlot()
    section.show_section(found, index, factor, unit)
    title = tr(
        "Section at {chainage} {unit}, deviations ×{factor}. {figures}",
        chainage=format(found.sections.chainage[index], length_formats(found.bore.radius)[0]),
        unit=unit,
        factor=factor,
        figures=section_title(found, index, unit),
    )
    yield title, _image(section, 600)
    for key, title in FIGURES.items():
        plot = MetricPlot(key)
        plot.draw(found, unit)
        yield title, _image(plot, 270)


def _image(plot: Plot, height: int) -> QImage:
    if isinstance(plot, AlongPlot):
        plot.line.hide()
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.resize(900, height)
    plot.show()
    image = figure_image(plot, QSize(900, height) * 2)
    plot.close()
    plot.deleteLater()
    return image


def _heading(text: str, size: int = 13, new_page: bool = False) -> str:
    style = f"font-size: {size}px; font-weight: bold; margin: 12px 0 4px 0"
    return f'<p style="{style}{"; page-break-before: always" * new_page}">{escape(text)}</p>'


def _paragraph(text: str) -> str:
    return f'<p style="margin: 2px 0">{escape(text)}</p>'


def _row(cells: Sequence[str], tag: str = "td", align: str = "right") -> str:
    return "<tr>{}</tr>".format(
        "".join(f'<{tag} align="{align}">{escape(c)}</{tag}>' for c in cells)
    )


def _summary(result: TunnelResult, found: Inspection) -> str:
    facts = [(metric.label, metric.text) for metric in result.metrics]
    facts.append((tr("Points"), format_value(len(result.cloud))))
    for name in result.chosen:
        facts.append((specs(LAB.params)[name].label, f"{getattr(found, name):.5g} {result.unit}"))
    cells = [text for fact in facts for text in fact]
    rows = "".join(_row(cells[i : i + 8], align="left") for i in range(0, len(cells), 8))
    return f'<table width="100%" bgcolor="#eceff4" style="margin: 6px 0">{rows}</table>'


def _table(listing: Listing) -> str:
    columns, step = listing.columns[:_MOST_COLUMNS], 1 + (len(listing.rows) - 1) // _MOST_ROWS
    title = _heading(listing.title, new_page=listing.key == "bulges")
    if not listing.rows:
        return title + _paragraph(tr("None found."))
    if step > 1:
        title += _paragraph(tr("One row in {step} is shown; the CSV has all.", step=step))
    head = _row([column.title for column in columns], "th")
    rows = "".join(
        _row([format_value(cell, c.format) for c, cell in zip(columns, row, strict=False)])
        for row in listing.rows[::step]
    )
    return f'{title}<table width="100%" cellspacing="0"><thead>{head}</thead>{rows}</table>'


def _print(document: QTextDocument, buffer: QBuffer, name: str) -> None:
    pdf = QPdfWriter(buffer)
    pdf.setTitle(name)
    pdf.setCreator("Eigenscope")
    pdf.setResolution(_DPI)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF(15, 12, 15, 10), QPageLayout.Unit.Millimeter)
    width, height = pdf.width(), pdf.height() - _FOOTER
    document.setPageSize(QSizeF(width, height))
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
