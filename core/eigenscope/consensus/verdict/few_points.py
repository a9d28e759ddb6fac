"""Among a few points, some always agree closely by luck, and the rest then look like outliers.

If all n had the same Gaussian noise, the m that are kept would leave a share x of the sum of
squares, with x ~ Beta(m − s, n − m) for samples of s, each halved for one residual a point. Points
are left out only if no choice of m was likely to leave so little.
"""

import math
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Mask
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.scoring import squared_limit

_FALSE_ALARMS = 0.01  # how often clean points may lose one of their number


def keep_the_plausible(
    estimator: Estimator[Any], model: Floats, columns: Floats, threshold: float
) -> tuple[Floats, float]:
    """Take the nearest outliers back one by one, and stop where the rest are least plausible."""
    total = columns.shape[1]
    steps: list[tuple[Floats, Mask, float]] = []
    squares = estimator.squares(model, columns)
    kept = squares <= squared_limit(threshold)
    while not steps or np.isfinite(squares[kept]).all():  # a refit can put pairs past the horizon
        steps.append((model, kept.copy(), squares[kept].sum(dtype=float)))
        waiting = np.flatnonzero(~kept & np.isfinite(squares))
        if not len(waiting):
            break
        kept[waiting[squares[waiting].argmin()]] = True
        model = estimator.refitted(model, columns.compress(kept, axis=1))
        squares = estimator.squares(model, columns)

    def log_false_alarms(step: tuple[Floats, Mask, float]) -> float:
        count, half = int(step[1].sum()), estimator.residual_dims / 2
        a, b = half * (count - estimator.sample_size), half * (steps[-1][1].sum() - count)
        if a <= 0 or b == 0:
            return math.log(_FALSE_ALARMS) if b == 0 else math.inf
        share = max(step[2] / (steps[-1][2] or 1.0), 1e-300)
        tail = a * math.log(share) + math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b)
        return tail + math.log(math.comb(total, count))

    if (best := min(steps, key=log_false_alarms)) is steps[0]:
        return best[0], threshold
    model, kept, squared = best
    residuals = np.sqrt(estimator.squares(model, columns), dtype=float)
    noise = math.sqrt(squared / max(kept.sum() - estimator.sample_size, 1))
    gap = (residuals[kept].max() + residuals[~kept].min(initial=np.inf)) / 2
    return model, float(max(min(3 * noise, gap), 1.001 * residuals[kept].max()))
