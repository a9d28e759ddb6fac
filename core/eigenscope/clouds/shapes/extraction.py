"""Shapes found one place at a time, after Schnabel, Wahl and Klein's connected scoring.

At a seed, RANSAC draws each kind from the points round it. Each winner grows into a surface, and
the adequate one with the shortest description takes its points. Kinds that are not wanted compete
too, or a table would be reported as a huge cylinder.
"""

import math
from dataclasses import astuple, replace
from functools import partial
from typing import Any

import numpy as np

from eigenscope.arrays import Floats, Indices
from eigenscope.clouds.shapes.graph import ScanGraph
from eigenscope.clouds.shapes.growing import THICKEST, Region, clutter, flood, grow
from eigenscope.clouds.shapes.normal_aware import KINDS
from eigenscope.clouds.shapes.primitives import Model, Primitive, bound
from eigenscope.consensus.estimator import Estimator
from eigenscope.consensus.fit import Fit, RansacOptions
from eigenscope.consensus.hypotheses import degenerate
from eigenscope.consensus.models.cylinder import SPARSE_CYLINDER, Cylinder
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.sampling import draws_needed
from eigenscope.consensus.scoring import count_and_gain, squared_limit
from eigenscope.errors import NoModelError
from eigenscope.runtime import tasks
from eigenscope.text import tr

_WINDOW = 1024  # points round a seed, on which its draws are scored
_DRAWS = 96  # of each kind at a seed, where most draws are clean
_FEWEST = 50  # points: among the thousands of places in a scan, fewer fit some shape by chance
_RELIEF = 0.03  # of its width: the band of a plane in which no finer shapes were found
_ROUNDER = 1.1  # a round shape bends to fit a plane's noise, and so gains a little more than it
_OUT_OF_ROUND = 0.25  # of its radius: how far a fit to one side may miss the other
_FOG = 1.6  # points within two bands for each within one. A tangent gives √2, and a volume 2.
_AFAR = 50_000  # over the square of a sample's size: the most draws that ignore neighbours
_TRIED = (0, 3, 8, 16, 32, 64)  # ranks of the seeds round a given place: the nearest may be a stray
_ANYWHERE = np.array([0.0, 0, 0, 0])  # a plane that every point is on


