"""A generated scan with colour, intensity and classes: a house, its garden and a lane."""

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.clouds.synthetic import UTM

_DENSITY = 170  # points to a square metre
_NOISE = 0.004
_GROUND, _HEDGE, _TREE, _BUILDING, _WATER, _ROAD = 2, 4, 5, 6, 9, 11  # the classes of LAS
_HOUSE = np.array([[-9.0, 1.0], [3.0, 9.0]])  # opposite corners: 12 m by 8 m
_EAVES, _RIDGE = 5.0, 8.0
_TREES = ((10, 8, 3.0), (13.5, 2, 2.2), (-14, 7, 2.6), (-13, -3, 1.8))  # x, y and crown radius
_SUN = np.array([-0.35, -0.6, 0.72])

_Part = tuple[Floats, Floats, Array]  # points, colours and classes


def courtyard() -> tuple[Floats, dict[str, Array]]:
    """Points in metres, at survey coordinates, and their fields."""
    rng = np.random.default_rng(0)
    parts = [_ground(rng), *_house(rng), *(part for tree in _TREES for part in _tree(rng, *tree))]
    for x in np.arange(-16.5, 17, 1.1):
        if abs(x + 3) > 1.5:  # a gap for the path
            parts.append(_foliage(rng, (x, -7.2, 0.5), 0.7, (74, 120, 60), _HEDGE))
    points, colors, classes = map(np.concatenate, zip(*parts, strict=True))
    points += rng.normal(0, _NOISE, points.shape)
    colors = (colors * rng.normal(1, 0.035, (len(points), 1))).clip(0, 255)
    intensity = colors @ (60, 120, 20) * np.where(classes == _WATER, 0.1, 1)
    fields = dict(zip(("red", "green", "blue"), colors.T.astype(np.uint8), strict=True))
    fields |= {"intensity": intensity.astype(np.uint16), "classification": classes}
    return points + UTM, fields


def _part(points: Floats, colors: object, code: int) -> _Part:
    tints = np.broadcast_to(np.asarray(colors, float), points.shape).copy()
    return points, tints, np.full(len(points), code, np.uint8)


def _spread(rng: np.random.Generator, width: float, height: float) -> Floats:
    """Rows u and v of a jittered grid, which leaves no holes."""
    counts = np.ceil(np.array([width, height]) * np.sqrt(_DENSITY)).astype(int)
    cells = np.mgrid[: counts[0], : counts[1]].reshape(2, -1)
    return (cells + rng.uniform(0.2, 0.8, cells.shape)) * ([width, height] / counts)[:, None]


def _ground(rng: np.random.Generator) -> _Part:
    x, y = _spread(rng, 36, 26) - [[18], [13]]
    z = 0.9 * np.exp(-((x - 12) ** 2 + (y - 9) ** 2) / 30)
    mottle = 1 + 0.07 * np.sin(0.9 * x + np.sin(1.3 * y)) * np.cos(0.7 * y)
    points, colors, classes = _part(np.c_[x, y, z], np.outer(mottle, (126, 164, 88)), _GROUND)
    colors[(abs(x + 3) < 0.9) & (y < 1)] = 206, 192, 162
    road, shore = y < -8.5, np.hypot((x - 7) / 4, (y + 2.8) / 2.4)
    colors[road], classes[road] = (98, 101, 108), _ROAD
    colors[(abs(y + 10.8) < 0.09) & (x % 3 < 1.6)] = 236, 236, 226
    colors[shore < 1.12] = 186, 178, 160
    colors[shore < 1], classes[shore < 1] = (84, 140, 178), _WATER
    points[shore < 1.12, 2] -= np.minimum(0.2, 1.7 * (1.12 - shore[shore < 1.12]))
    for across, along, radius in _TREES:
        colors[np.hypot(x - across - 0.8, y - along - 1.4) < radius] *= 0.76
    outside = ((points[:, :2] < _HOUSE[0]) | (points[:, :2] > _HOUSE[1])).any(axis=1)
    return points[outside], colors[outside], classes[outside]


def _house(rng: np.random.Generator) -> list[_Part]:
    (west, south), (east, north) = _HOUSE
    middle, pitch = (south + north) / 2, (_RIDGE - _EAVES) / ((north - south) / 2)
    corners = np.array([(west, south), (east, south), (east, north), (west, north)])
    parts = []
    for side, (start, end) in enumerate(zip(corners, np.roll(corners, -1, axis=0), strict=True)):
        length = float(np.linalg.norm(end - start))
        u, v = _spread(rng, length, _RIDGE)
        wall = np.c_[start + np.outer(u / length, end - start), v]
        light = (1, 0.84, 0.8, 0.93)[side]
        points, colors, classes = _part(wall, light * np.array([232, 214, 178]), _BUILDING)
        colors[(abs(u % 4 - 2) < 0.65) & (abs(v % 2.4 - 1.5) < 0.6) & (v < _EAVES)] = 66, 92, 120
        colors[(side == 0) & (abs(u - 6) < 0.7) & (v < 2.2)] = 112, 66, 44
        under = v < _RIDGE - pitch * abs(wall[:, 1] - middle)
        parts.append((points[under], colors[under], classes[under]))
    x, y = _spread(rng, east - west + 0.8, north - south + 0.8) + _HOUSE[0, :, None] - 0.4
    tiles = np.where(y < middle, 1, 0.82) * np.where(y % 0.5 < 0.12, 0.86, 1)
    roof = np.c_[x, y, _RIDGE - pitch * abs(y - middle)]
    return [*parts, _part(roof, np.outer(tiles, (190, 96, 68)), _BUILDING)]


def _tree(rng: np.random.Generator, x: float, y: float, radius: float) -> list[_Part]:
    around, z = _spread(rng, 2 * np.pi, 1.4 * radius)
    trunk = np.c_[x + 0.22 * np.cos(around), y + 0.22 * np.sin(around), z]
    boughs = (x, y, 2 * radius) + 0.3 * radius * rng.normal(size=(9, 3)).clip(-1.6, 1.6)
    crown = (_foliage(rng, at, 0.55 * radius, (96, 146, 66), _TREE) for at in boughs)
    return [_part(trunk, (104, 80, 58), _TREE), *crown]


def _foliage(
    rng: np.random.Generator, center: object, radius: float, color: tuple[int, ...], code: int
) -> _Part:
    outward = rng.normal(size=(int(8 * radius**2 * _DENSITY), 3))
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    points = np.asarray(center) + outward * radius * rng.normal(1, 0.05, (len(outward), 1))
    above = points[:, 2] > 0
    return _part(points[above], np.outer(0.9 + 0.25 * outward[above] @ _SUN, color), code)
