"""Least squares against RANSAC, on lines and circles."""

from dataclasses import dataclass
from typing import Any

from eigenscope.text import tr
from eigenscope.workflow.common_params import draw_count, stopping_confidence
from eigenscope.workflow.lab import Lab, Sample, Study
from eigenscope.workflow.params import Params, choice, flag, integer, number, option, random_seed

METHODS = {
    "ransac": tr("RANSAC"),
    "textbook": tr("Textbook RANSAC"),
    "ols": tr("Least squares"),
    "tls": tr("Total least squares"),
    "huber": tr("Huber"),
    "theil-sen": tr("Theil-Sen"),
}
CONSENSUS = ("ransac", "textbook")
RESIDUALS = {"vertical": tr("Along y"), "perpendicular": tr("Perpendicular")}
_DRAWING = {"method": CONSENSUS}


@dataclass(frozen=True)
class LinesParams(Params):
    method: str = choice(
        "ransac",
        tr("Method"),
        tr(
            "Textbook RANSAC counts inliers and refits once. RANSAC also rewards closeness "
            "and refits as it goes. The others use every point."
        ),
        METHODS,
    )
    residuals: str = choice(
        "auto",
        tr("Residuals"),
        tr(
            "Along y for measurements, in any units. Perpendicular where x and y are lengths in "
            "one unit. Auto tells them apart by the points."
        ),
        {"auto": tr("Auto"), **RESIDUALS},
        when={"model": ("line",)},
    )
    threshold: float | None = number(
        None,
        tr("Threshold"),
        tr(
            "The farthest an inlier may lie from the model, in the data's units. "
            "Auto measures the noise."
        ),
        0,
        1e300,
        span=(0.01, 100),
        log=True,
        when=_DRAWING,
    )
    iterations: int = draw_count(10_000, tr("The most random samples to draw."), when=_DRAWING)
    seed: int = random_seed(when=_DRAWING)
    noise: float = number(
        4.0,
        tr("Noise"),
        tr("The standard deviation of the noise on the generated good points."),
        0,
        1e6,
        span=(0, 50),
    )
    outliers: int = integer(
        100, tr("Outliers"), tr("How many stray points to generate."), 0, 5_000_000, span=(0, 500)
    )
    x: str | None = option(tr("x column"), tr("The column to plot across."))
    y: str | None = option(tr("y column"), tr("The column to plot upwards."))
    model: str = choice(
        "line", tr("Model"), tr("The shape to fit."), {"line": tr("Line"), "circle": tr("Circle")}
    )
    count: int = integer(
        1,
        tr("Models"),
        tr("The most models to find, each among the points that the earlier ones left."),
        1,
        100,
        span=(1, 12),
        when=_DRAWING,
    )
    confidence: float = stopping_confidence(0.5, more=True, when=_DRAWING)
    min_inliers: int = integer(
        0,
        tr("Fewest inliers"),
        tr("A model with fewer inliers is refused."),
        0,
        10**9,
        span=(0, 200),
        more=True,
        when=_DRAWING,
    )
    refit: bool = flag(
        True,
        tr("Refit"),
        tr("Fit the winner again, to all of its inliers."),
        more=True,
        when=_DRAWING,
    )
    points: int = integer(
        100,
        tr("Good points"),
        tr("How many points to generate on the true model."),
        0,
        5_000_000,
        span=(0, 1000),
        more=True,
    )
    noise_kind: str = choice(
        "gaussian",
        tr("Kind of noise"),
        tr("The classic experiment's noise is uniform from −50 to 20, so its mean is not zero."),
        {
            "gaussian": tr("Gaussian"),
            "uniform": tr("Uniform, zero mean"),
            "classic": tr("Uniform, off centre"),
        },
        more=True,
    )
    data_seed: int = integer(
        0,
        tr("Data seed"),
        tr("Generates other points of the same kind."),
        0,
        2**32 - 1,
        span=(0, 100),
        more=True,
    )


def _generated(name: str, title: str, **params: Any) -> Sample:
    return Sample(name, title, params={"residuals": "perpendicular"} | params)


_CLASSIC = {
    "method": "textbook",
    "threshold": 30,
    "iterations": 50,
    "confidence": 1,
    "noise": 20.2,  # of U(−50, 20)
    "noise_kind": "classic",
}

LAB = Lab(
    "lines",
    tr("Lines"),
    tr("Least squares against RANSAC, on lines and circles."),
    LinesParams,
    reads="table",
    writes=("points.csv", "methods.csv", "models.csv", "segments.csv"),
    samples=(
        _generated("classic", tr("Classic experiment, 5 outliers"), **_CLASSIC, outliers=5),
        _generated("classic-0", tr("Classic experiment, no outliers"), **_CLASSIC, outliers=0),
        _generated("classic-20", tr("Classic experiment, 20 outliers"), **_CLASSIC, outliers=20),
        _generated("outliers-50", tr("50% outliers"), outliers=100),
        _generated("outliers-80", tr("80% outliers"), outliers=400, noise=2),
        _generated("leverage", tr("Leverage points"), outliers=25),
        _generated("vertical", tr("A vertical line"), outliers=40, noise=2),
        _generated("two-lines", tr("Two lines"), points=200, outliers=60, noise=2, count=2),
        _generated("circle", tr("A circle"), model="circle", outliers=80, noise=2),
        Sample(
            "laser",
            tr("Laser sweep of a street"),
            ("tables/lidar2d.csv",),
            {"count": 6, "threshold": 0.04},
        ),
        Sample(
            "wine",
            tr("Measurements: two compounds in wine"),
            ("tables/wine.csv",),
            {"x": "total_phenols", "y": "flavanoids"},
        ),
        _generated("million", tr("A million points"), points=300_000, outliers=700_000),
        _generated("noise", tr("Noise alone"), points=0, outliers=300),
    ),
    studies=(
        Study(
            "success",
            tr("Success rate"),
            tr("Repeat the search over many seeds, and compare its success with the formula."),
        ),
    ),
)
