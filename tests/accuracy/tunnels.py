"""Tunnels whose defects are known: the fault files, and generated scans of six profiles."""

import numpy as np

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.tunnel.outline import standard_profile

FILES = {
    "road": ("road", "Sound; area 117.4"),
    "box": (None, "Sound; area 12"),
    "shotcrete": ("d", "No defect"),
    "blasted": ("d", "About 84 m³ over and 1.4 under"),
    "wall_bulge": (None, "80 mm at 15 m"),
    "cavity": (None, "−800 mm at 10 m"),
    "ring_step": (None, "20 mm from 14.4 to 15.6 m"),
    "settled": (None, "Sunk by 60 mm at 30 m"),
}
_TURNS = np.linspace(0, 2 * np.pi, 360, endpoint=False)
PROFILES = {
    "Round": None,
    "Horseshoe": standard_profile("horseshoe", 8, 7),
    "Box": standard_profile("box", 9, 4),
    "Arch on walls": standard_profile("arch", 4, 4.5),
    "With walkways": [
        (side * x, y)
        for side in (-1, 1)
        for x, y in [(3, 0), (3, 0.4), (4, 0.4), (4, 3), (2, 5)][::-side]
    ],
    "Egg": np.column_stack([np.sin(_TURNS) * (2 + 0.4 * np.cos(_TURNS)), 3 * np.cos(_TURNS)]),
}
SITE = {"length": 60, "curve_radius": 200, "grade": 0.03, "origin": synthetic.UTM}
CLUTTER = {"pipe": True, "cables": True, "strays": 0.02, "stations": 4}
DEFECTS = {"bulge": 0.08, "step": 0.02, "settlement": 0.06}


def inspect_file(data, name):
    design = FILES[name][0]
    if design:
        design = es.read_table(data / f"faults/tunnel_{design}_profile.csv").values
    return es.inspect_tunnel(es.read_cloud(data / f"faults/tunnel_{name}.laz"), profile=design)


def findings(found):
    lowest = found.course.rise.argmin()
    parts = [f"bulge {1000 * b.depth:.0f} mm at {b.chainage:.2f}" for b in found.bulges]
    parts += [f"step {1000 * s.right:.0f} mm at {s.chainage:.2f}" for s in found.steps]
    if (sunk := -found.course.rise[lowest]) > found.tolerance:
        parts.append(f"sunk {1000 * sunk:.0f} mm at {found.course.chainage[lowest]:.1f}")
    return "; ".join(parts) or "none"


def report(data):
    yield "| File | Truth | Defects found | Area | Grade | Over, under (m³) |"
    yield "| --- | --- | --- | --- | --- | --- |"
    for name, (design, truth) in FILES.items():
        found = inspect_file(data, name)
        volumes = f"{found.overbreak:.1f}, {found.underbreak:.2f}" if design else ""
        figures = f"{found.bore.area:.2f} | {100 * found.bore.grade:z.3f}% | {volumes}"
        yield f"| `tunnel_{name}` | {truth} | {findings(found)} | {figures} |"
    yield ""
    yield "| Profile | Sound | Grade | With defects at 36, 17.4 to 18.6, and 30 m | Shotcrete | Its relief, RMS error |"  # noqa: E501
    yield "| --- | --- | --- | --- | --- | --- |"
    for seed, (name, profile) in enumerate(PROFILES.items(), 100):
        scans = [
            synthetic.tunnel(300_000, profile=profile, seed=seed, **SITE, **CLUTTER, **flaws)
            for flaws in ({}, DEFECTS, {"roughness": 0.015})
        ]
        sound, flawed, rough = (es.inspect_tunnel(scan.points) for scan in scans)
        error = np.sqrt(np.nanmean((rough.deviations - scans[2].relief) ** 2))
        cells = findings(sound), f"{100 * sound.bore.grade:.3f}%", findings(flawed), findings(rough)
        yield f"| {name} | {' | '.join(cells)} | {1000 * error:.1f} mm |"
