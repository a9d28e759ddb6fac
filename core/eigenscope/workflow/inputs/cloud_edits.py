"""The edits that narrow a cloud. Each keeps the points that pass its test.

crop           inside a region
lasso          inside an outline, as a camera saw it
range FIELD    low ≤ the field ≤ high
hide FIELD     the field has none of these values
remove         its one value, k, joins the next k tests: the points that pass them all go
"""

from collections.abc import Sequence

import numpy as np

from eigenscope.arrays import Mask
from eigenscope.clouds.spatial.region import inside, inside_outline
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.text import tr
from eigenscope.workflow.inputs.cloud_fields import quantity
from eigenscope.workflow.setup import Edit


def removal(tests: Sequence[Edit]) -> tuple[Edit, ...]:
    """The edits that take away the very points which `tests` would keep."""
    return Edit("remove", (len(tests),)), *tests


def passing(cloud: Cloud, edits: Sequence[Edit]) -> Mask:
    """Which points the edits leave.

    >>> cloud = Cloud([[0, 0, 0], [0, 0, 1], [0, 0, 2]])
    >>> passing(cloud, removal([Edit("range z", (0.5, 1.5))])).tolist()
    [True, False, True]
    """
    mask, waiting = np.ones(len(cloud), bool), list(edits)
    while waiting:
        edit = waiting.pop(0)
        if edit.kind == "remove" and edit.values in [(k + 1,) for k in range(len(waiting))]:
            tests = [_test(cloud, waiting.pop(0)) for _ in range(int(edit.values[0]))]
            mask &= ~np.logical_and.reduce(tests)
        else:
            mask &= _test(cloud, edit)
    return mask


def _test(cloud: Cloud, edit: Edit) -> Mask:
    kind, _, field = edit.kind.partition(" ")
    if kind == "crop":
        return inside(cloud.points, edit.values)
    if kind == "lasso":
        return inside_outline(cloud.points, edit.values)
    if kind == "hide":
        return ~np.isin(quantity(cloud, field), edit.values)
    if kind == "range" and len(edit.values) == 2:
        values, (low, high) = quantity(cloud, field), np.array(edit.values)
        if values.dtype == np.float32:  # or a value that reads 0.1 would lie above 0.1
            with np.errstate(over="ignore"):
                low, high = np.float32(low), np.float32(high)
        return (values >= low) & (values <= high)
    message = tr("A cloud has no edit {kind!r} with {count} value(s).")
    raise InputError(message.format(kind=edit.kind, count=len(edit.values)))
