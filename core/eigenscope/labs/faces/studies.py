"""The faces lab's longer experiments. Differences are taken split by split, in points of rate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from eigenscope.arrays import Floats
from eigenscope.labs.faces import COLORS, DISTANCES, MEANS, METHODS, FacesParams, work
from eigenscope.labs.faces.trials import Trials
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.vision.faces.pipeline import Pipeline
from eigenscope.vision.faces.planes import most_levels
from eigenscope.workflow.result import Chart, Column, Listing, Note, Report, Series
from eigenscope.workflow.setup import Setup

_COMPONENTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 28, 40, 56, 80)
_PUBLISHED_COMPONENTS = 8

Runs = dict[str, list[Any]]  # by method, a row of rates for each split


def curves(setup: Setup[FacesParams]) -> Report:
    """The chosen method keeps its settings; the others have their own."""
    trials = Trials.of(setup)
    steps = work.pipeline_of(trials.faces, setup.params)
    chosen = {setup.params.method: (steps, work.planes_of(trials.faces, steps))}
    methods = work.own_pipelines(trials.faces) | chosen
    by_people: Runs = {method: [] for method in methods}
    by_components: Runs = {method: [] for method in methods}

    def report() -> Report:
        charts = (_people_chart(trials, by_people), _components_chart(_COMPONENTS, by_components))
        return Report(charts, notes=(_how(trials),))

    for seed in trials.each_seed():
        for method, (pipeline, planes) in methods.items():
            by_people[method].append(trials.by_people(pipeline, planes, seed))
            by_components[method].append(trials.by_components(pipeline, planes, seed, _COMPONENTS))
        tasks.preview(report)
    return report()


def claims(setup: Setup[FacesParams]) -> Report:
    """The published pipeline beats eigenfaces, falls with more people, and is best at d = 8."""
    trials = Trials.of(setup)
    methods = work.own_pipelines(trials.faces)
    counts = range(1, min(2 * _PUBLISHED_COMPONENTS, methods["riq"][1].shape[-1]) + 1)
    by_people: Runs = {"riq": [], "eigenfaces": []}
    by_components = []
    for seed in trials.each_seed():
        for method, runs in by_people.items():
            runs.append(trials.by_people(*methods[method], seed))
        by_components.append(trials.by_components(*methods["riq"], seed, counts))

    ours, theirs = np.array(by_people["riq"]), np.array(by_people["eigenfaces"])
    findings = {
        tr("It beats eigenfaces"): _beats(ours[:, -1], theirs[:, -1]),
        tr("The rate falls as people are added"): _falls(trials.crowds, ours),
        tr("Eight components are best"): _eight_is_best(np.array(by_components)),
    }
    words = {1: tr("Held"), 0: tr("Too close to call"), -1: tr("Did not hold")}
    levels: dict[int, Any] = {1: "good", 0: "warning", -1: "danger"}
    rows, notes = [], []
    for claim, (margins, evidence) in findings.items():
        mean, error = _mean_and_error(margins)
        sign = int(np.sign(mean)) if abs(mean) > 2 * error else 0
        rows.append((claim, words[sign], mean, error))
        text = tr(
            "{claim}: {verdict}. {evidence}", claim=claim, verdict=words[sign], evidence=evidence
        )
        notes.append(Note(text, levels[sign]))
    columns = (Column("claim", tr("Claim")), Column("verdict", tr("Verdict")), *_margin_columns())
    return Report(
        (_people_chart(trials, by_people), _components_chart(counts, {"riq": by_components})),
        (Listing("claims", tr("The claims for RIQ 2DPCA"), columns, rows),),
        (*notes, _how(trials), Note(tr("A verdict needs a margin of two standard errors."))),
    )


def steps(setup: Setup[FacesParams]) -> Report:
    trials = Trials.of(setup)
    current = work.pipeline_of(trials.faces, setup.params)
    variants = {tr("As it is set"): current, **dict(_one_step_changed(trials, current))}
    columns = (Column("change", tr("Change")), Column("rate", tr("Recognised"), "%", ".1f"))
    rates: list[Floats] = []

    def report() -> Report:
        rows = [
            (label, each.mean(), *_mean_and_error(each - rates[0]))
            for label, each in zip(variants, rates, strict=False)
        ]
        listing = Listing("steps", METHODS[setup.params.method], columns + _margin_columns(), rows)
        return Report(listings=(listing,), notes=(_how(trials),))

    for variant in variants.values():
        tasks.progress(tr("Trying random splits"), len(rates) / len(variants))
        planes = tasks.quietly(partial(work.planes_of, trials.faces, variant))
        rates.append(np.array([trials.rate(variant, planes, seed) for seed in trials.seeds]))
        tasks.preview(report)
    return report()


def _one_step_changed(trials: Trials, current: Pipeline) -> Iterator[tuple[str, Pipeline]]:
    deepest = min(4, most_levels(trials.faces.images.shape[1:]))
    options: dict[str, tuple[str, dict[Any, Any]]] = {
        "levels": (tr("Wavelet levels"), {level: level for level in range(deepest + 1)}),
        "color": (tr("Colour space"), {} if trials.faces.is_grey else COLORS),
        "mean": (tr("Mean face"), MEANS if current.subspace == "2dpca" else {}),
        "distance": (tr("Distance"), DISTANCES),
    }
    for step, (title, labels) in options.items():
        for value, label in labels.items():
            if value != getattr(current, step):
                yield f"{title}: {label}", replace(current, **{step: value})


def _beats(ours: Floats, theirs: Floats) -> tuple[Floats, str]:
    evidence = tr("{ours:.1f}% against {theirs:.1f}%.", ours=ours.mean(), theirs=theirs.mean())
    return ours - theirs, evidence


def _falls(crowds: list[int], rates: Floats) -> tuple[Floats, str]:
    """The fall, from the smallest crowd to the largest, of a line through each split's rates."""
    slopes = np.polyfit(crowds, rates.T, 1)[0] if len(crowds) > 1 else np.zeros(len(rates))
    evidence = tr(
        "{first:.1f}% with {fewest} people, {last:.1f}% with {most}.",
        first=rates[:, 0].mean(),
        fewest=crowds[0],
        last=rates[:, -1].mean(),
        most=crowds[-1],
    )
    return (slopes * (crowds[0] - crowds[-1])).round(9), evidence


