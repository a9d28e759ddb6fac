"""Face recognition: wavelet, RIQ colour and 2DPCA, against eigenfaces and Fisherfaces."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.lab import Lab, Preset, Sample, Study
from eigenscope.workflow.params import Params, choice, integer, random_seed

METHODS = {
    "riq": tr("Wavelet, RIQ, 2DPCA"),
    "eigenfaces": tr("Eigenfaces"),
    "2dpca": tr("2DPCA"),
    "fisherfaces": tr("Fisherfaces"),
}
COLORS = {"grey": tr("Grey"), "rgb": "RGB", "yiq": "YIQ", "riq": "RIQ"}
MEANS = {"person": tr("Each person's"), "global": tr("Global")}
DISTANCES = {"columns": tr("Sum of columns"), "euclidean": tr("Euclidean"), "cosine": tr("Cosine")}
WAVELETS = {
    "haar": "Haar",
    "db2": "Daubechies 2",
    "db4": "Daubechies 4",
    "sym4": "Symlet 4",
    "coif1": "Coiflet 1",
    "bior2.2": "CDF 5/3",
    "bior4.4": "CDF 9/7",
}
# Every step as the method itself has it.
OWN_STEPS = {"components": None, "levels": None, "wavelet": "haar"}
OWN_STEPS |= dict.fromkeys(("color", "mean", "distance"), "auto")
_OWN = {"auto": tr("The method's own")}


@dataclass(frozen=True)
class FacesParams(Params):
    method: str = choice("riq", tr("Method"), tr("How a face becomes a few numbers."), METHODS)
    components: int | None = integer(
        None, tr("Components"), tr("Axes kept. Auto is the method's own."), 1, 10_000, span=(1, 46)
    )
    people: int | None = integer(
        None,
        tr("People"),
        tr("How many people take part, from the first on."),
        2,
        1_000_000,
        span=(2, 40),
        auto=tr("all"),
    )
    train_per_person: int | None = integer(
        None,
        tr("Training images"),
        tr("Of each person; the others are tested."),
        1,
        1_000_000,
        span=(1, 9),
    )
    split: str = choice(
        "first",
        tr("Split"),
        tr("Which of a person's images train."),
        {"first": tr("The first ones"), "random": tr("At random")},
    )
    seed: int = random_seed(when={"split": ("random",)})
    levels: int | None = integer(
        None,
        tr("Wavelet levels"),
        tr("Each keeps the low band, of half the width and height. 0 is off."),
        0,
        8,
        more=True,
    )
    wavelet: str = choice(
        "haar", tr("Wavelet"), tr("The filter that parts the bands."), WAVELETS, more=True
    )
    color: str = choice(
        "auto", tr("Colour space"), tr("The planes that are compared."), _OWN | COLORS, more=True
    )
    mean: str = choice(
        "auto",
        tr("Mean face"),
        tr("What 2DPCA subtracts from the training images."),
        _OWN | MEANS,
        more=True,
        when={"method": ("riq", "2dpca")},
    )
    distance: str = choice(
        "auto", tr("Distance"), tr("How features are compared."), _OWN | DISTANCES, more=True
    )


LAB = Lab(
    "faces",
    tr("Faces"),
    tr("Recognise people from a few components of their photos."),
    FacesParams,
    reads="faces",
    writes=("matches.csv", "methods.csv", "nearest.csv", "claims.csv", "steps.csv"),
    samples=(Sample("orl", tr("ORL faces"), ("faces/orl",)),),
    presets=(
        Preset("published", tr("Wavelet, RIQ and 2DPCA"), OWN_STEPS | {"method": "riq"}),
        Preset("fisherfaces", tr("Regularised Fisherfaces"), OWN_STEPS | {"method": "fisherfaces"}),
    ),
    studies=(
        Study(
            "curves",
            tr("Curves"),
            tr("Every method's rate against people and against components, on the same splits."),
        ),
        Study(
            "claims",
            tr("Test the claims"),
            tr("Whether the three claims for RIQ 2DPCA hold on these faces."),
        ),
        Study(
            "steps",
            tr("Each step's worth"),
            tr("What changing one step of the current method does to its rate."),
        ),
    ),
    most_files=2,  # the folder, and a photo to identify
)
