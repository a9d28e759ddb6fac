"""From numbers to colours: perceptually uniform maps, with ranges that ignore outliers."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from eigenscope.arrays import Array
from eigenscope_app.theme import theme

# Equal steps of Oklab lightness either side of a cream centre, which is never mistaken for the
# grey of "no answer".
_DIVERGING = (
    *("#2b4fb0", "#347bc5", "#5ba4d2", "#93cad8"),
    "#ece6c0",
    *("#e9b471", "#e37c3a", "#cd4227", "#a3122c"),
)
_STEPS = 255  # odd, so that zero has a colour of its own
_RANGE_SAMPLE = 20_000


@cache
def lookup_table(signed: bool) -> Array:
    """(255, 3) uint8 colours from low to high."""
    colormap = pg.ColorMap(None, _DIVERGING) if signed else pg.colormap.get("viridis")
    return colormap.getLookupTable(nPts=_STEPS, alpha=False)


@dataclass(frozen=True)
class ColorScale:
    """The range that a colour map spans. A signed one diverges from zero."""

    low: float
    high: float
    signed: bool = False
    title: str = ""
    unit: str = ""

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
    def table(self) -> Array:
        return lookup_table(self.signed)

    def rgb(self, values: Array) -> Array:
        """uint8 colours of shape (*values.shape, 3). NaN is grey."""
        steps = (np.asarray(values, np.float64) - self.low) * (_STEPS / (self.high - self.low))
        index = np.nan_to_num(np.clip(steps, 0, _STEPS - 1), nan=_STEPS).astype(np.uint8)
        grey = np.array([pg.mkColor(theme().neutral).getRgb()[:3]], np.uint8)
        return np.concatenate([self.table, grey]).take(index, axis=0)


def faded(color: str) -> str:
    """Over half way to the canvas."""
    own, canvas = (np.array(QColor(each).getRgb()) for each in (color, theme().canvas))
    return QColor(*np.rint(0.45 * own + 0.55 * canvas).astype(int).tolist()).name()
