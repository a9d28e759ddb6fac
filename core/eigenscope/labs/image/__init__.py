"""Image compression by PCA, by networks that learn it, and by the DCT."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import RULE_NAMES, epoch_count
from eigenscope.workflow.lab import Lab, Preset, Sample, Study
from eigenscope.workflow.params import Params, choice, integer, number, random_seed

METHODS = {"pca": tr("Exact PCA"), "dct": tr("DCT"), **RULE_NAMES}
NETWORKS = tuple(RULE_NAMES)
PUBLISHED = {"method": "sanger", "rate": 5e-8, "epochs": 1000}
_LEARNING = {"method": NETWORKS}


@dataclass(frozen=True)
class ImageParams(Params):
    method: str = choice(
        "pca", tr("Method"), tr("Where the patterns that rebuild a block come from."), METHODS
    )
    components: int = integer(
        8,
        tr("Components"),
        tr("Numbers kept for each block, over all its channels."),
        1,
        768,
        span=(1, 64),
    )
    block: int = choice(
        8, tr("Block"), tr("The side of a block, in pixels."), {4: "4×4", 8: "8×8", 16: "16×16"}
    )
    quantization: float = number(
        0.0,
        tr("Quantisation"),
        tr("Rounds the scores to this step (white is 255) and counts real bytes. 0 is off."),
        0,
        1024,
        span=(0, 128),
        unit=tr("levels"),
    )
    rate: float | None = number(
        None,
        tr("Learning rate"),
        tr("A constant rate on raw 0–255 values. Auto adapts it for each neuron."),
        1e-12,
        1.0,
        span=(1e-9, 1e-5),
        log=True,
        when=_LEARNING,
    )
    epochs: int | None = epoch_count(when=_LEARNING)
    seed: int = random_seed(more=True, when=_LEARNING)


LAB = Lab(
    "image",
    tr("Image"),
    tr("Rebuild a photo from a few components of each block."),
    ImageParams,
    reads="image",
    writes=("reconstruction.png", "published_table.csv", "rate_distortion.csv"),
    samples=(
        Sample("camera", tr("Camera"), ("images/camera.png",)),
        Sample("astronaut", tr("Astronaut"), ("images/astronaut.png",)),
        Sample("coffee", tr("Coffee"), ("images/coffee.png",)),
        Sample("cat", tr("Cat"), ("images/chelsea.png",)),
    ),
    presets=(
        Preset("published", tr("Sanger at a constant rate"), PUBLISHED),
        Preset(
            "adaptive",
            tr("Sanger at an adaptive rate"),
            {"method": "sanger", "rate": None, "epochs": None},
        ),
    ),
    studies=(
        Study(
            "published_table",
            tr("Networks against the DCT"),
            tr("Networks against the DCT on this photo in grey at 256×256, with M = 4, 8 and 16."),
        ),
        Study(
            "rate_distortion",
            tr("Quality against size"),
            tr("PCA, the DCT and JPEG at equal numbers of real bytes."),
        ),
    ),
)
