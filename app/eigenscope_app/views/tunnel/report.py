"""The inspection as a PDF: the verdict, the map, the sections that matter, and the tables."""

from datetime import date
from pathlib import Path

import numpy as np

from eigenscope.clouds.tunnel.inspection import Inspection
from eigenscope.labs.tunnel import LAB, TunnelParams
from eigenscope.labs.tunnel.result import TunnelResult, verdict
from eigenscope.labs.tunnel.tables import length_formats
from eigenscope.text import tr
from eigenscope.workflow.params import specs
from eigenscope.workflow.result import format_value
from eigenscope.workflow.setup import Setup
from eigenscope_app.views.report_page import ReportPage, on_white, widget_image
from eigenscope_app.views.tunnel.along import MapPlot, MetricPlot, figures
from eigenscope_app.views.tunnel.section import SectionPlot, section_title, usual_factor

_MOST_SECTIONS = 5


def write_report(
    result: TunnelResult, found: Inspection, setup: Setup[TunnelParams], path: Path
) -> None:
    input, unit, coarse = setup.input, result.unit, length_formats(found.bore.size)[0]
    name = input.paths[0].name if input.paths else LAB.sample(input.sample).title
    page, judged = ReportPage(tr("Tunnel inspection"), name), verdict(found, unit)
    page.verdict(judged.text, {"good": True, "warning": False}.get(judged.level))
    page.facts(
        [
            (tr("Project"), input.paths[0].stem if input.paths else name),
            (tr("Date"), date.today().isoformat()),
            (tr("Unit of length"), unit),
            (tr("Chainage"), f"{found.bore.start:{coarse}} – {found.bore.stop:{coarse}}"),
            (tr("Points"), format_value(len(result.cloud))),
            *_settings(found, setup.params, unit),
        ]
    )
    page.facts([(metric.label, metric.text) for metric in result.metrics])
    for note in result.notes:
        if note != judged:
            page.paragraph(note.text)
    with on_white():

        def along(
            title: str, plot: MapPlot | MetricPlot, height: int, new_page: bool = False
        ) -> None:
            plot.draw(found, unit)
            plot.line.hide()
            page.picture(title, widget_image(plot, height), new_page)

        along(tr("Deviation map, with the bulges ringed"), MapPlot(), 400)
        along(figures(found)["course"], MetricPlot("course"), 250)
        factor = usual_factor(found)
        for number, index in enumerate([None, *_sections_that_matter(found)]):
            section, title = SectionPlot(), f"{section_title(found, index, unit)} (×{factor})"
            section.show_section(found, index, factor, unit)
            if index is not None:
                title = f"{found.sections.chainage[index]:{coarse}} {unit}".strip() + f": {title}"
            page.picture(title, widget_image(section, 590), new_page=not number)
        for key, title in figures(found).items():
            if key != "course":
                along(title, MetricPlot(key), 270)
    *defects, sections = result.listings
    for listing in defects:
        page.table(listing, new_page=listing is defects[0])
    shape = ["radius", "ovality", "rms"] if found.design_radius else ["width", "height", "area"]
    if found.designed:
        shape = [shape[0] if found.design_radius else "area", "overbreak", "underbreak"]
    page.table(sections, ["chainage", "coverage", "status", *shape, *"xyz"])
    page.write(path)


def _settings(found: Inspection, params: TunnelParams, unit: str) -> list[tuple[str, str]]:
    declared, facts = specs(TunnelParams), []
    for key in "spacing", "tolerance", "design_radius", "clearance":
        if (length := getattr(found, key)) is not None:
            facts.append((declared[key].label, f"{length:.5g} {unit}"))
    for key in "profile", "alignment", "envelope":
        if path := getattr(params, key):
            facts.append((declared[key].label, Path(path).name))
    if params.design != "none" and not params.profile:
        width, height = np.ptp(found.reference.outline.vertices, axis=0)
        shape = declared["design"].choices[params.design]
        facts.append((tr("Design"), f"{shape}, {width:.5g} × {height:.5g}"))
    return facts


def _sections_that_matter(found: Inspection) -> list[int]:
    """At the worst of each kind of finding, then at the next deepest bulges."""
    sections = found.sections
    places = [each.chainage for each in found.bulges[:1]]
    places += [
        float(found.bore.line.locate(each.position[None])[0, 2]) for each in found.intrusions[:1]
    ]
    for areas in (sections.underbreak, sections.overbreak) if found.designed else ():
        places.append(sections.chainage[np.nan_to_num(areas).argmax()])
    places += [each.chainage for each in found.bulges[1:_MOST_SECTIONS]]
    indices = [found.nearest_section(place) for place in places] or [found.nearest_section(None)]
    return sorted(list(dict.fromkeys(indices))[:_MOST_SECTIONS])
