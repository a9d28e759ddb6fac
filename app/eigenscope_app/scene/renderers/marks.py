"""Where a scene's lines, markers and labels fall on the screen, less what the points hide."""

from dataclasses import dataclass

import numpy as np

from eigenscope.arrays import Floats, Floats32, Mask
from eigenscope_app.scene.camera import NEAR, Screen
from eigenscope_app.scene.layer import Scene
from eigenscope_app.scene.overlays import Label, Lines, Markers, Mesh, always_shows

_STEP = 2.0  # pixels between two looks at a line's depth
_MOST_STEPS = 200_000
_BEYOND = 8  # pixels past the screen's edge, so that a wide line does not end in sight


@dataclass(frozen=True, eq=False)
class Mark:
    item: Lines | Markers | Label
    places: Floats  # rows x and y, in the widget's pixels; NaN breaks a line


def place_marks(scene: Scene, depth: Floats32 | None) -> list[Mark]:
    """In the order of painting. With no `depth`, only those that always show."""
    marks = []
    for item in scene.overlays:
        if isinstance(item, Mesh) or (depth is None and not always_shows(item)):
            continue
        cover = None if always_shows(item) else depth
        if isinstance(item, Lines):
            places = _strokes(scene, item.path, cover)
        else:
            points = item.drawn if isinstance(item, Markers) else np.reshape(item.position, (1, 3))
            x, y, away = scene.screen.project(points)
            seen = (x >= 0) & (x <= scene.screen.width) & (y >= 0) & (y <= scene.screen.height)
            x, y, away = x[seen], y[seen], away[seen]
            places = np.array([x, y])[:, _uncovered(scene, x, y, away, cover)]
        marks.append(Mark(item, places / scene.ratio))
    return sorted(marks, key=lambda mark: [Lines, Markers, Label].index(type(mark.item)))


def _uncovered(scene: Scene, x: Floats, y: Floats, away: Floats, depth: Floats32 | None) -> Mask:
    if depth is None:
        return np.ones(len(x), bool)
    rows, columns = y.clip(0, len(depth) - 1), x.clip(0, depth.shape[1] - 1)
    return away - scene.slack <= depth[rows.astype(int), columns.astype(int)]


def _strokes(scene: Scene, path: Floats, depth: Floats32 | None) -> Floats:
    screen = scene.screen
    starts, ends, joined = _on_screen(screen, screen.offsets(path))
    lengths = np.hypot(*(ends - starts)[:2])
    counts = 1 + (lengths / max(_STEP, lengths.sum() / _MOST_STEPS)).astype(int)
    # Each segment in equal pieces.
    segment = np.repeat(np.arange(len(counts)), counts)
    piece = np.arange(len(segment)) - (np.cumsum(counts) - counts)[segment]
    step = ((ends - starts) / counts)[:, segment]
    first = starts[:, segment] + piece * step
    x, y, away, shrink = first + step / 2
    shown = _uncovered(scene, x, y, away / shrink, depth)
    goes_on = shown & np.roll(shown, 1) & ((piece > 0) | joined[segment])
    begins, stops = shown & ~goes_on, shown & ~np.roll(goes_on, -1)
    bends = shown & (piece == counts[segment] - 1)
    vertices = np.stack([first[:2], (first + step)[:2], np.full_like(step[:2], np.nan)], axis=2)
    return vertices[:, np.c_[begins, stops | bends, stops]]


def _on_screen(screen: Screen, path: Floats) -> tuple[Floats, Floats, Mask]:
    """Segments cut to what the camera sees, and whether each goes on from the one before.

    Their ends are rows x, y, depth / w and 1 / w, which are all linear on the screen.
    """
    r, d, away = path
    w = 1 + away / screen.focal
    wide, high = (screen.width / 2 + _BEYOND) * w, (screen.height / 2 + _BEYOND) * w
    within = np.array([w - NEAR, wide + r, wide - r, high + d, high - d])
    before, after = within[:, :-1], within[:, 1:]
    with np.errstate(all="ignore"):
        crossing = before / (before - after)
    enter = np.where(before < 0, crossing, 0).max(axis=0)
    leave = np.where(after < 0, crossing, 1).min(axis=0)
    seen = (np.maximum(before, after) >= 0).all(axis=0) & (enter < leave)
    joined = np.r_[False, seen[:-1]][: len(seen)] & (enter == 0)

    def at(share: Floats) -> Floats:
        r, d, away = path[:, :-1][:, seen] + share[seen] * np.diff(path)[:, seen]
        w = 1 + away / screen.focal
        return np.array([r / w + screen.width / 2, d / w + screen.height / 2, away / w, 1 / w])

    return at(enter), at(leave), joined[seen]
