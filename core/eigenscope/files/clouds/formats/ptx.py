"""PTX: scans as grids of text, each under its scanner's pose."""

from pathlib import Path

import numpy as np

from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.number_lines import NumberLines
from eigenscope.files.clouds.records import narrow
from eigenscope.files.clouds.scans import Scans, turn
from eigenscope.files.reading import bad_line, open_text

_COLUMNS = {3: (), 4: ("intensity",), 6: ("red", "green", "blue")}
_COLUMNS |= {7: ("intensity", "red", "green", "blue")}
_COLUMNS |= {10: ("intensity", "red", "green", "blue", "nx", "ny", "nz")}


def read(path: Path) -> Cloud:
    scans = Scans()
    with open_text(path) as stream:
        lines = NumberLines(stream)
        for line in lines:
            sizes = [line, next(lines, "?")]
            if not "".join(sizes).isdecimal():
                raise bad_line(lines.number - 1, " ".join(sizes))
            position = np.concatenate([*lines.numbers(4, 3)])[0]  # its axes follow
            matrix = np.concatenate([*lines.numbers(4, 4)])
            # Points that are registered already have a matrix that moves nothing.
            scans.stations.append(position if position.any() else matrix[3, :3])
            for rows in lines.numbers(int(sizes[0]) * int(sizes[1])):
                if rows.shape[1] not in _COLUMNS:
                    raise bad_line(lines.number, " ".join(map(str, rows[-1])))
                returned = rows[:, :3].any(axis=1)  # 0 0 0 marks a ray with no return
                scans.missing += len(rows) - int(returned.sum())
                rows = rows[returned]
                fields = {
                    name: narrow(column.copy(), np.uint8 if name in _COLUMNS[6] else np.float64)
                    for name, column in zip(_COLUMNS[rows.shape[1]], rows.T[3:], strict=True)
                }
                turn(fields, ("nx", "ny", "nz"), matrix[:3, :3])
                scans.add(rows[:, :3] @ matrix[:3, :3] + matrix[3, :3], fields)
    return scans.cloud()