class Search:
    """The state of one search: which points are taken, and how many draws have been made."""

    def __init__(self, graph: ScanGraph, options: RansacOptions) -> None:
        self.graph, self.options, self.drawn, self.grown = graph, options, 0, 0
        self.rng = np.random.default_rng(options.seed)
        self.held = np.full(len(graph.rows), np.inf)  # each point's distance to its shape
        self.open = self.held.copy()  # 0 at the points that are taken
        self.taken: list[Region] = []
        self.uneven: list[Region] = []  # large planes whose surface goes on beside their band
        self.band = options.threshold and options.threshold / graph.frame.scale

    def everywhere(self, wanted: tuple[str, ...], support: float = 0.0) -> list[Region]:
        """The `wanted` shapes with the share `support` of the points or the area, largest first.

        If there are none, the best candidate comes with its reason.
        """
        fewest = math.ceil(support * len(self.held))
        self._in_turn(max(fewest, _FEWEST))
        self._with_relief()
        found = [each for each in self._settled() if each.kind in wanted]
        # A far wall has few points, but much area.
        areas = (
            np.maximum(self.graph.area[each.members].sum(), len(each.members)) for each in found
        )
        found = [each for each, area in zip(found, areas, strict=True) if area >= fewest]
        while not found or np.mean(self.open > 0) > 0.5:
            region = self._from_afar(wanted, max(fewest, _FEWEST * bool(self.open.min() == 0)))
            if region is None or region.reason:
                found = found or ([region] if region else [])
                break
            found.append(region)
            self._take(region)
        if not found:
            raise NoModelError(clutter()) if self.open.min() == 0 else degenerate()
        return sorted(found, key=lambda each: -len(each.members))

    def near(self, place: Floats, kinds: tuple[str, ...]) -> Region | None:
        """The shape through the points nearest to `place`, which is in the graph's frame."""
        order = np.argsort(np.linalg.norm(self.graph.rows[:, :3] - place, axis=1))
        for seed in order[[rank for rank in _TRIED if rank < len(order)]].tolist():
            self.uneven = []
            region = self.at(self.window(seed), kinds)
            if not region and self.uneven and "plane" in kinds:
                region = self._regrown(self.uneven[0], _RELIEF)
            if region and np.isin(order[: _TRIED[-1]], region.members).sum() > _TRIED[-1] / 4:
                apart = np.linalg.norm(self.graph.rows[order[0], :3] - place)
                return region if apart < region.width else None
        return None

    def primitive(self, region: Region) -> Primitive:
        frame = self.graph.frame
        model = KINDS[region.kind].describe(region.model, frame)
        band = self.options.threshold or region.band * frame.scale
        return replace(bound(model, band, self.graph.points[region.members]), reason=region.reason)

    def _in_turn(self, fewest: int) -> None:
        rows, failures = self.graph.rows, 0
        untried = np.ones(len(rows), bool)
        for seed in np.argsort(self.rng.random(len(rows)) - rows[:, 6]).tolist():  # smooth first
            if not untried[seed]:
                continue
            left = int(np.count_nonzero(untried))
            tasks.progress(tr("Looking for shapes"), 1 - left / len(rows))
            if failures > draws_needed(min(fewest / left, 0.5), 1, self.options.confidence):
                return
            window, known, grown = self.window(seed), len(self.uneven), self.grown
            region = self.at(window, tuple(KINDS)) if len(window) >= _FEWEST else None
            if region and len(region.members) >= _FEWEST:
                untried[self._take(region)], failures = False, 0
                continue
            # Where a draw looked like a surface, another seed may do better. In fog none will.
            tried = 2 * _FEWEST if self.grown > grown else _WINDOW // 4
            if rows[seed, 6]:  # on a sparse surface, as much area is fewer points
                tried = max(round(tried / max(self.graph.area[seed], 1)), _FEWEST // 5)
            untried[window[:tried]], failures = False, failures + 1
            for plane in self.uneven[known:]:
                untried[plane.members] = False

    def _with_relief(self) -> None:
        """Take the uneven planes that nothing finer explains. Shapes within one are its relief."""
        for plane in sorted(self.uneven, key=lambda each: -len(each.members)):
            if self._is_free(plane) and (region := self._regrown(plane, _RELIEF)):
                rows = self._take(region, np.full_like(self.held, np.inf))
                self.taken = [
                    each
                    for each in self.taken
                    if each is region or np.isin(each.members, rows).mean() < 0.5
                ]

    def _settled(self) -> list[Region]:
        """Refit each shape that has lost points to a later one, as at the ridge of a low roof."""
        regions = list(self.taken)
        for _ in range(3):
            for index, region in enumerate(regions):
                own = self.held[region.members] >= abs(region.residuals)
                if own.mean() < 0.95:
                    self.held[region.members[own]] = np.inf
                    how = region.members[own], region.band, self.held, bool(self.band)
                    again = grow(self.graph, region.kind, region.model, *how)
                    if again:
                        regions[index] = region = replace(again, reason="")
                    self.held[region.members] = np.fmin(
                        self.held[region.members], abs(region.residuals)
                    )
        return regions

    def _regrown(self, region: Region, warp: float) -> Region | None:
        how = region.members, region.band, self.held, bool(self.band), warp
        again = grow(self.graph, region.kind, region.model, *how)
        return again if again and not again.reason and self._is_free(again) else None

    def _is_free(self, region: Region) -> bool:
        return bool((self.open[region.members] > 0).mean() > 0.5)

    def window(self, seed: int) -> Indices:
        """The free points round `seed`, nearest first."""
        everything = self.graph, "plane", _ANYWHERE, np.array([seed]), 1, self.open
        return flood(*everything, agreement=0.0, most=_WINDOW)[0]

    def at(self, window: Indices, kinds: tuple[str, ...]) -> Region | None:
        """The best adequate shape through the first point of `window`."""
        graph, regions, to_beat = self.graph, [], 0.0
        band = self.band or max(3 * float(np.median(graph.noise[window[:32]])), 1e-7)
        for kind in kinds:
            model, gain = self._draw(kind, window, band)
            if gain <= to_beat:
                continue
            region = grow(graph, kind, model, window[:8], band, self.held, bool(self.band))
            self.grown += 1
            to_beat = gain * _ROUNDER if kind == "plane" else to_beat
            if region is None or not self._is_free(region):
                continue
            # What fits far better than the rest of the scan is as thick as that, but rounded.
            if region.band < graph.rough / 10 and graph.rough > THICKEST * region.width:
                continue
            if not region.reason:
                regions.append(self._all_round(region) if kind == "cylinder" else region)
            elif kind == "plane" and len(region.members) > _WINDOW / 2:
                self.uneven.append(region)
                # The curve of a wide tank shows only over all that this plane touches.
                window = np.append(window[:8], self.rng.permutation(region.members)[:_WINDOW])
                to_beat = 0.0
        reach = float(np.ptp(graph.rows[window, :3], axis=0).max())
        return max(regions, key=lambda region: region.saving(reach), default=None)

    def _all_round(self, region: Region) -> Region:
        """With its far side, which a scan may not join to it, and what is out of round."""
        points, model = self.graph.rows[:, :3], region.model
        along, reach = points @ model[3:6], _OUT_OF_ROUND * model[6]
        ends = (
            along[region.members].min() - 4 * model[6],
            along[region.members].max() + 4 * model[6],
        )
        rows = np.flatnonzero((along > ends[0]) & (along < ends[1]) & (self.open > 0))
        rows = rows[KINDS["cylinder"].squares(model, self.graph.rows[rows].T.copy()) < reach**2]
        if self.band or not len(rows):
            return region
        wider = self._regrown(replace(region, members=rows, band=max(reach, region.band)), _RELIEF)
        grew = wider is not None and len(wider.members) > 1.02 * len(region.members)
        return self._all_round(wider) if wider and grew else region

    def _draw(self, kind: str, window: Indices, band: float) -> tuple[Floats, float]:
        """The best of some models through the window's first point, and its MSAC gain."""
        estimator, draws = KINDS[kind], min(self.options.iterations, _DRAWS)
        columns, self.drawn = self.graph.rows[window].T.copy(), self.drawn + draws
        # Draws of every size, from a dozen points up, find small shapes and pin down large ones.
        sizes = np.geomspace(min(12, len(window)), len(window), draws)[:, None]
        drawer = (
            SPARSE_CYLINDER if kind == "cylinder" and _lack_normals(columns[6, :64]) else estimator
        )
        samples = (self.rng.random((draws, drawer.sample_size)) * sizes).astype(np.int64)
        samples[:, 0] = 0
        models = drawer.solve(columns, samples)
        if not len(models := models[~np.isnan(models[:, 0])]):
            return models, 0.0
        counts, gains = count_and_gain(estimator, models, columns, len(window), band)
        best = gains.argmax()
        wide = np.count_nonzero(estimator.squares(models[best], columns) <= squared_limit(2 * band))
        return models[best], float(gains[best]) * (bool(self.band) or wide < _FOG * counts[best])

    def _take(self, region: Region, held: Floats | None = None) -> Indices:
        """Its points, and the dips and humps that run on from them without a step."""
        surface = self.graph, region.kind, region.model, region.members, region.relief
        step = max(2 * region.band, region.relief / 4)
        rows, residuals = flood(*surface, self.held if held is None else held, step=step)
        self.held[rows], self.open[rows] = abs(residuals), 0
        self.taken.append(region)
        return rows

    def _from_afar(self, wanted: tuple[str, ...], fewest: int) -> Region | None:
        """In fog, or among few points, neighbours show nothing: draw from all that are left."""
        graph, left, regions = self.graph, np.flatnonzero(self.open), []
        options = replace(self.options, threshold=self.band, local=True)
        tries: list[tuple[str, Estimator[Any], Indices]] = [(k, KINDS[k], left) for k in wanted]
        if _lack_normals(graph.rows[left, 6]):  # then the few that have them are the least foggy
            smooth = left[graph.rows[left, 6] > 0]
            tries += [(kind, KINDS[kind], smooth) for kind in wanted if len(smooth) >= _FEWEST]
            if "cylinder" in wanted and not any(each.kind in wanted for each in self.taken):
                tries.append(("cylinder", SPARSE_CYLINDER, left))  # slow, and so a last resort
        for kind, estimator, among in tries:
            draws = min(options.iterations, _AFAR // estimator.sample_size**2)
            try:
                if len(among) < estimator.sample_size:
                    continue
                how = replace(options, iterations=draws, local=estimator is not SPARSE_CYLINDER)
                fit = tasks.quietly(partial(find_model, estimator, graph.rows, how, among))
            except NoModelError:
                continue
            self.drawn += fit.iterations
            if region := self.confirmed(kind, fit):
                reason = region.reason or clutter() * (len(region.members) < fewest)
                regions.append(replace(region, reason=reason))
        return max(regions, key=lambda each: (not each.reason, each.saving(1)), default=None)

    def confirmed(self, kind: str, fit: Fit[Any]) -> Region | None:
        """The surface under a plain fit to the graph's rows, or that fit if it is weak already."""
        graph, members, model = self.graph, np.flatnonzero(fit.inliers), _vector(fit.model)
        if not len(members):
            return None
        starts = members[np.arange(1, 4) * len(members) // 4]
        how = starts, fit.threshold, self.held, bool(self.band)
        if not fit.weak and (region := grow(graph, kind, model, *how)):
            return region
        residuals = fit.model.distances(graph.rows[members, :3])
        reason = fit.reason or clutter() * (len(graph.rows) > _FEWEST)
        return Region(kind, model, members, residuals, fit.threshold, 0.0, fit.threshold, reason)


def _lack_normals(trusted: Floats) -> bool:
    """As on a pipe that is thin for the spacing of its points."""
    return bool(trusted.sum() < 0.7 * len(trusted))


def _vector(model: Model) -> Floats:
    if isinstance(model, Cylinder):
        return np.hstack([model.point, model.axis, model.radius])
    return np.hstack(astuple(model))
