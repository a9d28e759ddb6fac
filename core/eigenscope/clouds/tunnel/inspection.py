"""A whole tunnel inspection in one call."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from eigenscope.arrays import Floats32, as_count, as_positive, as_rows
from eigenscope.clouds.tunnel.bore import Bore, find_bore
from eigenscope.clouds.tunnel.bulges import Bulge, find_bulges, usual_tolerance
from eigenscope.clouds.tunnel.floor import Floor, find_floor
from eigenscope.clouds.tunnel.intrusions import Intrusion, find_intrusions
from eigenscope.clouds.tunnel.sections import Sections, cut_sections, usual_spacing
from eigenscope.clouds.tunnel.unrolled import Unrolled, unroll
from eigenscope.display import Displayed


@dataclass(frozen=True, eq=False)
class Inspection(Displayed, first="design_radius bulges intrusions"):
    """Lengths are in the cloud's own unit."""

    bore: Bore  # .line .length .radius .heading .grade
    sections: Sections
    unrolled: Unrolled
    floor: Floor | None
    bulges: tuple[Bulge, ...]
    intrusions: tuple[Intrusion, ...]
    # The values given, or else those chosen:
    spacing: float
    design_radius: float
    clearance: float
    tolerance: float

    @property
    def deviations(self) -> Floats32:
        """(n,) outwards from the design radius; NaN away from the tunnel."""
        return self.bore.distances - float(self.design_radius)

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
    design_radius: float | None = None,
    clearance: float | None = None,
    tolerance: float | None = None,
    reverse: bool = False,
    seed: int = 0,
) -> Inspection:
    """Find the tunnel or pipe in `xyz` (n, 3) and measure it, or raise `NoModelError`.

    By default `spacing` is 1.0 for a tunnel in metres and scales with other sizes, deviations are
    from the fitted radius, the `clearance` circle has nine tenths of that radius, and a bulge is
    listed from a `tolerance` of 0.3% of it, or more on a rough lining.

    >>> from eigenscope.clouds.synthetic import tunnel
    >>> sections = inspect_tunnel(tunnel(20_000, length=6, ovality=0.06).points).sections
    >>> sections.ovality.round(2).tolist()
    [0.06, 0.06, 0.06, 0.06, 0.06, 0.06]
    """
    lengths = {
        "spacing": spacing,
        "design_radius": design_radius,
        "clearance": clearance,
        "tolerance": tolerance,
    }
    given = {name: as_positive(value, name) for name, value in lengths.items() if value is not None}
    bore = find_bore(as_rows(xyz, "xyz", 3), as_count(seed, "seed", least=0), bool(reverse))
    floor = find_floor(bore)
    unrolled = unroll(bore, floor)
    used = usual_lengths(bore, unrolled) | given
    return Inspection(
        bore,
        cut_sections(bore, used["spacing"]),
        unrolled,
        floor,
        find_bulges(bore, unrolled, used["tolerance"]),
        find_intrusions(bore, used["clearance"], floor),
        **used,
    )


def usual_lengths(bore: Bore, unrolled: Unrolled) -> dict[str, float]:
    return {
        "spacing": usual_spacing(bore),
        "design_radius": bore.radius,
        "clearance": float(f"{0.9 * bore.radius:.3g}"),
        "tolerance": usual_tolerance(bore, unrolled),
    }
