"""A lidar sweep as bare float32 records: KITTI's x, y, z, intensity, and nuScenes' with a ring."""

from pathlib import Path

import numpy as np

from eigenscope.arrays import Array
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.reading import report, require_memory
from eigenscope.text import tr

# Other bytes read as floats are spread over 76 powers of ten, and soon leave this range.
_LEAST, _MOST = 1e-25, 1e5
_MOST_RINGS = 256


def read(path: Path) -> Cloud:
    """With no header to say what the file is, its numbers must."""
    size = path.stat().st_size
    require_memory(4 * size)
    report(None)
    values = np.fromfile(path, "<f4")
    for names in ("intensity", "ring"), ("intensity",):
        width = 3 + len(names)
        if not size % (4 * width) and _is_sweep(rows := values.reshape(-1, width)):
            fields = dict(zip(names, rows.T[3:].copy(), strict=True))
            return Cloud(rows[:, :3].astype(np.float64), fields, scanner=np.zeros(3))
    raise InputError(tr("It is of an unknown format: not a whole KITTI or nuScenes sweep."))


def _is_sweep(rows: Array) -> bool:
    sizes, intensity, rings = np.abs(rows), rows[:, 3], rows[:, 4:]
    with np.errstate(invalid="ignore"):
        if ((sizes > _MOST) | ((sizes < _LEAST) & (sizes > 0))).any() or not (intensity >= 0).all():
            return False
    counted = (intensity == np.rint(intensity)).all()
    return bool((counted or intensity.max() <= 1) and np.isin(rings, range(_MOST_RINGS)).all())
