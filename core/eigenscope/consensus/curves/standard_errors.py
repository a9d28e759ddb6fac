"""How well inliers pin a line down: the slope's error is σ / √Σ(x − x̄)², for noise σ along y."""

import math
from dataclasses import replace

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.consensus.fit import Fit
from eigenscope.consensus.models.line import Line
from eigenscope.runtime.kernels import kernel

# Against least squares, on Gaussian noise. These two measure the noise by the median residual.
_EFFICIENCY = {"huber": 0.95, "theil-sen": 0.91}


def with_errors(fit: Fit[Line], rows: Floats, method: str = "ransac") -> Fit[Line]:
    """`fit`, with the standard errors of its line filled in."""
    line, cosine = fit.model, fit.model.normal[1]
    if not cosine or not fit.inliers.any():
        return fit
    perpendicular = method == "tls" or (
        method in ("ransac", "textbook") and fit.residuals == "perpendicular"
    )
    # A perpendicular fit is the same regression, on the x of each point's foot on the line.
    along = line.direction * cosine if perpendicular else np.array([1.0, 0.0])
    origin = rows[fit.inliers.argmax()]
    unit = abs((rows[len(rows) - 1 - fit.inliers[::-1].argmax()] - origin) @ along) or 1.0
    count, total, squares = _sums(rows, fit.inliers, origin, along / unit)  # squares that fit
    if count < 3 or not (spread := squares - total**2 / count) > 0:
        return fit
    noise = fit.rms / (cosine if fit.residuals == "perpendicular" else 1)
    if method in _EFFICIENCY:
        misses = np.abs(line.residuals(rows[:: 1 + len(rows) // 20_000]))
        noise = np.nanmedian(misses) / 0.6745 / math.sqrt(_EFFICIENCY[method])
    noise *= math.sqrt(count / (count - 2))
    shift = line.distances(origin) * line.normal[0] if perpendicular else 0.0
    mean_x = origin[0] - shift + unit * total / count
    errors = map(float, (noise / math.sqrt(spread) / unit, mean_x, noise / math.sqrt(count)))
    return replace(fit, model=Line(line.normal, line.offset, *errors))


@kernel
def _sums(rows: Floats, chosen: Mask, origin: Floats, along: Floats) -> tuple[int, float, float]:
    count, total, squares = 0, 0.0, 0.0
    for i in range(len(rows)):
        x = (rows[i, 0] - origin[0]) * along[0] + (rows[i, 1] - origin[1]) * along[1]
        x = x if chosen[i] else 0.0
        count, total, squares = count + chosen[i], total + x, squares + x * x
    return count, total, squares
