"""Joining scans, each measured in its own frame, into one cloud."""

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.records import make_cloud, no_position_note


class Scans:
    """Joins blocks of points. A field that a scan lacks is NaN there, or 0 if it is whole."""

    def __init__(self) -> None:
        self.stations: list[Floats] = []
        self.missing = 0  # rays with no return
        self._points = bytearray()
        self._blocks: list[tuple[int, dict[str, Array]]] = []

    def __len__(self) -> int:
        return sum(count for count, _ in self._blocks)

    def add(self, points: Floats, fields: dict[str, Array]) -> None:
        scan = np.full(len(points), len(self.stations), np.min_scalar_type(len(self.stations)))
        self._points += points.tobytes()
        self._blocks.append((len(points), {**fields, "scan": scan}))

    def cloud(self, crs: str | None = None) -> Cloud:
        kinds = {name: part.dtype for _, block in self._blocks for name, part in block.items()}
        if len(self.stations) == 1:
            kinds.pop("scan", None)
        fields = {}
        for name, dtype in kinds.items():
            gap = np.nan if dtype.kind == "f" else 0
            parts = [b.pop(name) if name in b else np.full(n, gap, dtype) for n, b in self._blocks]
            fields[name] = np.concatenate(parts)
        scanner = self.stations[0] if len(self.stations) == 1 else None
        points = np.frombuffer(self._points, np.float64).reshape(-1, 3)
        notes = (no_position_note(self.missing),) if self.missing else ()
        return make_cloud(points, fields, crs=crs, scanner=scanner, notes=notes)


def turn(fields: dict[str, Array], names: tuple[str, ...], rotation: Floats) -> None:
    if all(name in fields for name in names):
        turned = np.column_stack([fields[name] for name in names]) @ rotation
        fields.update(zip(names, turned.T, strict=True))
