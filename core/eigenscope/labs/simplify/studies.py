"""The four methods side by side."""

import numpy as np

from eigenscope.clouds.simplify.selection import share_of
from eigenscope.labs.simplify import METHODS, SimplifyParams
from eigenscope.labs.simplify.stages import load, picker_for, probe_of, surface_of
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.result import Chart, Column, Listing, Report, Series
from eigenscope.workflow.setup import Setup

_SHARES = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


def methods(setup: Setup[SimplifyParams]) -> Report:
    """Error against count, measured on an even sample of a large cloud."""
    cloud = load(setup.input)
    surface = surface_of(cloud.points, setup.params.drop_strays)
    probe, unit = probe_of(cloud, surface), length_unit(setup.input, cloud)
    most = (len(surface.rows) + 1) // 2  # with every distinct point kept there is no error to plot
    counts = sorted({min(share_of(surface, share), most) for share in _SHARES})
    rows: list[tuple[str, int, float, float, float]] = []
    for method in METHODS:
        picker = picker_for(surface, setup.params.changed({"method": method, "tolerance": None}))
        for count in counts:
            error, gap = probe.measure_surface(surface, picker.first(count))
            rms, p99 = np.sqrt(np.nanmean(error**2)), np.nanquantile(error, 0.99)
            rows.append((method, count, float(rms), float(p99), float(np.nanmax(gap))))
        tasks.preview(lambda: _report(rows, unit))
    return _report(rows, unit)


def _report(rows: list[tuple[str, int, float, float, float]], unit: str) -> Report:
    columns = (
        Column("method", tr("Method")),
        Column("kept", tr("Points kept")),
        Column("rms", tr("RMS error"), unit, ".3g"),
        Column("p99", tr("99th percentile"), unit, ".3g"),
        Column("largest_gap", tr("Largest gap"), unit, ".3g"),
    )

    def chart(column: int) -> Chart:
        series = [
            Series(label, [row[1] for row in own], [float(row[column]) for row in own])
            for method, label in METHODS.items()
            if (own := [row for row in rows if row[0] == method])
        ]
        return Chart("", columns[1].title, columns[column].title, tuple(series), log_x=True)

    listing = Listing("methods", tr("Compare methods"), columns, list(rows))
    return Report((chart(2), chart(4)), (listing,))
