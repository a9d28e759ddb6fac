"""The PCA lab's result. Moving `components` or the hand-turned line fits nothing again."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.files.tables.table import Table
from eigenscope.labs.pca import NETWORKS, NO_LABEL, PcaParams, models
from eigenscope.labs.pca.data import Data, apply_edits, choose_columns, generate
from eigenscope.labs.pca.models import Model
from eigenscope.labs.pca.result import PcaResult
from eigenscope.runtime import tasks
from eigenscope.subspace.table_pca import component_name, count_for, too_small
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.common_params import ONE_NEURON
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_table
from eigenscope.workflow.inputs.point_edits import Points, edit_points
from eigenscope.workflow.result import Column, Description, Listing, Metric, Note
from eigenscope.workflow.setup import Input, Setup

_LISTED = 30  # components
_NAMED = 10  # columns, in a note


def load(input: Input) -> Table | None:
    """None for a generated sample."""
    if input.is_generated:
        return None
    table = load_table(input)
    if len(table.values) < 2:
        raise too_small()
    return table


def run(setup: Setup[PcaParams]) -> PcaResult:
    params, loaded = setup.params, load(setup.input)
    table = loaded or generate(setup.input.sample or "cloud", params.points, params.seed)
    picked = setup.input.reading.columns is not None
    data = apply_edits(choose_columns(table, params.label, picked), setup.input.edits)
    linear = models.exact(data, params.standardize)
    model, most = _fit(data, linear, params)
    wanted = count_for(params.components, model.shares if model.kernel else linear.shares)
    kept = min(wanted, len(model.variances))
    angle = params.angle if data.points and params.method == "pca" else None

    chosen: dict[str, object] = {"label": data.label or NO_LABEL}
    if params.components < 1:
        chosen["components"] = kept
    spans: dict[str, tuple[float, float]] = {"components": (1, most)}
    if data.points:
        chosen["angle"] = math.degrees(math.atan2(*linear.axes[0, ::-1])) % 180
    if model.training:
        chosen["epochs"] = model.training.epochs
    if model.kernel:
        size = math.sqrt(linear.total_variance) or 1.0
        chosen["width"], spans["width"] = model.kernel.width, (size / 30, size * 3)
    idle = {"angle": not data.points, "points": loaded, "components": params.method == "oja"}
    idle["label"] = not loaded and not table.labels
    idle["seed"] = loaded and params.method == "pca"
    failure = model.training.failure if model.training else None
    metrics = _metrics(model, kept, angle)
    hurried = bool(model.kernel) and tasks.dragging() and len(data.values) > models.SAMPLED_ROWS
    scores = (models.sampled_scores if hurried else models.shown_scores)(model)
    return PcaResult(
        data=data,
        model=model,
        kept=kept,
        scores=scores,
        plane=_plane(scores),
        linear_plane=_plane(models.shown_scores(linear)),
        angle=angle,
        metrics=tuple(replace(each, value=None) for each in metrics) if failure else metrics,
        listings=() if failure else (_listing(model),),
        notes=_notes(data, linear, params, edited=bool(setup.input.edits)),
        description=describe(loaded) if loaded else Description(),
        no_model=failure,
        preview=hurried,
        chosen=chosen,
        spans=spans,
        options={"label": (NO_LABEL, *table.labels, *table.names)},
        unused=frozenset(name for name, unused in idle.items() if unused),
    )


def _fit(data: Data, linear: Model, params: PcaParams) -> tuple[Model, int]:
    """The chosen method's model, and the most components that it can have."""
    most = len(linear.variances)
    if params.method == "kernel":
        model = models.kernel(linear, params.width, params.seed)
        return model, len(model.variances)
    if params.method in NETWORKS:
        neurons = min(most, max(count_for(params.components, linear.shares), models.SHOWN))
        how = (params.rate, params.epochs, params.seed)
        return models.learned(data, linear, params.method, neurons, *how), most
    return linear, most


@stage
def _plane(scores: Floats) -> Points:
    return edit_points(np.ascontiguousarray(scores[:, :2]), ())


def _metrics(model: Model, kept: int, angle: float | None) -> tuple[Metric, ...]:
    share = float(model.shares[:kept].sum())
    if model.errors is not None:  # unlike the shares, true of axes that are not yet orthonormal
        share = float(1 - (model.errors[kept] / model.errors[0]) ** 2) if model.errors[0] else 1.0
    metrics = [Metric("variance_kept", tr("Variance kept"), 100 * share, "%", ".2f", lead=True)]
    if model.errors is not None:
        metrics.append(Metric("error", tr("RMS error"), float(model.errors[kept]), lead=True))
    if angle is not None:
        along = float(models.variance_along(model.pca, angle))
        metrics.append(Metric("line_variance", tr("Variance on your line"), along, lead=True))
    if model.angles is not None:
        worst = float(model.angles[-1, :kept].max())
        metrics.append(
            Metric("angle_error", tr("Angle to the exact axis"), worst, "°", ".2f", True)
        )
    return (
        *metrics,
        Metric("first_variance", tr("Variance on PC1"), float(model.variances[0])),
        Metric("total_variance", tr("Total variance"), model.total_variance),
        Metric("components", tr("Components"), kept),
    )


def _listing(model: Model) -> Listing:
    columns = (
        Column("component", ""),
        Column("deviation", tr("Std. dev.")),
        Column("share", tr("Share"), "%", ".1f"),
        Column("cumulative", tr("Sum"), "%", ".1f"),
    )
    shares = 100 * model.shares[:_LISTED]
    cells = np.column_stack([np.sqrt(model.variances[:_LISTED]), shares, shares.cumsum()])
    rows = [(component_name(index), *row) for index, row in enumerate(cells.tolist())]
    return Listing("components", tr("Principal components"), columns, rows)


def _notes(data: Data, linear: Model, params: PcaParams, edited: bool) -> tuple[Note, ...]:
    pca, notes = linear.pca, []
    if pca.rows_left_out and not edited:
        notes.append(tr("Rows with no known cell left out: {n}.", n=pca.rows_left_out))
    if pca.cells_filled:
        text = tr("Rows with missing cells, fitted and scored from their known ones: {n}.")
        notes.append(text.format(n=np.count_nonzero(linear.gaps)))
    if data.ignored:
        notes.append(tr("Left out as identifiers: {names}.", names=", ".join(data.ignored)))
    if pca.total_variance and (constant := list(compress(data.names, pca.constant))):
        listed = ", ".join(constant[:_NAMED]) + (", …" if len(constant) > _NAMED else "")
        notes.append(tr("Constant, and so of no weight: {names}.", names=listed))
    loudest = int(np.abs(pca.components[0]).argmax())
    if not pca.total_variance:
        notes.append(tr("Every row is the same, so no direction stands out."))
    elif len(data.names) > 2 and pca.explained[0] * pca.components[0, loudest] ** 2 > 0.9:
        text = tr(
            "{name} holds nearly all the variance. If the columns' units differ, standardise.",
            name=data.names[loudest],
        )
        notes.append(text)
    return (*map(Note, notes), *([ONE_NEURON] if params.method == "oja" else []))
