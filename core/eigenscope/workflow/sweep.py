"""Sweeps: a lab run over the values of one or two parameters, and over seeds."""

import itertools
import math
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, as_count
from eigenscope.display import Displayed, Grid
from eigenscope.errors import EigenscopeError, InputError
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.params import Spec, specs
from eigenscope.workflow.result import Column, Listing, Metric
from eigenscope.workflow.setup import Setup

MOST_RUNS = 100_000
_PREVIEW_SECONDS = 0.15


@dataclass(frozen=True)
class Sweep(Displayed):
    setup: Setup[Any]
    axes: Mapping[str, tuple[Any, ...]]
    metrics: Mapping[str, Column]
    values: Mapping[str, Floats]  # (seeds, *axes); NaN where not yet run, or without an answer

    def statistics(self, metric: str) -> tuple[Floats, Floats]:
        """The mean and the standard deviation over seeds."""
        runs = np.ma.masked_invalid(self.values[metric])
        return runs.mean(axis=0).filled(np.nan), runs.std(axis=0).filled(np.nan)

    def listing(self) -> Listing:
        declared = specs(type(self.setup.params))
        columns = [Column(name, declared[name].label, declared[name].unit) for name in self.axes]
        cells: list[Sequence[Any]] = list(zip(*itertools.product(*self.axes.values()), strict=True))
        for key, metric in self.metrics.items():
            mean, deviation = self.statistics(key)
            columns.append(replace(metric, key=f"{key}_mean"))
            cells.append(mean.ravel().tolist())
            if len(self.values[key]) > 1:
                columns.append(replace(metric, key=f"{key}_std", label="±"))
                cells.append(deviation.ravel().tolist())
        return Listing("sweep", tr("Sweep"), tuple(columns), list(zip(*cells, strict=True)))

    def by_column(self) -> dict[str, list[Any]]:
        """A row for each setting, ready for a DataFrame or `write_table`."""
        return self.listing().by_column()

    def _facts(self) -> dict[str, Any]:
        seeds = max(map(len, self.values.values()), default=0)
        return {"lab": self.setup.lab, "axes": self.axes, "seeds": seeds, "values": [*self.values]}

    def _grids(self) -> Iterable[Grid]:
        yield self.listing().grid()


def spaced(spec: Spec, low: float, high: float, count: int) -> tuple[Any, ...]:
    """`count` values as evenly spaced as the parameter's slider; fewer if whole numbers repeat."""
    _check_runs(count)
    space = np.geomspace if spec.log and low > 0 else np.linspace
    values = space(spec.check(low), spec.check(high), as_count(count, "count"))
    if spec.kind == "integer" and not (spec.share and max(low, high) < 1):
        return tuple(dict.fromkeys(round(max(value, spec.low)) for value in values))
    # The fewest digits that keep the steps even to the eye.
    sizes = np.maximum(np.abs(values[1:]), np.abs(values[:-1]))
    step = np.abs(np.diff(values) / sizes.clip(1e-300))
    digits = 2 - math.floor(math.log10(step.min(initial=1).clip(1e-13)))
    rounded = (float(f"{value:.{digits}g}") for value in values[1:-1])
    return tuple(dict.fromkeys((float(values[0]), *rounded, float(values[-1]))))


def sweep(setup: Setup[Any], axes: Mapping[str, Iterable[Any]], seeds: int = 1) -> Sweep:
    """Seeds count up from the setup's own. The metric `reliable` is the share that gave a model."""
    if not isinstance(axes, Mapping) or not 1 <= len(axes) <= 2:
        raise InputError(tr("A sweep varies one or two parameters."))
    checked = {name: _checked(setup, name, values) for name, values in axes.items()}
    seeded = hasattr(setup.params, "seed") and "seed" not in axes
    shape = (as_count(seeds, "seeds") if seeded else 1, *map(len, checked.values()))
    total = _check_runs(math.prod(shape))
    metrics: dict[str, Column] = {}
    values: dict[str, Floats] = {}

    def so_far() -> Sweep:
        return Sweep(setup, checked, dict(metrics), {k: v.copy() for k, v in values.items()})

    shown = 0.0
    for done, cell in enumerate(np.ndindex(shape)):
        tasks.progress(tr("Sweeping"), done / total)
        changes = {name: checked[name][i] for name, i in zip(checked, cell[1:], strict=True)}
        if seeded:
            changes["seed"] = (setup.params.seed + cell[0]) % 2**32
        for metric in _metrics(setup.with_params(**changes)):
            if metric.number is not None:
                if metric.key not in metrics:
                    metrics[metric.key] = Column(metric.key, metric.label, metric.unit)
                    values[metric.key] = np.full(shape, np.nan)
                values[metric.key][cell] = metric.number
        if time.monotonic() - shown > _PREVIEW_SECONDS:
            tasks.preview(so_far)
            shown = time.monotonic()
    return so_far()


def _checked(setup: Setup[Any], name: str, values: Any) -> tuple[Any, ...]:
    several = np.iterable(values) and not isinstance(values, str)
    listed = list(itertools.islice(values, MOST_RUNS + 1)) if several else []
    if not _check_runs(len(listed)):
        raise InputError(tr("Give a list of the values of {name} to sweep.", name=name))
    return tuple(getattr(setup.params.changed({name: value}), name) for value in listed)


def _metrics(setup: Setup[Any]) -> tuple[Metric, ...]:
    try:
        result = tasks.quietly(lambda: get_lab(setup.lab).run(setup))
        metrics, reliable = result.metrics, result.no_model is None
    except EigenscopeError:  # such as a radius too small for the cloud: a gap in the curve
        metrics, reliable = (), False
    return (*metrics, Metric("reliable", tr("Share with a reliable model"), float(reliable)))


def _check_runs(count: int) -> int:
    if count > MOST_RUNS:
        raise InputError(tr("A sweep is limited to {most:,} runs.", most=MOST_RUNS))
    return count
