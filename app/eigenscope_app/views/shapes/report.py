"""One shape's inspection on a page: its figures, its map and its worst defects."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyqtgraph as pg

from eigenscope.labs.shapes import KIND_NAMES, LAB
from eigenscope.labs.shapes.inspected import Inspected
from eigenscope.labs.shapes.result import ShapesResult
from eigenscope.text import tr
from eigenscope.workflow.setup import Input
from eigenscope_app.theme import theme
from eigenscope_app.views.report_page import ReportPage, on_white, widget_image
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.legend import ColorBar
from eigenscope_app.widgets.plots.plot import Plot

WORST = 10  # defects that are numbered in a picture, and fit on the page


def deviation_scale(inspected: Inspected, unit: str) -> ColorScale:
    """Full colour at twice the tolerance, so that what fails stands out from what passes."""
    reach = 2 * inspected.tolerance
    return ColorScale(-reach, reach, True, tr("Signed distance"), unit)


def write_report(result: ShapesResult, inspected: Inspected, input: Input, path: Path) -> None:
    name = (
        input.paths[0].name
        if input.paths
        else LAB.sample(input.sample).title
        if input.sample
        else ""
    )
    kind, unit = KIND_NAMES[inspected.deviations.surface.kind], result.unit
    page = ReportPage(tr("Shape inspection"), f"{name}  {inspected.index + 1} {kind}")
    if inspected.defects:
        page.verdict(
            tr("Out of tolerance in {count} place(s)", count=len(inspected.defects)), False
        )
    else:
        page.verdict(tr("Within tolerance"), True)
    settings = (tr("Tolerance"), inspected.tolerance), (tr("Straightedge"), inspected.straightedge)
    facts = [(metric.label, metric.text) for metric in inspected.metrics(unit)]
    page.facts(facts + [(label, f"{value:.4g} {unit}") for label, value in settings])
    with on_white():
        page.picture(tr("Deviation map"), widget_image(_map(inspected, unit), 600))
    defects = result.listings[1]
    page.table(replace(defects, rows=defects.rows[:WORST]))
    page.write(path)


def _map(inspected: Inspected, unit: str) -> Plot:
    found, scale = inspected.deviations, deviation_scale(inspected, unit)
    plot, bar, image = Plot(x=unit, y=unit), ColorBar(), pg.ImageItem(axisOrder="col-major")
    opacity = np.where(np.isnan(found.heights), 0, 255).astype(np.uint8)
    image.setImage(np.dstack([scale.rgb(found.heights), opacity]), levels=(0, 255))
    image.setRect(0, 0, *(found.cell * np.array(found.heights.shape)))
    plot.add(image)
    plot.box.setAspectLocked()
    for number, defect in enumerate(inspected.defects[:WORST], 1):
        label = pg.TextItem(str(number), theme().text, anchor=(0.5, 0.5), fill=theme().canvas)
        plot.add(label, z=1).setPos(*defect.on_map)
    bar.set_scale(scale)
    if (layout := plot.layout()) is not None:
        layout.addWidget(bar)
    return plot
