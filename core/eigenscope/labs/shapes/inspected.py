"""The figures and the defects of the one shape that is inspected."""

from dataclasses import dataclass

import numpy as np

from eigenscope.clouds.shapes.inspection import Defect, Deviations, tilt
from eigenscope.text import tr
from eigenscope.workflow.result import Column, Listing, Metric


@dataclass(frozen=True, eq=False)
class Inspected:
    index: int
    deviations: Deviations
    tolerance: float
    straightedge: float
    defects: list[Defect]

    def metrics(self, unit: str) -> tuple[Metric, ...]:
        found, surface = self.deviations, self.deviations.surface
        highest, lowest = (float(end.reduce(found.heights, None)) for end in (np.fmax, np.fmin))
        within, gap = 100 * found.share_within(self.tolerance), found.gap_under(self.straightedge)
        own = (
            Metric("diameter", tr("Diameter"), 2 * surface.radius or None, unit, "#.5g"),
            Metric("tilt", tr("Tilt"), tilt(surface), "mm/m", ".2f"),
            Metric("gap", tr("Gap under the straightedge"), gap, unit, ".3g"),
        )
        return (
            Metric("within", tr("Within tolerance"), within, "%", ".1f", lead=True),
            Metric("highest", tr("Highest"), highest, unit, "+.3g", lead=True),
            Metric("lowest", tr("Lowest"), lowest, unit, "+.3g", lead=True),
            Metric("defects", tr("Defects"), len(self.defects)),
            *(metric for metric in own if metric.value is not None),
        )

    def listing(self, unit: str, fine: str) -> Listing:
        columns = (
            Column("defect", "#"),
            Column("peak", tr("Peak"), unit, "+.3g"),
            Column("area", tr("Area"), unit and f"{unit}²", ".3g"),
            *(Column(axis, axis, unit, fine, detail=True) for axis in "xyz"),
        )
        rows = [(n, d.peak, d.area, *d.place.tolist()) for n, d in enumerate(self.defects, 1)]
        return Listing("defects", tr("Defects"), columns, rows)
