"""From a cloud to its inspection. The centreline is found once; each slider redoes one step."""

from contextlib import suppress

import numpy as np

from eigenscope.arrays import Floats, Floats32
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.tunnel.bore import Bore, find_bore
from eigenscope.clouds.tunnel.design import Breaks
from eigenscope.clouds.tunnel.inspection import Brief, inspect_bore, usual_lengths
from eigenscope.clouds.tunnel.outline import Outline, Shape, standard_profile
from eigenscope.clouds.tunnel.sections import MOST_SECTIONS
from eigenscope.clouds.tunnel.unrolled import Unrolled, points_on_map
from eigenscope.errors import InputError, NoModelError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.labs.tunnel import TunnelParams
from eigenscope.labs.tunnel.design_files import read_alignment, read_outline
from eigenscope.labs.tunnel.result import TunnelResult, metrics, notes, verdict
from eigenscope.labs.tunnel.tables import defect_listings, section_listing
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.inputs.describe import describe
from eigenscope.workflow.inputs.loading import load_cloud
from eigenscope.workflow.setup import File, Setup

_PREVIEW = 100_000

_section_listing, _on_map = stage(section_listing), stage(points_on_map)
load = load_cloud


def run(setup: Setup[TunnelParams]) -> TunnelResult:
    params, cloud = setup.params, load_cloud(setup.input)
    unit = length_unit(setup.input, cloud)
    alignment = read_alignment(File.at(params.alignment)) if params.alignment else None
    bore = _bore(cloud, unit, params.seed, params.reverse, alignment)
    return _result(cloud, bore, params, alignment, unit)


def _result(
    cloud: Cloud, bore: Bore | str, params: TunnelParams, alignment: Floats | None, unit: str
) -> TunnelResult:
    description = describe(cloud)
    if isinstance(bore, str):
        return TunnelResult(
            cloud=cloud, inspection=None, unit=unit, no_model=bore, description=description
        )
    size, length = bore.size, float(bore.length)
    profile, envelope = (
        read_outline(File.at(path), size) if path else None
        for path in (params.profile, params.envelope)
    )
    if profile is None and params.design != "none":
        width, height = (
            _side("width", params.width, bore.width),
            _side("height", params.height, bore.height),
        )
        profile = _standard(params.design, width, height)
    brief = Brief(
        params.spacing,
        params.design_radius,
        params.clearance,
        params.tolerance,
        profile,
        envelope,
        alignment,
        params.start or 0.0,
    )
    stride = 1 << int(np.log2(max(len(bore.local) / _PREVIEW, 1))) if tasks.dragging() else 1
    found = inspect_bore(bore, brief, stage, stride)
    whole = len(bore.located) == len(cloud)
    chosen = stage(usual_lengths)(found.bore, found.unrolled)
    chosen = chosen | {"width": bore.width, "height": bore.height, "start": 0.0}
    radius = bore.arch.radius if bore.arch else size
    finest = max(2 * length / MOST_SECTIONS, chosen["spacing"] / 10)
    overruled = {
        "design width height design_radius": params.profile,
        "clearance": params.envelope,
        "reverse": params.alignment,
    }
    return TunnelResult(
        cloud=cloud,
        inspection=found,
        deviations=_shown(found.bore, found.unrolled, found.breaks) if whole else None,
        unit=unit,
        metrics=metrics(found, unit),
        listings=(*defect_listings(found, unit), _section_listing(found.sections, size, unit)),
        notes=(verdict(found, unit), *notes(found, profile is not None)),
        description=description,
        preview=stride > 1 or not whole,
        chosen=chosen,
        units=dict.fromkeys([*chosen, "design_radius", "clearance"], unit),
        unused=frozenset(" ".join(names for names, by in overruled.items() if by).split()),
        spans={
            "spacing": (finest, max(min(length, 10 * chosen["spacing"]), 2 * finest)),
            "width": (0.85 * bore.width, 1.15 * bore.width),
            "height": (0.85 * bore.height, 1.15 * bore.height),
            "design_radius": (0.97 * radius, 1.03 * radius),
            "clearance": (0.4 * radius, radius),
            "tolerance": (min(chosen["tolerance"] / 4, size / 200), chosen["tolerance"] * 20),
        },
    )


@stage
def _bore(
    cloud: Cloud, unit: str, seed: int, reverse: bool, alignment: Floats | None
) -> Bore | str:
    """The tunnel, or why there is none."""

    def sketch() -> TunnelResult:
        thinned = cloud.points[detail_order(len(cloud), _PREVIEW)]
        bore = find_bore(thinned, seed, reverse, alignment)
        return _result(cloud, bore, TunnelParams(), None, unit)

    if len(cloud) > 5 * _PREVIEW:
        with suppress(NoModelError):  # the whole cloud may show what the sample does not
            tasks.preview(sketch)
    try:
        return find_bore(cloud.points, seed, reverse, alignment)
    except NoModelError as error:
        return str(error)


def _side(name: str, given: float | None, built: float) -> float:
    if given is not None and not built / 2 < given < 2 * built:
        message = tr("{name} must be from half to twice the tunnel's own, which is {built:.4g}.")
        raise InputError(message.format(name=name, built=built))
    return given or built


@stage
def _standard(shape: Shape, width: float, height: float) -> Outline:
    return Outline.of(standard_profile(shape, width, height), "design")


@stage
def _shown(bore: Bore, unrolled: Unrolled, breaks: Breaks) -> Floats32:
    """The points' colours follow the map's, so a new design measures no point again."""
    cells, proud = _on_map(bore, unrolled)
    return breaks.deviations.astype(np.float32).take(cells) + proud
