"""The inspection as a PDF: figures, map, plots, the worst section, and the tables."""

from pathlib import Path

from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.labs.tunnel import LAB
from eigenscope.labs.tunnel.result import TunnelResult, length_formats
from eigenscope.text import tr
from eigenscope.workflow.params import specs
from eigenscope.workflow.result import format_value
from eigenscope.workflow.setup import Input
from eigenscope_app.views.report_page import ReportPage, on_white, widget_image
from eigenscope_app.views.tunnel.along import FIGURES, MapPlot, MetricPlot
from eigenscope_app.views.tunnel.section import SectionPlot, section_title, usual_factor


def write_report(result: TunnelResult, found: Inspection, input: Input, path: Path) -> None:
    name = input.paths[0].name if input.paths else LAB.sample(input.sample).title
    page, unit = ReportPage(tr("Tunnel inspection"), name), result.unit
    facts = [(metric.label, metric.text) for metric in result.metrics]
    facts.append((tr("Points"), format_value(len(result.cloud))))
    for key in result.chosen:
        facts.append((specs(LAB.params)[key].label, f"{getattr(found, key):.5g} {unit}"))
    page.facts(facts, across=4)
    for note in result.notes:
        page.paragraph(note.text)
    with on_white():
        unrolled = MapPlot()
        unrolled.draw(found, unit)
        unrolled.line.hide()
        page.picture(tr("Deviation map, with the bulges ringed"), widget_image(unrolled, 280))
        index, factor, section = found.nearest_section(None), usual_factor(found), SectionPlot()
        section.show_section(found, index, factor, unit)
        title = tr(
            "Section at {chainage} {unit}, deviations ×{factor}. {figures}",
            chainage=format(found.sections.chainage[index], length_formats(found.bore.radius)[0]),
            unit=unit,
            factor=factor,
            figures=section_title(found, index, unit),
        )
        page.picture(title, widget_image(section, 600))
        for key, title in FIGURES.items():
            plot = MetricPlot(key)
            plot.draw(found, unit)
            plot.line.hide()
            page.picture(title, widget_image(plot, 270))
    for listing in result.listings:
        keys = [column.key for column in listing.columns[:9]]
        page.table(listing, keys, new_page=listing.key == "bulges")
    page.write(path)
