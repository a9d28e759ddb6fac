"""Generated scans whose true shape is known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, as_count, as_positive

UTM = (512_000.0, 5_403_000.0, 310.0)  # an origin of the size found in survey coordinates
LINING, FLOOR, PIPE, STRAY = range(4)

# The bulge is a Gaussian dent: its place as a share of the length, its angle, and its standard
# deviation in radii.
_BULGE_PLACE, _BULGE_ANGLE, _BULGE_WIDTH = 0.6, np.radians(60.0), 0.2
_FLOOR_DEPTH = 0.6  # below the axis, in radii
_PIPE_CENTRE, _PIPE_RADIUS, _PIPE_SHARE = (-0.8, 0.35), 0.055, 0.04


@dataclass(frozen=True)
class Alignment:
    """A centreline. `heading` is in degrees clockwise from north (+y) at the start, `grade` is
    rise over run, and a `curve_radius` above 0 turns left, one below 0 right."""

    origin: tuple[float, float, float]
    heading: float
    grade: float
    curve_radius: float | None

    def place(self, chainage: ArrayLike, right: ArrayLike = 0.0, up: ArrayLike = 0.0) -> Floats:
        """World coordinates (n, 3) of offsets within the sections square to the line."""
        slope = np.arctan(self.grade)
        along = np.atleast_1d(np.asarray(chainage, np.float64))
        run = along * np.cos(slope)
        turn = run / (self.curve_radius or np.inf)
        chord = run * np.sinc(turn / (2 * np.pi))
        start = np.radians(self.heading)
        back = np.multiply(up, np.sin(slope))
        side, ahead = np.asarray(right), start - turn
        x = chord * np.sin(start - turn / 2) + side * np.cos(ahead) - back * np.sin(ahead)
        y = chord * np.cos(start - turn / 2) - side * np.sin(ahead) - back * np.cos(ahead)
        z = along * np.sin(slope) + np.multiply(up, np.cos(slope))
        return np.column_stack([x, y, z]) + self.origin


@dataclass(frozen=True)
class Tunnel:
    points: Floats  # (n, 3)
    part: Array  # LINING, FLOOR, PIPE or STRAY
    chainage: Floats  # distance along the centreline
    angle: Floats  # radians from the right-hand wall, through the crown at π/2
    alignment: Alignment


@dataclass(frozen=True)
class Torus:
    points: Floats  # (n, 3)
    normals: Floats  # outward
    k1: Floats
    k2: Floats

    @property
    def mean(self) -> Floats:
        return (self.k1 + self.k2) / 2


def tunnel(
    points: int = 200_000,
    *,
    length: float = 30.0,
    radius: float = 2.75,
    noise: float = 0.002,
    ovality: float = 0.0,
    bulge: float = 0.0,
    pipe: bool = False,
    strays: float = 0.0,
    heading: float = 35.0,
    grade: float = 0.0,
    curve_radius: float | None = None,
    floor: bool = False,
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0),
    seed: int = 0,
) -> Tunnel:
    """A scan of a tunnel, in random order. Lengths are in metres.

    The section is an ellipse of mean `radius`, wider than it is high by `ovality`. `bulge` is the
    depth of a dent into the tunnel, and `strays` the share of points adrift inside it.

    >>> tunnel(1000, ovality=0.06, origin=UTM).points.shape
    (1000, 3)
    """
    count = as_count(points, "points")
    length, radius = as_positive(length, "length"), as_positive(radius, "radius")
    rng = np.random.default_rng(seed)
    chainage = rng.uniform(0, length, count)
    angle = rng.uniform(-np.pi, np.pi, count)
    part = np.full(count, LINING, np.uint8)

    wide, high = radius + ovality / 4, radius - ovality / 4
    reach = wide * high / np.hypot(high * np.cos(angle), wide * np.sin(angle))
    apart = ((chainage - _BULGE_PLACE * length) / radius) ** 2 + (angle - _BULGE_ANGLE) ** 2
    reach -= bulge * np.exp(-apart / (2 * _BULGE_WIDTH**2))
    right, up = reach * np.cos(angle), reach * np.sin(angle)
    if floor:
        part[up < -_FLOOR_DEPTH * radius] = FLOOR
        up = np.maximum(up, -_FLOOR_DEPTH * radius)

    adrift = slice(0, round(strays * count))
    inward = np.sqrt(rng.random(count)[adrift])
    right[adrift] *= inward
    up[adrift] *= inward
    part[adrift] = STRAY
    if pipe:
        piped = slice(adrift.stop, adrift.stop + round(_PIPE_SHARE * count))
        right[piped] = radius * (_PIPE_CENTRE[0] + _PIPE_RADIUS * np.cos(angle[piped]))
        up[piped] = radius * (_PIPE_CENTRE[1] + _PIPE_RADIUS * np.sin(angle[piped]))
        part[piped] = PIPE

    order = rng.permutation(count)
    chainage, right, up = chainage[order], right[order], up[order]
    alignment = Alignment(origin, heading, grade, curve_radius)
    xyz = alignment.place(chainage, right, up)
    xyz += rng.normal(0, noise, xyz.shape)
    angle = np.arctan2(up, right)
    return Tunnel(xyz, part[order], chainage, angle, alignment)


def torus(
    points: int = 200_000,
    *,
    major: float = 3.0,
    minor: float = 1.0,
    noise: float = 0.0,
    seed: int = 0,
) -> Torus:
    """Points spread evenly at random over a torus about the z axis, with their true curvatures.

    >>> float(torus(1000, minor=0.5).k1[0])
    2.0
    """
    count = as_count(points, "points")
    rng = np.random.default_rng(seed)
    around = rng.uniform(0, 2 * np.pi, count)
    # The area up to the angle t round the tube grows as t + (minor / major) sin t.
    steps = np.linspace(0, 2 * np.pi, 4097)
    tube = np.interp(rng.uniform(0, 2 * np.pi, count), steps + minor / major * np.sin(steps), steps)
    outward = np.column_stack([np.cos(around), np.sin(around), np.zeros(count)])
    normals = outward * np.cos(tube)[:, None]
    normals[:, 2] = np.sin(tube)
    xyz = major * outward + minor * normals + rng.normal(0, noise, (count, 3))
    k2 = np.cos(tube) / (major + minor * np.cos(tube))
    return Torus(xyz, normals, np.full(count, 1 / minor), k2)
