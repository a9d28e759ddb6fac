"""The four methods, each a choice for every step."""

from dataclasses import dataclass, replace

import pywt

from eigenscope.arrays import as_choice, as_count
from eigenscope.files.images.faces import Faces
from eigenscope.vision.faces.distances import DISTANCES
from eigenscope.vision.faces.planes import COLORS, most_levels

_WAVELETS = tuple(pywt.wavelist(kind="discrete"))
_FEWEST_PIXELS = 128  # that a method's own levels may leave


@dataclass(frozen=True)
class Pipeline:
    subspace: str  # "2dpca", "pca" or "fisher"
    levels: int
    color: str
    distance: str
    components: int | None  # None: all there are
    mean: str = "global"  # or "person": what 2DPCA subtracts before it forms its scatter
    wavelet: str = "haar"


METHODS = {
    "riq": Pipeline("2dpca", 1, "riq", "columns", 8, "person"),
    "eigenfaces": Pipeline("pca", 0, "grey", "euclidean", 40),
    "2dpca": Pipeline("2dpca", 0, "grey", "columns", 8),
    "fisherfaces": Pipeline("fisher", 3, "grey", "cosine", None),
}


def pipeline_for(
    faces: Faces,
    method: str,
    components: int | None = None,
    wavelet: str = "haar",
    levels: int | None = None,
    color: str | None = None,
    mean: str | None = None,
    distance: str | None = None,
) -> Pipeline:
    """`method`, with the steps that are given in place of its own, as far as `faces` allow."""
    own = METHODS[as_choice(method, "method", tuple(METHODS))]
    pixels = faces.images.shape[1] * faces.images.shape[2]
    if levels is None:
        levels = sum(pixels / 4**level >= _FEWEST_PIXELS for level in range(1, own.levels + 1))
    return replace(
        own,
        components=own.components if components is None else as_count(components, "components"),
        wavelet=as_choice(wavelet, "wavelet", _WAVELETS),
        levels=min(as_count(levels, "levels", 0), most_levels(faces.images.shape[1:])),
        color=as_choice(color or own.color, "color", ("gray", *COLORS)).replace("gray", "grey"),
        mean=as_choice(mean or own.mean, "mean", ("person", "global")),
        distance=as_choice(distance or own.distance, "distance", DISTANCES),
    )
