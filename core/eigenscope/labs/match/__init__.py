"""Matching two photos by PCA-SIFT, with a RANSAC homography."""

from dataclasses import dataclass

from eigenscope.text import tr
from eigenscope.workflow.common_params import draw_count, stopping_confidence
from eigenscope.workflow.lab import Lab, Preset, Sample, Study
from eigenscope.workflow.params import Params, flag, integer, number, random_seed

CHANGES = ("rotation", "scale", "light", "blur", "noise", "tilt")


@dataclass(frozen=True)
class MatchParams(Params):
    components: int = integer(
        20, tr("Components"), tr("Numbers kept of each descriptor's 128."), 2, 128
    )
    ratio: float = number(
        0.6,
        tr("Ratio"),
        tr("A match must be nearer than this share of the second-nearest distance."),
        0.01,
        1,
        span=(0.2, 1),
    )
    threshold: float | None = number(
        None,
        tr("Threshold"),
        tr("How far an inlier may land from its match, in the second image."),
        0.01,
        1000,
        span=(0.2, 20),
        log=True,
        unit="px",
    )
    iterations: int = draw_count(10_000, tr("The most samples of four matches to draw."))
    rotation: float = number(
        0.0,
        tr("Rotation"),
        tr("Turns the copy anticlockwise."),
        -360,
        360,
        span=(-180, 180),
        unit="°",
    )
    scale: float = number(
        1.0,
        tr("Scale"),
        tr("Enlarges or shrinks the copy."),
        0.1,
        10,
        span=(0.25, 4),
        log=True,
        unit="×",
    )
    light: float = number(
        1.0,
        tr("Lighting"),
        tr("Multiplies the copy's brightness; white clips."),
        0.01,
        16,
        span=(0.05, 5),
        log=True,
        unit="×",
    )
    blur: float = number(
        0.0, tr("Blur"), tr("The σ of a Gaussian blur of the copy."), 0, 50, span=(0, 8), unit="px"
    )
    noise: float = number(
        0.0,
        tr("Noise"),
        tr("The σ of the noise added to the copy, as a share of white."),
        0,
        100,
        span=(0, 30),
        unit="%",
    )
    tilt: float = number(
        0.0, tr("Tilt"), tr("Shows the copy from the side."), -85, 85, span=(0, 80), unit="°"
    )
    simulate: bool = flag(
        True,
        tr("Simulate slanted views"),
        tr("Where plain matching falls short, try again from simulated viewpoints."),
        more=True,
    )
    confidence: float = stopping_confidence(0.9, more=True)
    seed: int = random_seed(more=True)


LAB = Lab(
    "match",
    tr("Match"),
    tr("Match two photos and find the homography between them."),
    MatchParams,
    reads="image",
    writes=(
        "matches.csv",
        "matrix.csv",
        "homography.txt",
        "warped.png",
        "stitched.png",
        "comparison.csv",
    ),
    most_files=3,
    samples=(
        Sample(
            "graffiti",
            tr("Graffiti, with the true homography"),
            ("pairs/graf1.png", "pairs/graf3.png", "pairs/H1to3p.xml"),
        ),
        Sample("box", tr("A box in a scene"), ("pairs/box.png", "pairs/box_in_scene.png")),
        Sample(
            "changed",
            tr("One photo and a changed copy"),
            ("images/astronaut.png",),
            {"rotation": 30, "scale": 0.8, "tilt": 25},
        ),
        Sample("unrelated", tr("Unrelated photos"), ("pairs/graf1.png", "images/coffee.png")),
    ),
    presets=(
        Preset("pca-sift", tr("PCA-SIFT, 20 dimensions"), {"components": 20, "ratio": 0.6}),
        Preset("sift", tr("Plain SIFT"), {"components": 128, "ratio": 0.8}),
    ),
    studies=(
        Study(
            "published_comparison",
            tr("PCA-SIFT against SIFT"),
            tr("128 against 20 dimensions on the first photo, under light, rotation and scale."),
        ),
    ),
)
