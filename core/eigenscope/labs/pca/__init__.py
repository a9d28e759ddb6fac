"""The principal axes of any table: exactly, by learning neurons, or through a kernel."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import RULE_NAMES, epoch_count
from eigenscope.workflow.lab import Lab, Sample
from eigenscope.workflow.params import Params, choice, flag, integer, number, option, random_seed

METHODS = {
    "pca": tr("Exact PCA"),
    **RULE_NAMES,
    "nonlinear": tr("Nonlinear Sanger"),
    "kernel": tr("Kernel PCA"),
}
NETWORKS = (*RULE_NAMES, "nonlinear")
NO_LABEL = "-"
_LEARNING = {"method": NETWORKS}


@dataclass(frozen=True)
class PcaParams(Params):
    method: str = choice("pca", tr("Method"), tr("How the components are found."), METHODS)
    components: float = integer(
        2,
        tr("Components"),
        tr("How many are kept to rebuild the rows. A share such as 0.95 keeps that much variance."),
        1,
        100_000,
        span=(1, 10),
        share=True,
    )
    standardize: bool = flag(
        False, tr("Standardise"), tr("Give every column a variance of 1, whatever its unit.")
    )
    angle: float | None = number(
        None,
        tr("Your line"),
        tr("Turn a line by hand and see the variance along it. Auto follows the first axis."),
        0,
        180,
        unit="°",
        when={"method": ("pca",)},
    )
    label: str | None = option(
        tr("Colour by"), tr("The column that colours the points. It is left out of the fit.")
    )
    width: float | None = number(
        None,
        tr("Kernel width"),
        tr("Points much farther apart than this have nothing in common."),
        1e-100,
        1e100,
        span=(0.05, 5),
        log=True,
        when={"method": ("kernel",)},
    )
    rate: float | None = number(
        None,
        tr("Learning rate"),
        tr("A constant rate, on rows scaled to a total variance of 1. Auto adapts it."),
        1e-12,
        100,
        span=(1e-5, 2),
        log=True,
        when=_LEARNING,
    )
    epochs: int | None = epoch_count(more=True, when=_LEARNING)
    points: int = integer(
        60, tr("Points"), tr("How many points are generated."), 4, 1_000_000, log=True, more=True
    )
    seed: int = random_seed(more=True)


LAB = Lab(
    "pca",
    tr("PCA"),
    tr("The directions along which a table varies most."),
    PcaParams,
    reads="table",
    writes=("scores.csv", "loadings.csv", "reconstruction.csv", "components.csv"),
    samples=(
        Sample("cloud", tr("Tilted cloud (synthetic)"), params={"components": 1}),
        Sample("wine", tr("Wine"), ("tables/wine.csv",), {"standardize": True}),
        Sample("rings", tr("Two rings (synthetic)"), params={"method": "kernel", "points": 200}),
        Sample(
            "strays",
            tr("Cloud with strays (synthetic)"),
            params={"method": "nonlinear", "components": 1, "points": 100},
        ),
    ),
)
