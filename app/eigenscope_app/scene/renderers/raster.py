"""The software renderer's kernels. Each fills one band of rows, which fits in a core's cache.

A pixel holds one integer, a key: its depth above its colour, so the least is the nearest. For
picking, a point's number stands in place of its colour. Places and depths are as `Screen` has them.
"""

import numpy as np

from eigenscope.arrays import Array, Floats, Floats32, Indices
from eigenscope.runtime.kernels import kernel, simd_kernel
from eigenscope_app.scene.camera import NEAR
from eigenscope_app.scene.renderers.blocks import BLOCK

EMPTY = 2**63 - 1
_LEAST_DISC = 2.5  # pixels; a point that lacks less of its size leaves no gap worth the time
DARKEST = 0.55  # the share of light that shading may take
SOFTNESS = 3.5  # the slope that takes half of that


@kernel
def _ordered(bits: int) -> int:
    """A float's bits as an integer that sorts as the float does; and back again."""
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)


@kernel
def block_spans(bounds: Floats32, matrix: Floats32, bend: float, spans: Floats32) -> None:
    """Each block's left, right, top and bottom from the screen's middle, and its least w."""
    ends = np.empty((3, 2))
    for block in range(len(bounds)):
        for row in range(3):
            low = high = matrix[row, 3]
            for axis in range(3):
                a = matrix[row, axis] * bounds[block, 0, axis]
                b = matrix[row, axis] * bounds[block, 1, axis]
                low, high = low + min(a, b), high + max(a, b)
            ends[row, 0], ends[row, 1] = low, high
        near, far = max(1 + bend * ends[2, 0], NEAR), 1 + bend * ends[2, 1]
        for row in range(2):
            low, high = ends[row, 0], ends[row, 1]
            spans[block, 2 * row] = low / (near if low < 0 else far) if far > NEAR else np.inf
            spans[block, 2 * row + 1] = high / (near if high > 0 else far)
        spans[block, 4] = near


@kernel
def draw_points(
    xyz: Floats32,
    colors: Array,
    spans: Floats32,
    matrix: Floats32,
    lens: Floats32,
    take: int,
    numbered: bool,
    spare: Array,
) -> None:
    """The first `take` points of each block, as one pixel each or, where they are large, as discs.

    `lens` is 1 / focal, the middle of the screen within `keys`, a point's size at the target, its
    greatest size, and the pixels by which `resolve` will widen it. `spare` is the keys and one
    more row.
    """
    bend, left, top, size, largest, widened = lens[0], lens[1], lens[2], lens[3], lens[4], lens[5]
    keys = spare[:-1]
    height, width = keys.shape
    flat, seen = spare.reshape(-1), np.empty(3 * BLOCK, np.float32)
    bits = seen.view(np.int32)
    places = np.empty(BLOCK, np.uint32)
    for block in range(len(xyz)):
        across = min(size / spans[block, 4], largest) - widened
        margin = max(across, 0) / 2 + 1
        if not (
            spans[block, 2] + top < height + margin
            and spans[block, 3] + top > -margin
            and spans[block, 0] + left < width + margin
            and spans[block, 1] + left > -margin
        ):
            continue
        _project(xyz, block, take, matrix, lens, keys.shape, seen, places)
        if across < _LEAST_DISC and not numbered:
            for i in range(take):
                color = np.int64(colors[block, i])
                key = _ordered(bits[2 * BLOCK + i]) << 32 | color
                flat[places[i]] = min(flat[places[i]], key if color else EMPTY)
            continue
        for i in range(take):
            x, y, w = seen[i], seen[BLOCK + i], 1 + bend * seen[2 * BLOCK + i]
            shows = w > NEAR and -margin < x < width + margin and -margin < y < height + margin
            if shows and colors[block, i]:
                payload = block * BLOCK + i if numbered else np.int64(colors[block, i])
                disc_key = int(_ordered(bits[2 * BLOCK + i]) << 32 | payload)
                across = min(size / w, largest) - widened
                _disc(keys, x, y, int(across + 0.5) if across >= _LEAST_DISC else 1, disc_key)


