"""What the tunnel should be: a profile placed along it, and the lining's breaks from that."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, Floats32, as_rows
from eigenscope.clouds.tunnel.bore import Bore
from eigenscope.clouds.tunnel.centreline import line_through
from eigenscope.clouds.tunnel.course import Course
from eigenscope.clouds.tunnel.outline import Outline
from eigenscope.clouds.tunnel.profile import FINEST
from eigenscope.clouds.tunnel.robust import fit_rows
from eigenscope.clouds.tunnel.unrolled import Unrolled
from eigenscope.errors import InputError
from eigenscope.runtime.threads import map_chunks
from eigenscope.text import tr


@dataclass(frozen=True, eq=False)
class Placed:
    """An outline whose origin lies at `shifts` (m, 2) from the centreline, along the chainage."""

    outline: Outline
    chainage: Floats
    shifts: Floats

    @classmethod
    def on_line(
        cls, outline: Outline, shift: Floats | tuple[float, float] = (0.0, 0.0)
    ) -> "Placed":
        return cls(outline, np.zeros(1), np.array([shift]))

    def shift_at(self, chainage: Array | float) -> Floats:
        return np.stack([np.interp(chainage, self.chainage, axis) for axis in self.shifts.T], -1)

    def measure(self, local: Array) -> Floats:
        """The distance outwards of rows (right, up, chainage)."""
        shift = self.shifts if len(self.shifts) == 1 else self.shift_at(local[:, 2])
        return self.outline.measure(local[:, :2] - shift)[0]


@dataclass(frozen=True, eq=False)
class Breaks:
    """The map against a placed profile."""

    deviations: Floats  # of each cell, outwards
    over: Floats  # each row's area outside the profile, where it was measured
    under: Floats


def as_alignment(points: ArrayLike) -> Floats:
    line = as_rows(points, "alignment", 3)
    line = line[~np.isnan(line).any(axis=1)]
    line = line[np.diff(line, axis=0, prepend=np.nan).any(axis=1)]
    if len(line) < 2:
        raise InputError(tr("The alignment needs at least two different points."))
    return line


def follow_alignment(bore: Bore, alignment: Floats, start: float) -> tuple[Bore, Course]:
    """The bore with the alignment's chainage, which is `start` at its first point."""
    line = line_through(alignment, bore.size)
    along = np.linspace(0, bore.length, int(np.clip(4 * bore.length / bore.size, 50, 20_000)))
    local = line.locate(bore.line.place(bore.start + along))
    last = line.locate(alignment[-1:])[0, 2]
    apart = max(np.hypot(*local[:, :2].T).max(), -local[:, 2].min(), local[:, 2].max() - last)
    if apart > 2 * bore.size:
        message = tr("The tunnel lies up to {apart:.6g} from the alignment, or past its ends.")
        raise InputError(message.format(apart=apart))
    bore = bore.starting_at(start + float(np.median(local[:, 2] - along)))
    return bore, Course(bore.start + along, local[:, 0], local[:, 1])


def own_reference(bore: Bore, radius: float | None) -> Placed:
    """The typical profile, with its arch made a circle if it is round or a `radius` is given."""
    arch, outline = bore.arch, bore.outline
    if arch is None:
        return Placed.on_line(outline if radius is None else Outline.circle(radius))
    if radius is None and not arch.round:
        return Placed.on_line(outline)
    around = np.arange(720) * outline.girth / 720
    vertices = outline.at(around)
    scales = (radius or arch.radius) / np.hypot(*(vertices - arch.center).T)
    circle = arch.center + scales[:, None] * (vertices - arch.center)
    # A floor ends where it meets the circle.
    follows = arch.follows[bore.profile.vertex(around)] | (arch.round & (scales < 1))
    return Placed.on_line(Outline(np.where(follows[:, None], circle, vertices)))


def place_profile(bore: Bore, profile: Outline, aligned: Course | None) -> Placed:
    """On the alignment, or else where it best fits the typical profile."""
    if aligned is not None:
        return Placed(profile, aligned.chainage, -np.column_stack([aligned.sway, aligned.rise]))
    seen = bore.outline.vertices[bore.profile.seen]
    shift = bore.outline.centroid - profile.centroid
    for _ in range(8):
        offsets, around = profile.measure(seen - shift)
        # The third term takes up an even overbreak. A floor above the invert is outvoted.
        terms = np.column_stack([profile.normals(around), np.ones(len(seen))])
        finest = max(bore.profile.noise, FINEST * bore.size)
        shift = shift + fit_rows(offsets[None], terms, finest).values[0, :2]
    return Placed.on_line(profile, shift)


def find_breaks(bore: Bore, unrolled: Unrolled, reference: Placed) -> Breaks:
    """Areas are summed in fans from the profile's middle, which counts corners exactly."""
    outline, known = reference.outline, np.isfinite(unrolled.offsets)
    wall = bore.outline.at(unrolled.around, np.nan_to_num(unrolled.offsets))
    wall -= reference.shift_at(unrolled.chainage)[:, None]
    deviations = outline.measure(wall.reshape(-1, 2))[0].reshape(known.shape)
    spokes = (wall - outline.centroid) @ [1, 1j]
    turns = np.angle(np.roll(spokes, 1, axis=1) * np.roll(spokes, -1, axis=1).conj()) / 2
    rim = (outline.resampled(8000).vertices - outline.centroid) @ [1, 1j]
    radii = np.interp(np.angle(spokes), np.angle(rim), np.abs(rim), period=2 * np.pi)
    areas = known * turns * np.abs(np.abs(spokes) ** 2 - radii**2) / 2
    over, under = ((areas * side).sum(axis=1) for side in (deviations > 0, deviations < 0))
    return Breaks(np.where(known, deviations, np.nan), over, under)


def point_deviations(bore: Bore, reference: Placed) -> Floats32:
    """(n,) outwards; NaN away from the tunnel."""
    deviations = np.empty(len(bore.located), np.float32)

    def measure(start: int, stop: int) -> None:
        deviations[start:stop] = reference.measure(
            bore.located[start:stop] + np.array([0, 0, bore.start])
        )

    map_chunks(measure, len(deviations), 1 << 17)
    return deviations
