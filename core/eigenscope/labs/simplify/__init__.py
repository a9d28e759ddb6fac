"""Fewer points, the same shape."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import cloud_files
from eigenscope.workflow.inputs.cloud_samples import cloud_samples
from eigenscope.workflow.lab import Lab, Preset, Study
from eigenscope.workflow.params import Params, choice, flag, integer, number, random_seed

METHODS = {
    "auto": tr("Error-driven"),
    "curvature-pca": tr("Curvature PCA"),
    "voxel": tr("Voxel grid"),
    "random": tr("Random"),
}
_PCA = {"method": ("curvature-pca",)}


@dataclass(frozen=True)
class SimplifyParams(Params):
    method: str = choice("auto", tr("Method"), tr("How the points to keep are chosen."), METHODS)
    keep: float = number(
        0.1, tr("Keep"), tr("Share of the points to keep."), 0, 1, span=(0.001, 1), log=True
    )
    tolerance: float | None = number(
        None,
        tr("Tolerance"),
        tr("Instead of a share, keep enough points that no surface error exceeds this."),
        0,
        1e30,
        span=(0.001, 1),
        log=True,
        auto=tr("off"),
    )
    spacing: float | None = number(
        None,
        tr("Least spacing"),
        tr("Instead of a share, keep points that are at least this far apart."),
        0,
        1e30,
        span=(0.001, 1),
        log=True,
        auto=tr("off"),
    )
    drop_strays: bool = flag(
        True, tr("Drop strays"), tr("Points that are clearly noise are the first to go.")
    )
    threshold: float = number(
        0.1,
        tr("Eigenvalue threshold"),
        tr("Only components with a larger eigenvalue add to a point's score."),
        0,
        1e6,
        span=(1e-4, 30),
        log=True,
        when=_PCA,
    )
    cells: int | None = integer(
        None,
        tr("Cells"),
        tr("Occupied cells of the grid. Each has a PCA of its own."),
        1,
        10**7,
        span=(1, 20_000),
        log=True,
        when=_PCA,
    )
    floor: int = integer(
        2,
        tr("Least per cell"),
        tr("Points of each cell that outlast all others, so that smooth walls do not empty."),
        0,
        1000,
        span=(0, 10),
        when=_PCA,
    )
    features: str = choice(
        "all",
        tr("Curvatures"),
        tr("What makes up a point's vector. K alone is zero all over a cylinder."),
        {"all": "k₁, k₂, K, H", "gaussian": tr("K alone")},
        when=_PCA,
    )
    seed: int = random_seed(more=True, when={"method": ("curvature-pca", "random")})


LAB = Lab(
    "simplify",
    tr("Simplify"),
    tr("Fewer points, the same shape."),
    SimplifyParams,
    reads="cloud",
    writes=(*cloud_files("simplified", "error"), "methods.csv"),
    samples=cloud_samples("building"),
    presets=(
        Preset(
            "default",
            tr("Default"),
            {"method": "auto", "tolerance": None, "spacing": None, "features": "all", "floor": 2},
        ),
        Preset(
            "published",
            tr("Gaussian-curvature PCA"),
            {
                "method": "curvature-pca",
                "tolerance": None,
                "spacing": None,
                "features": "gaussian",
                "floor": 0,
            },
        ),
    ),
    studies=(
        Study("methods", tr("Compare methods"), tr("Error against count for all four methods.")),
    ),
)
