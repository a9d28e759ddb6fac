"""Points flagged as withheld: out of the work, and back in their places in what is written."""

from dataclasses import replace

import numpy as np

from eigenscope.files.clouds.cloud import Cloud, Withheld
from eigenscope.text import tr

# Their value, by the kind of number, in fields that were computed without them.
_NO_ANSWER = {"f": np.nan, "i": -1, "u": 0, "b": False}


def set_aside(cloud: Cloud) -> Cloud:
    flags = cloud.fields.get("withheld")
    if (
        flags is None
        or flags.dtype.kind not in "biuf"
        or cloud.faces is not None
        or not flags.any()
    ):
        return cloud
    rows = np.flatnonzero(flags == 1)
    if not len(rows):
        return cloud
    note = tr("Withheld points left out, and kept for exports: {count:,}.", count=len(rows))
    withheld = Withheld(cloud.select(rows), rows - np.arange(len(rows)))
    return replace(cloud.select(flags != 1), withheld=withheld, notes=(*cloud.notes, note))


def put_back(cloud: Cloud) -> Cloud:
    if cloud.withheld is None:
        return cloud
    others, places = cloud.withheld.cloud, np.minimum(cloud.withheld.places, len(cloud))
    fields = {}
    for name, values in cloud.fields.items():
        theirs = others.fields.get(
            name, np.array(_NO_ANSWER.get(values.dtype.kind, ""), values.dtype)
        )
        fields[name] = np.insert(values.astype(np.result_type(values, theirs)), places, theirs)
    points = np.insert(cloud.points, places, others.points, axis=0)
    return replace(cloud, points=points, fields=fields, withheld=None)