@simd_kernel
def _project(
    xyz: Floats32,
    block: int,
    take: int,
    matrix: Floats32,
    lens: Floats32,
    shape: tuple[int, int],
    seen: Floats32,
    places: Array,
) -> None:
    """`seen` gets every x, then every y, then every depth, and `places` the pixels.

    It has no branch, so that it vectorises: a point out of sight gets the pixel after the last.
    """
    m00, m01, m02, m03 = matrix[0, 0], matrix[0, 1], matrix[0, 2], matrix[0, 3]
    m10, m11, m12, m13 = matrix[1, 0], matrix[1, 1], matrix[1, 2], matrix[1, 3]
    m20, m21, m22, m23 = matrix[2, 0], matrix[2, 1], matrix[2, 2], matrix[2, 3]
    bend, left, top, zero, one = lens[0], lens[1], lens[2], np.float32(0), np.float32(1)
    bottom, right, near = np.float32(shape[0]), np.float32(shape[1]), np.float32(NEAR)
    for i in range(take):
        x, y, z = xyz[block, 0, i], xyz[block, 1, i], xyz[block, 2, i]
        away = m20 * x + m21 * y + m22 * z + m23
        w = one + bend * away
        shrink = one / w
        u = (m00 * x + m01 * y + m02 * z + m03) * shrink + left
        v = (m10 * x + m11 * y + m12 * z + m13) * shrink + top
        shows = (u >= zero) & (u < right) & (v >= zero) & (v < bottom) & (w > near)
        places[i] = np.int32(np.floor(v) * right + np.floor(u) if shows else bottom * right)
        seen[i], seen[BLOCK + i], seen[2 * BLOCK + i] = u, v, away


@kernel
def _disc(keys: Array, x: float, y: float, size: int, key: int) -> None:
    radius = size / 2
    left, top = int(np.floor(x - radius + 0.5)), int(np.floor(y - radius + 0.5))
    for row in range(max(top, 0), min(top + size, keys.shape[0])):
        inset = int(radius + 0.5 - np.sqrt(radius**2 - (row - top + 0.5 - radius) ** 2))
        for column in range(max(left + inset, 0), min(left + size - inset, keys.shape[1])):
            at = np.uint32(row), np.uint32(column)
            keys[at] = min(keys[at], key)


@kernel
def draw_triangles(
    corners: Floats, faces: Indices, colors: Array, lens: Floats32, numbered: bool, keys: Array
) -> None:
    """`corners` (n, 3) are r, d and a. A face with a corner of no colour is left out.

    The weights of a pixel's ray on the corners (r, d, w) are linear in the pixel and right in
    perspective, so a triangle that reaches behind the eye needs no cutting.
    """
    bend, left, top = lens[0], lens[1], lens[2]
    height, width = keys.shape
    v, edges, depth = np.empty((3, 3)), np.empty((3, 3)), np.empty(1, np.float32)
    bits = depth.view(np.int32)
    for face in range(len(faces)):
        x0, x1, y0, y1, behind, colored = np.inf, -np.inf, np.inf, -np.inf, 0, True
        for k in range(3):
            at = faces[face, k]
            w = 1 + bend * corners[at, 2]
            v[k, 0], v[k, 1], v[k, 2] = corners[at, 0], corners[at, 1], w
            x, y = v[k, 0] / w + left, v[k, 1] / w + top
            x0, x1, y0, y1 = min(x0, x), max(x1, x), min(y0, y), max(y1, y)
            behind += w <= NEAR
            colored &= colors[at] != 0
        if behind:
            x0, x1, y0, y1 = 0.0, width, 0.0, height
        if behind == 3 or not (colored and y1 >= 0 and y0 <= height and x1 >= 0 and x0 <= width):
            continue
        for k in range(3):
            for axis in range(3):
                p, q, s, t = (k + 1) % 3, (k + 2) % 3, (axis + 1) % 3, (axis + 2) % 3
                edges[k, axis] = v[p, s] * v[q, t] - v[p, t] * v[q, s]
        volume = v[0, 0] * edges[0, 0] + v[0, 1] * edges[0, 1] + v[0, 2] * edges[0, 2]
        if not 0 < abs(volume) < np.inf:
            continue
        i, j, k = faces[face, 0], faces[face, 1], faces[face, 2]
        for row in range(int(max(y0, 0.0)), int(min(y1 + 1, height))):
            for column in range(int(max(x0, 0.0)), int(min(x1 + 1, width))):
                x, y = column + 0.5 - left, row + 0.5 - top
                a = (edges[0, 0] * x + edges[0, 1] * y + edges[0, 2]) * volume
                b = (edges[1, 0] * x + edges[1, 1] * y + edges[1, 2]) * volume
                c = (edges[2, 0] * x + edges[2, 1] * y + edges[2, 2]) * volume
                if a < 0 or b < 0 or c < 0:
                    continue
                share = 1 / (a + b + c)
                a, b, c = a * share, b * share, c * share
                depth[0] = a * corners[i, 2] + b * corners[j, 2] + c * corners[k, 2]
                if not 1 + bend * depth[0] > NEAR:
                    continue
                payload = 0
                if numbered:
                    payload = i if a >= max(b, c) else j if b >= c else k
                else:
                    for shift in range(0, 32, 8):
                        level = a * (colors[i] >> shift & 255) + b * (colors[j] >> shift & 255)
                        payload |= int(level + c * (colors[k] >> shift & 255) + 0.5) << shift
                keys[row, column] = min(keys[row, column], _ordered(bits[0]) << 32 | payload)


