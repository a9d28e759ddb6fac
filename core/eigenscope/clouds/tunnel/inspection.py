"""A whole tunnel inspection in one call."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigenscope.arrays import Floats, Floats32, as_count, as_positive, as_rows
from eigenscope.clouds.tunnel import design
from eigenscope.clouds.tunnel.bore import Bore, find_bore
from eigenscope.clouds.tunnel.bulges import Bulge, find_bulges, usual_tolerance
from eigenscope.clouds.tunnel.course import Course, Step, steady_course
from eigenscope.clouds.tunnel.design import Breaks, Placed
from eigenscope.clouds.tunnel.intrusions import Intrusion, find_intrusions, usual_envelope
from eigenscope.clouds.tunnel.outline import Outline
from eigenscope.clouds.tunnel.sections import Sections, cut_sections, usual_spacing, with_breaks
from eigenscope.clouds.tunnel.unrolled import Unrolled, unroll
from eigenscope.display import Displayed
from eigenscope.errors import InputError
from eigenscope.text import tr


@dataclass(frozen=True, eq=False)
class Brief:
    """What a tunnel is measured against. What is None is chosen from the scan."""

    spacing: float | None = None
    design_radius: float | None = None
    clearance: float | None = None
    tolerance: float | None = None
    profile: Outline | None = None
    envelope: Outline | None = None
    alignment: Floats | None = None
    start: float = 0.0


@dataclass(frozen=True, eq=False)
class Inspection(Displayed, first="design_radius bulges intrusions steps"):
    """Lengths are in the cloud's own unit."""

    bore: Bore  # .line .length .radius .width .height .area .heading .grade
    sections: Sections = field(repr=False)
    bulges: tuple[Bulge, ...]
    intrusions: tuple[Intrusion, ...]
    course: Course = field(repr=False)  # .chainage .rise .sway
    unrolled: Unrolled = field(repr=False)
    reference: Placed = field(repr=False)  # what deviations are measured from
    breaks: Breaks = field(repr=False)
    envelope: Placed = field(repr=False)
    designed: bool  # whether the reference was given, and is not the tunnel's own
    aligned: bool  # whether an alignment placed it, and not the best fit
    # The values given, or else those chosen; None where no circle is used:
    spacing: float
    design_radius: float | None
    clearance: float | None
    tolerance: float

    @cached_property
    def deviations(self) -> Floats32:
        """(n,) outwards from the reference profile; NaN away from the tunnel."""
        return design.point_deviations(self.bore, self.reference)

    @property
    def profile(self) -> Floats:
        """(m, 2) the typical profile as built: right and up from the centreline."""
        return self.bore.outline.vertices

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.unrolled.steps

    @property
    def measured(self) -> float:
        """The share of the lining that the scan shows. Nothing is known of the rest."""
        return self.unrolled.measured

    @property
    def overbreak(self) -> float:
        """The volume outside the reference profile, where it was measured."""
        return float(self.breaks.over.mean() * self.bore.length)

    @property
    def underbreak(self) -> float:
        return float(self.breaks.under.mean() * self.bore.length)

    @property
    def beyond_tolerance(self) -> tuple[float, float]:
        """The shares of the measured lining that lie too far out, and too far in."""
        cells = self.breaks.deviations
        known = int(np.count_nonzero(np.isfinite(cells))) or 1
        out, inside = (np.count_nonzero(sign * cells > self.tolerance) for sign in (1, -1))
        return float(out / known), float(inside / known)

    def nearest_section(self, chainage: float | None) -> int:
        """Its index. With no chainage: the section at the deepest bulge, or else the fullest."""
        if chainage is None and not self.bulges:
            return int(self.sections.count.argmax())
        wanted = self.bulges[0].chainage if chainage is None else chainage
        return int(abs(self.sections.chainage - wanted).argmin())


