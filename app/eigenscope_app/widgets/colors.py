"""From numbers to colours: perceptually uniform maps, with ranges that ignore outliers."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from eigenscope.arrays import Array, Mask
from eigenscope.text import tr
from eigenscope_app.theme import theme

# Equal steps of Oklab lightness either side of a cream centre, which is never mistaken for the
# grey of "no answer".
_DIVERGING = (
    *("#2b4fb0", "#347bc5", "#5ba4d2", "#93cad8"),
    "#ece6c0",
    *("#e9b471", "#e37c3a", "#cd4227", "#a3122c"),
)
MAPS = {
    "viridis": tr("Viridis"),
    "plasma": tr("Plasma"),
    "cividis": tr("Cividis"),
    "grey": tr("Grey"),
    "diverging": tr("Blue to red"),
}
_ENDS = {"diverging": _DIVERGING, "grey": ("#242424", "#e6e6e6")}  # greys clear of either canvas
_STEPS = 255  # odd, so that zero has a colour of its own
_RANGE_SAMPLE = 20_000


@cache
def lookup_table(name: str = "viridis") -> Array:
    """(255, 3) uint8 colours from low to high."""
    colormap = pg.ColorMap(None, _ENDS[name]) if name in _ENDS else pg.colormap.get(name)
    return colormap.getLookupTable(nPts=_STEPS, alpha=False)


def band_colors() -> tuple[str, str, str]:
    """Below, within and above a tolerance."""
    return theme().inlier, theme().model, theme().outlier


def readable_unit(size: float, unit: str) -> tuple[float, str]:
    """The factor and the unit in which to write lengths of about `size`."""
    return (1000.0, "mm") if unit == "m" and abs(size) < 0.1 else (1.0, unit)


@dataclass(frozen=True)
class ColorScale:
    """The range that a colour map spans. A signed one diverges from zero."""

    low: float
    high: float
    signed: bool = False
    title: str = ""
    unit: str = ""
    map: str = ""  # one of `MAPS`; by default, the one that suits `signed`
    banded: bool = False  # one colour each for below, within and above the range

    @classmethod
    def fit(
        cls, values: Array, signed: bool = False, title: str = "", unit: str = "", tail: float = 2.0
    ) -> "ColorScale":
        """Span all but `tail` per cent at each end, judged on a bounded sample of `values`."""
        flat = np.ravel(values)
        sample = flat[:: 1 + len(flat) // _RANGE_SAMPLE].astype(np.float64)
        sample = sample[np.isfinite(sample)]
        low, high = np.percentile(sample, [tail, 100 - tail]) if len(sample) else (0.0, 0.0)
        if low == high and len(sample):
            low, high = sample.min(), sample.max()
        if signed:
            high = max(abs(low), abs(high)) or 1.0
            low = -high
        return cls(float(low), float(high if high > low else low + 1.0), signed, title, unit)

    @property
    def map_name(self) -> str:
        return self.map or ("diverging" if self.signed else "viridis")

    @property
    def readable(self) -> tuple[float, str]:
        return readable_unit(max(abs(self.low), abs(self.high)), self.unit)

    @property
    def table(self) -> Array:
        """The colours from `low` to `high`."""
        return _channels(band_colors()[1]) if self.banded else lookup_table(self.map_name)

    def outside(self, values: Array) -> tuple[Mask, Mask]:
        """Which lie below the range, and which above."""
        return values < self.low, values > self.high

    def rgb(self, values: Array) -> Array:
        """uint8 colours of shape (*values.shape, 3). NaN is grey."""
        if self.banded:
            below, above = self.outside(values := np.asarray(values))
            index = np.where(np.isnan(values), 3, 1 + above - below)
            return _channels(*band_colors(), theme().neutral).take(index, axis=0)
        steps = (np.asarray(values, np.float64) - self.low) * (_STEPS / (self.high - self.low))
        index = np.nan_to_num(np.clip(steps, 0, _STEPS - 1), nan=_STEPS).astype(np.uint8)
        return np.concatenate([self.table, _channels(theme().neutral)]).take(index, axis=0)


def _channels(*colors: str) -> Array:
    return np.array([pg.mkColor(color).getRgb()[:3] for color in colors], np.uint8)


def faded(color: str) -> str:
    """Over half way to the canvas."""
    own, canvas = (np.array(QColor(each).getRgb()) for each in (color, theme().canvas))
    return QColor(*np.rint(0.45 * own + 0.55 * canvas).astype(int).tolist()).name()