@kernel
def resolve(keys: Array, background: int, pixels: Array, depth_bits: Array) -> None:
    """Each pixel takes the nearest key of a square, as much wider than 1 as `keys` is than it."""
    height, width = pixels.shape
    widened = keys.shape[1] - width
    down, nearest = np.empty(keys.shape[1], np.int64), np.empty(width, np.int64)
    for row in range(height):
        for column in range(len(down)):
            down[column] = min(keys[row, column], keys[row + widened, column])
        for step in range(1, widened):
            line = keys[row + step]
            for column in range(len(down)):
                down[column] = min(down[column], line[column])
        line = down[widened:]
        for column in range(width):
            nearest[column] = min(down[column], line[column])
        for step in range(1, widened):
            line = down[step:]
            for column in range(width):
                nearest[column] = min(nearest[column], line[column])
        for column in range(width):
            key = nearest[column]
            pixels[row, column] = background if key == EMPTY else key & 0xFFFFFFFF
            depth_bits[row, column] = 0x7F800000 if key == EMPTY else _ordered(key >> 32)


@kernel
def _behind(depth: float, next: float, next_but_one: float) -> float:
    """Both must be nearer, so a lone point, which can cover only one, casts no halo."""
    first, second = depth - next, np.float32(0.5) * (depth - next_but_one)
    least = first if first < second else second
    return least if least > 0 else np.float32(0)  # type: ignore[return-value]


@kernel
def shade(depth: Floats32, bend: float, reach: int, start: int, stop: int, pixels: Array) -> None:
    """Eye-dome lighting.

    A pixel darkens by how much farther it lies behind its neighbours on one side than behind those
    opposite. Slopes dim and edges cast a thin shadow, but a gap between points, which is behind on
    both sides, leaves no speck.
    """
    height, width = depth.shape
    line = np.empty(width + 4 * reach, np.float32)
    line[:] = np.inf
    left2, left1, here = line, line[reach:], line[2 * reach :]
    right1, right2 = line[3 * reach :], line[4 * reach :]
    one, soft, curve = np.float32(1), np.float32(SOFTNESS * reach), np.float32(bend)
    for row in range(start, stop):
        up2, up1 = depth[max(row - 2 * reach, 0)], depth[max(row - reach, 0)]
        down1, down2 = depth[min(row + reach, height - 1)], depth[min(row + 2 * reach, height - 1)]
        own, colors = depth[row], pixels[row]
        for i in range(width):
            here[i] = own[i]
        for i in range(width):
            d = here[i]
            drop = abs(_behind(d, left1[i], left2[i]) - _behind(d, right1[i], right2[i]))
            drop += abs(_behind(d, up1[i], up2[i]) - _behind(d, down1[i], down2[i]))
            dark = np.float32(256 * DARKEST) * drop / (drop + soft * (one + curve * d))
            light = np.uint32(256 - np.int32(dark if dark > 0 else np.float32(0)))
            red_blue = np.uint32((colors[i] & np.uint32(0xFF00FF)) * light) >> np.uint32(8)
            green = np.uint32((colors[i] & np.uint32(0xFF00)) * light) >> np.uint32(8)
            colors[i] = (
                red_blue & np.uint32(0xFF00FF) | green & np.uint32(0xFF00) | np.uint32(255 << 24)
            )


@kernel
def blend(keys: Array, slack: float, depth: Floats32, pixels: Array) -> None:
    """Lay the keys' translucent colours over the pixels whose points do not hide them."""
    own = np.empty(1, np.float32)
    bits = own.view(np.int32)
    for row in range(pixels.shape[0]):
        for column in range(pixels.shape[1]):
            key = keys[row, column]
            bits[0] = _ordered(key >> 32)
            if key != EMPTY and own[0] - slack <= depth[row, column]:
                opacity, under, mixed = key >> 24 & 255, np.int64(pixels[row, column]), 255 << 24
                for shift in range(0, 24, 8):
                    level = (key >> shift & 255) * opacity + (under >> shift & 255) * (
                        255 - opacity
                    )
                    mixed |= level // 255 << shift
                pixels[row, column] = mixed
