"""From a cloud to its inspection. The centreline is found once; each slider redoes one step."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.tunnel.bore import Bore, find_bore
from eigenscope.clouds.tunnel.bulges import find_bulges
from eigenscope.clouds.tunnel.floor import find_floor
from eigenscope.clouds.tunnel.inspection import Inspection, usual_lengths
from eigenscope.clouds.tunnel.intrusions import find_intrusions
from eigenscope.clouds.tunnel.sections import MOST_SECTIONS, cut_sections
from eigenscope.clouds.tunnel.unrolled import unroll
from eigenscope.errors import NoModelError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.labs.tunnel import TunnelParams
from eigenscope.labs.tunnel.result import TunnelResult, defect_listings, metrics, section_listing
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_cloud
from eigenscope.workflow.result import Note
from eigenscope.workflow.setup import Setup

_PREVIEW = 100_000
_PER_SECTION = 500  # points, during a drag

_unroll, _usual, _floor = stage(unroll), stage(usual_lengths), stage(find_floor)
_sections, _bulges, _intrusions = stage(cut_sections), stage(find_bulges), stage(find_intrusions)
_section_listing = stage(section_listing)
load = load_cloud


def run(setup: Setup[TunnelParams]) -> TunnelResult:
    params, cloud = setup.params, load_cloud(setup.input)
    unit = length_unit(setup.input, cloud)
    return _result(cloud, _bore(cloud, unit, params.seed, params.reverse), params, unit)


def _result(cloud: Cloud, bore: Bore | str, params: TunnelParams, unit: str) -> TunnelResult:
    description = describe(cloud)
    if isinstance(bore, str):
        return TunnelResult(
            cloud=cloud, inspection=None, unit=unit, no_model=bore, description=description
        )
    floor = _floor(bore)
    unrolled = _unroll(bore, floor)
    chosen = _usual(bore, unrolled)
    used = {name: getattr(params, name) or usual for name, usual in chosen.items()}
    wanted = np.clip(_PER_SECTION * bore.length / used["spacing"], _PREVIEW / 5, _PREVIEW)
    stride = 1 << int(np.log2(max(len(bore.local) / wanted, 1))) if tasks.dragging() else 1
    cut = _thinned(bore, stride) if stride > 1 else bore
    found = Inspection(
        bore,
        _sections(cut, used["spacing"]),
        unrolled,
        floor,
        _bulges(bore, unrolled, used["tolerance"]),
        _intrusions(cut, used["clearance"], floor),
        **used,
    )
    radius, length = bore.radius, float(bore.length)
    finest = max(2 * length / MOST_SECTIONS, chosen["spacing"] / 10)
    return TunnelResult(
        cloud=cloud,
        inspection=found,
        unit=unit,
        metrics=metrics(found, unit),
        listings=(*defect_listings(found, unit), _section_listing(found.sections, radius, unit)),
        notes=_notes(found),
        description=description,
        preview=cut is not bore or len(bore.distances) < len(cloud),
        chosen=chosen,
        units=dict.fromkeys(chosen, unit),
        spans={
            "spacing": (finest, max(min(length, 10 * chosen["spacing"]), 2 * finest)),
            "design_radius": (0.97 * radius, 1.03 * radius),
            "clearance": (0.4 * radius, radius),
            "tolerance": (chosen["tolerance"] / 4, chosen["tolerance"] * 20),
        },
    )


@stage
def _bore(cloud: Cloud, unit: str, seed: int, reverse: bool) -> Bore | str:
    """The tunnel, or why there is none."""

    def sketch() -> TunnelResult:
        thinned = cloud.points[detail_order(len(cloud), _PREVIEW)]
        return _result(cloud, find_bore(thinned, seed, reverse), TunnelParams(), unit)

    if len(cloud) > 5 * _PREVIEW:
        with suppress(NoModelError):  # the whole cloud may show what the sample does not
            tasks.preview(sketch)
    try:
        return find_bore(cloud.points, seed, reverse)
    except NoModelError as error:
        return str(error)


@stage
def _thinned(bore: Bore, stride: int) -> Bore:
    return replace(bore, local=bore.local[::stride].copy())


def _notes(found: Inspection) -> tuple[Note, ...]:
    notes = []
    if bare := int(np.count_nonzero(~found.sections.valid)):
        notes.append(Note(tr("Sections with too little data: {count}.", count=bare), "warning"))
    sample = found.bore.distances[:: 1 + len(found.bore.distances) // 20_000]
    if (away := float(np.isnan(sample).mean())) > 0.05:
        text = tr("{share:.0%} of the points lie away from this tunnel.", share=away)
        notes.append(Note(text, "warning"))
    if found.floor is not None:
        notes.append(Note(tr("The floor is not counted as an intrusion.")))
    notes.append(Note(tr("Angles are clockwise from the crown, facing up the chainage.")))
    return tuple(notes)
