"""Generated scans whose true shape is known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Array, Floats, as_count, as_positive
from eigenscope.clouds.tunnel.outline import Outline

UTM = (512_000.0, 5_403_000.0, 310.0)  # an origin of the size found in survey coordinates
LINING, FLOOR, PIPE, STRAY = range(4)

# The bulge is a Gaussian dent: its place as a share of the length, its angle, and its standard
# deviation in radii.
_BULGE_PLACE, _BULGE_ANGLE, _BULGE_WIDTH = 0.6, np.radians(60.0), 0.2
_FLOOR_DEPTH = 0.6  # below the axis, in radii
# Tubes: the centre as a share of the way to the wall, the radius in radii, the share of the points.
_PIPE = (-0.8 + 0.35j, 0.055, 0.04)
_CABLES = [(0.97 * np.exp(1j * turn), 0.007, 0.005) for turn in (0.0, -0.06, -0.12)]
_RING_PLACE, _RING_WIDTH = 0.3, 1.2  # a share of the length; metres
_TROUGH_WIDTH = 0.07  # the settlement's standard deviation, as a share of the length
_LUMP_SIZE, _WAVES = 0.4, 64  # metres over which the roughness changes
_CANDIDATES = 6  # points made for each one that a scanner keeps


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
    relief: Floats  # of the lining, outwards from the section; NaN for the other parts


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
    profile: ArrayLike | None = None,
    roughness: float = 0.0,
    overbreak: float = 0.0,
    settlement: float = 0.0,
    step: float = 0.0,
    cables: bool = False,
    stations: int = 0,
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0),
    seed: int = 0,
) -> Tunnel:
    """A scan of a tunnel, in random order. Lengths are in metres.

    The section is a `profile` (m, 2), or else an ellipse of mean `radius`, wider than it is high by
    `ovality`. The wall lies `overbreak` outside it, with lumps of standard deviation `roughness`
    and a dent of depth `bulge`. Half way along, the bore has sunk by `settlement`; at three tenths,
    one ring lies `step` to the right. `strays` is the share of points adrift inside. With
    `stations`, points are as dense as so many scanners would see them, and the pipe casts a shadow.

    >>> tunnel(1000, ovality=0.06, origin=UTM).points.shape
    (1000, 3)
    """
    wanted = as_count(points, "points")
    length, radius = as_positive(length, "length"), as_positive(radius, "radius")
    count = wanted * (_CANDIDATES if as_count(stations, "stations", least=0) else 1)
    rng = np.random.default_rng(seed)
    chainage = rng.uniform(0, length, count)
    angle = rng.uniform(-np.pi, np.pi, count)
    part = np.full(count, LINING, np.uint8)

    # Places in a section are complex numbers: right + i × up, from its middle.
    if profile is None:
        wide, high = radius + ovality / 4, radius - ovality / 4
        middle, outwards = 0j, np.exp(1j * angle)
        wall = wide * high / np.hypot(high * outwards.real, wide * outwards.imag) * outwards
        apart = (angle - _BULGE_ANGLE) ** 2
    else:
        outline = Outline.of(profile, "profile")
        radius, middle = outline.size, complex(*outline.centroid)
        around = (angle / (2 * np.pi) + 0.5) * outline.girth
        wall, outwards = outline.at(around) @ [1, 1j] - middle, outline.normals(around) @ [1, 1j]
        summit = wall[np.abs(np.angle(wall) - _BULGE_ANGLE).argmin()]
        apart = np.abs(wall - summit) ** 2 / radius**2

    def wall_towards(direction: complex) -> complex:
        nearest = np.abs(np.angle(wall / direction)).argmin()
        return direction * (1 if profile is None else abs(wall[nearest]) / radius) * radius

    apart += ((chainage - _BULGE_PLACE * length) / radius) ** 2
    relief = overbreak - bulge * np.exp(-apart / (2 * _BULGE_WIDTH**2))
    if roughness:
        relief += roughness * _lumps(np.column_stack([wall.real, wall.imag, chainage]), seed)
    place = wall + relief * outwards
    if floor:
        part[place.imag < -_FLOOR_DEPTH * radius] = FLOOR
        place = place.real + 1j * np.maximum(place.imag, -_FLOOR_DEPTH * radius)
    ring = np.abs(chainage - _RING_PLACE * length) < _RING_WIDTH / 2
    place += step * ring
    relief += step * ring * outwards.real

    done = round(strays * count)
    place[:done] *= np.sqrt(rng.random(count)[:done])
    part[:done] = STRAY
    tubes = [_PIPE] * pipe + _CABLES * cables
    for centre, thickness, share in tubes:
        own = slice(done, done := done + round(share * count))
        outwards[own] = np.exp(1j * angle[own])
        place[own] = wall_towards(centre) + radius * thickness * outwards[own]
        part[own] = PIPE

    order = rng.permutation(count)
    if stations:
        shades = [(wall_towards(centre), radius * thickness) for centre, thickness, _ in tubes]
        spots = (np.arange(stations) + 0.5) * length / stations
        density = _scanned(place, outwards, chainage, spots, shades, part == PIPE)
        order = np.argsort(rng.exponential(size=count) / (density + 1e-300))[:wanted]
        order = rng.permutation(order)
    trough = np.exp(-(((chainage - length / 2) / (_TROUGH_WIDTH * length)) ** 2) / 2)
    place, chainage = (place + middle - 1j * settlement * trough)[order], chainage[order]
    alignment = Alignment(origin, heading, grade, curve_radius)
    xyz = alignment.place(chainage, place.real, place.imag)
    xyz += rng.normal(0, noise, xyz.shape)
    relief = np.where(part == LINING, relief, np.nan)[order]
    return Tunnel(xyz, part[order], chainage, np.angle(place), alignment, relief)


def _lumps(places: Floats, seed: int) -> Floats:
    """A smooth random field of unit variance: a sum of waves."""
    rng = np.random.default_rng([seed, 1])
    waves, phases = rng.normal(0, 1 / _LUMP_SIZE, (_WAVES, 3)), rng.uniform(0, 7, _WAVES)
    total = np.zeros(len(places))
    for wave, phase in zip(waves, phases, strict=True):
        total += np.cos((places @ wave + phase).astype(np.float32))
    return total * np.sqrt(2 / _WAVES)


def _scanned(
    place: Array,
    outwards: Array,
    chainage: Floats,
    spots: Floats,
    shades: list[tuple[complex, float]],
    on_tube: Array,
) -> Floats:
    """Points per unit area from scanners on the axis: cos(incidence) / range², and 0 in shadow."""
    facing = (place * outwards.conj()).real
    facing = np.where(on_tube, -facing, facing).clip(0)
    for centre, thickness in shades:
        across = centre * place.conj() / np.abs(place)
        behind = (across.real > 0) & (across.real < np.abs(place))
        facing[behind & (np.abs(across.imag) < thickness) & ~on_tube] = 0
    return facing * sum(np.hypot(np.abs(place), chainage - spot) ** -3.0 for spot in spots)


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