def _eight_is_best(rates: Floats) -> tuple[Floats, str]:
    """Against the best other count."""
    means = rates.mean(axis=0)
    if len(means) < _PUBLISHED_COMPONENTS:
        return np.zeros(len(rates)), tr("There are only {count} components here.", count=len(means))
    eight = _PUBLISHED_COMPONENTS - 1
    best = int(np.where(np.arange(len(means)) == eight, -1, means).argmax())
    evidence = tr(
        "{eight:.1f}% with 8, {rate:.1f}% with {best}.",
        eight=means[eight],
        rate=means[best],
        best=best + 1,
    )
    return rates[:, eight] - rates[:, best], evidence


def _mean_and_error(values: Floats) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))


def _margin_columns() -> tuple[Column, Column]:
    return (
        Column("margin", tr("Margin in points"), format="+z.1f"),
        Column("standard_error", tr("Standard error"), format=".1f"),
    )


def _how(trials: Trials) -> Note:
    text = tr("Means over {count} random splits, training on {images} a person. Bands are ±1 SD.")
    return Note(text.format(count=len(trials.seeds), images=trials.train_per_person))


def _people_chart(trials: Trials, runs: Runs) -> Chart:
    title = tr("Rate against people")
    return Chart(title, tr("People"), tr("Recognised (%)"), _series(trials.crowds, runs))


def _components_chart(counts: Sequence[int], runs: Runs) -> Chart:
    title, series = tr("Rate against components"), _series(counts, runs)
    return Chart(title, tr("Components"), tr("Recognised (%)"), series, log_x=counts[-1] > 20)


def _series(x: Sequence[int], runs: Runs) -> tuple[Series, ...]:
    return tuple(
        Series(METHODS[method], list(x), np.mean(rows, 0).tolist(), np.std(rows, 0).tolist())
        for method, rows in runs.items()
    )