def inspect_tunnel(
    xyz: ArrayLike,
    spacing: float | None = None,
    *,
    profile: ArrayLike | None = None,
    alignment: ArrayLike | None = None,
    start: float = 0.0,
    envelope: ArrayLike | None = None,
    design_radius: float | None = None,
    clearance: float | None = None,
    tolerance: float | None = None,
    reverse: bool = False,
    seed: int = 0,
) -> Inspection:
    """Find the tunnel or pipe in `xyz` (n, 3) and measure it, or raise `NoModelError`.

    `profile` (m, 2) is the design's outline, right and up from its `alignment` (k, 3), whose first
    point has the chainage `start`. With no alignment it is placed by best fit. With no profile,
    deviations are from the tunnel's own typical profile, or from its circle if it is round.
    `envelope` (m, 2) should be free of objects, and shares the profile's origin; `clearance` is the
    radius of a circular one. A bulge is listed from a depth of `tolerance`.

    >>> from eigenscope.clouds.synthetic import tunnel
    >>> sections = inspect_tunnel(tunnel(20_000, length=6, ovality=0.06).points).sections
    >>> sections.ovality.round(2).tolist()
    [0.06, 0.06, 0.06, 0.06, 0.06, 0.06]
    """

    def length(value: float | None, name: str) -> float | None:
        return None if value is None else as_positive(value, name)

    if not math.isfinite(start):
        raise InputError(tr("{name} must be a number, not {value!r}.", name="start", value=start))
    brief = Brief(
        length(spacing, "spacing"),
        length(design_radius, "design_radius"),
        length(clearance, "clearance"),
        length(tolerance, "tolerance"),
        None if profile is None else Outline.of(profile, "profile"),
        None if envelope is None else Outline.of(envelope, "envelope"),
        None if alignment is None else design.as_alignment(alignment),
        float(start),
    )
    points, seed = as_rows(xyz, "xyz", 3), as_count(seed, "seed", least=0)
    return inspect_bore(find_bore(points, seed, bool(reverse), brief.alignment), brief)


def inspect_bore(
    bore: Bore, brief: Brief, stage: Callable[[Any], Any] = lambda step: step, stride: int = 1
) -> Inspection:
    """`stage` may remember each step. A `stride` thins the points, for a quick look."""
    bore, aligned = stage(_chained)(bore, brief.alignment, brief.start)
    unrolled = stage(unroll)(bore)
    usual = stage(usual_lengths)(bore, unrolled)
    spacing, tolerance = brief.spacing or usual["spacing"], brief.tolerance or usual["tolerance"]
    reference = stage(_reference)(bore, brief.profile, brief.design_radius, aligned)
    breaks = stage(design.find_breaks)(bore, unrolled, reference)
    clearance = None if brief.envelope else brief.clearance or usual.get("clearance")
    origin = reference if brief.envelope and brief.profile else None
    envelope = stage(_envelope)(bore, brief.envelope, clearance, origin, aligned)
    return Inspection(
        bore,
        stage(with_breaks)(stage(cut_sections)(bore, unrolled, spacing, stride), bore, breaks),
        stage(find_bulges)(bore, unrolled, tolerance),
        stage(find_intrusions)(bore, envelope, stride),
        aligned or stage(steady_course)(bore),
        unrolled,
        reference,
        breaks,
        envelope,
        designed=bool(brief.profile or brief.design_radius),
        aligned=aligned is not None,
        spacing=spacing,
        design_radius=None if brief.profile else brief.design_radius or usual.get("design_radius"),
        clearance=clearance,
        tolerance=tolerance,
    )


def usual_lengths(bore: Bore, unrolled: Unrolled) -> dict[str, float]:
    lengths = {"spacing": usual_spacing(bore), "tolerance": usual_tolerance(bore, unrolled)}
    if bore.arch and bore.arch.round:
        clearance = min(0.9 * bore.radius, bore.radius - 1.5 * bore.profile.band)
        lengths |= {"design_radius": bore.radius, "clearance": float(f"{clearance:.3g}")}
    return lengths


def _chained(bore: Bore, alignment: Floats | None, start: float) -> tuple[Bore, Course | None]:
    if alignment is None:
        return bore.starting_at(start), None
    return design.follow_alignment(bore, alignment, start)


def _reference(
    bore: Bore, profile: Outline | None, radius: float | None, aligned: Course | None
) -> Placed:
    if profile is None and radius is not None and aligned is not None:
        profile = Outline.circle(radius)
    if profile is None:
        return design.own_reference(bore, radius)
    if not 0.5 < profile.size / bore.size < 2:
        message = tr(
            "The design profile is {given:.4g} wide and the tunnel {found:.4g}. Check its unit."
        )
        raise InputError(message.format(given=np.ptp(profile.vertices[:, 0]), found=bore.width))
    return design.place_profile(bore, profile, aligned)


def _envelope(
    bore: Bore,
    outline: Outline | None,
    clearance: float | None,
    origin: Placed | None,
    aligned: Course | None,
) -> Placed:
    """A given outline shares the design's origin; the others lie about the centreline."""
    if outline is None:
        return Placed.on_line(Outline.circle(clearance) if clearance else usual_envelope(bore))
    if origin is not None:
        return replace(origin, outline=outline)
    return design.place_profile(bore, outline, aligned) if aligned else Placed.on_line(outline)
