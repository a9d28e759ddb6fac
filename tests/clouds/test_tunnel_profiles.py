"""Tunnels of any profile: their defects, and their design."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path

import eigenscope as es
from accuracy.tunnels import CLUTTER, DEFECTS, PROFILES, SITE, inspect_file
from eigenscope.clouds import synthetic
from eigenscope.clouds.tunnel.outline import Outline, standard_profile

BOX = standard_profile("box", 4, 3)


@pytest.mark.parametrize(("name", "area"), [("road", 117.4), ("box", 12), ("shotcrete", 22.32)])
def test_a_sound_tunnel_has_no_defect(data, name, area):
    found = inspect_file(data, name)
    assert not (found.bulges or found.steps or found.intrusions)
    assert found.bore.grade == pytest.approx(0, abs=5e-4) and np.isnan(found.bore.radius)
    assert np.median(found.sections.area) == pytest.approx(area, rel=0.003)


@pytest.mark.parametrize(("name", "at", "depth"), [("wall_bulge", 15, 0.08), ("cavity", 10, -0.8)])
def test_a_defect_is_listed_once(data, name, at, depth):
    (bulge,) = inspect_file(data, name).bulges
    assert bulge.chainage == pytest.approx(at, abs=0.1)
    assert bulge.depth == pytest.approx(depth, rel=0.05)


def test_blasted_volumes(data):
    found = inspect_file(data, "blasted")
    assert (found.overbreak, found.underbreak) == pytest.approx((84, 1.4), rel=0.05)
    assert found.sections.overbreak.sum() == pytest.approx(found.overbreak, rel=0.01)


@pytest.mark.parametrize("name", ["Box", "With walkways"])
def test_defects_from_a_scanners_view_on_a_curve(name):
    scan = synthetic.tunnel(150_000, profile=PROFILES[name], **SITE, **CLUTTER, **DEFECTS)
    found = es.inspect_tunnel(scan.points)
    (bulge,), course = found.bulges, found.course
    assert bulge.chainage == pytest.approx(36, abs=0.3)
    assert (bulge.depth, course.rise.min()) == pytest.approx((0.08, -0.06), rel=0.1)
    assert course.chainage[course.rise.argmin()] == pytest.approx(30, abs=0.5)
    assert [step.chainage for step in found.steps] == pytest.approx([17.4, 18.6], abs=0.1)
    assert [step.right for step in found.steps] == pytest.approx([0.02, -0.02], rel=0.1)
    assert found.bore.grade == pytest.approx(0.03, abs=5e-4) and np.abs(course.sway).max() < 0.005


def test_shotcrete_keeps_its_relief():
    scan = synthetic.tunnel(80_000, profile=PROFILES["Horseshoe"], roughness=0.015, **SITE)
    found = es.inspect_tunnel(scan.points)
    assert np.sqrt(np.nanmean((found.deviations - scan.relief) ** 2)) < 0.008
    assert not found.bulges and not found.steps


def test_what_is_hidden_is_counted():
    scan = synthetic.tunnel(60_000, length=20, profile=BOX)
    seen = (np.abs(scan.chainage - 10) > 2.5) | (scan.angle < np.pi / 2)
    found = es.inspect_tunnel(scan.points[seen])
    assert found.measured == pytest.approx(seen.mean(), abs=0.015) and not found.bulges


def test_a_bulge_that_runs_the_whole_length_shows_against_the_circle():
    scan = synthetic.tunnel(40_000, length=10)
    dent = 0.04 * np.exp(-(((scan.angle - 1) / 0.12) ** 2))
    axis = scan.alignment.place(scan.chainage)
    found = es.inspect_tunnel(axis + (scan.points - axis) * (1 - dent / 2.75)[:, None])
    assert found.deviations == pytest.approx(-dent, abs=0.012)


def test_an_alignment_places_the_design_and_counts_the_chainage():
    scan = synthetic.tunnel(
        40_000, length=20, profile=BOX, curve_radius=200, grade=0.02, heading=250
    )
    line = scan.alignment.place(np.arange(-10, 41, 10), -0.1)  # so it was built 0.1 to the right
    found = es.inspect_tunnel(scan.points, profile=BOX, alignment=line, start=1000, tolerance=0.05)
    assert found.sections.chainage == pytest.approx(1010.5 + np.arange(20))
    assert found.course.sway.mean() == pytest.approx(0.1, abs=0.002)
    assert (found.overbreak, found.underbreak) == pytest.approx((6, 6), rel=0.05)  # 0.1 × 3 × 20
    assert found.beyond_tolerance == pytest.approx((3 / 14, 3 / 14), abs=0.015)
    assert np.quantile(found.deviations, [0.1, 0.9]) == pytest.approx([-0.1, 0.1], abs=0.003)
    with pytest.raises(es.InputError, match="alignment"):
        es.inspect_tunnel(scan.points, alignment=line + 50)


def test_best_fit_is_not_pulled_by_a_raised_floor():
    built = standard_profile("arch", 5, 4.6) + np.array([0, 0.4])
    points = synthetic.tunnel(30_000, length=10, profile=built).points
    found = es.inspect_tunnel(points, profile=standard_profile("arch", 5, 5))
    assert found.sections.underbreak == pytest.approx(5 * 0.4, rel=0.02)
    assert found.sections.overbreak.max() < 0.02


def test_an_envelope_of_any_outline():
    points = synthetic.tunnel(30_000, length=10, profile=BOX, pipe=True).points
    # The pipe is 0.11 in radius, and its centre lies 1.75 to the left and 2.26 up.
    notched = [(-1.9, 0.1), (-1.9, 2), (-1.5, 2), (-1.5, 2.9), (1.9, 2.9), (1.9, 0.1)]
    assert not es.inspect_tunnel(points, profile=BOX, envelope=notched).intrusions
    square = [(-1.7, 0.1), (-1.7, 2.9), (1.7, 2.9), (1.7, 0.1)]
    (pipe,) = es.inspect_tunnel(points, profile=BOX, envelope=square).intrusions
    assert pipe.depth == pytest.approx(1.7 - 1.746 + 0.1075, abs=0.01)


@pytest.mark.parametrize("profile", [BOX[[0, 2, 1, 3]] + np.eye(4, 2), BOX[:2], BOX * 1000])
def test_a_bad_profile_is_named(profile):
    with pytest.raises(es.InputError, match="profile"):
        es.inspect_tunnel(synthetic.tunnel(5000, length=6, profile=BOX).points, profile=profile)


@settings(max_examples=15)
@given(seed=st.integers(0, 1000), count=st.integers(5, 40), way=st.sampled_from([1, -1]))
def test_distances_from_an_outline_are_exact(seed, count, way):
    rng = np.random.default_rng(seed)
    ring = rng.uniform(0.3, 2, count) * np.exp(2j * np.pi * way * np.arange(count) / count)
    places, edges = rng.normal(0, 2, (300, 2)), np.roll(ring, -1) - ring
    apart = (places @ [1, 1j])[:, None] - ring
    nearest = np.abs(apart - (apart / edges).real.clip(0, 1) * edges).min(axis=1)
    vertices = np.column_stack([ring.real, ring.imag])
    signs = np.where(Path(vertices).contains_points(places), -1, 1)
    assert Outline.of(vertices, "").measure(places)[0] == pytest.approx(signs * nearest)


def test_one_of_two_bores_is_measured():
    points = synthetic.tunnel(15_000, length=20).points
    found = es.inspect_tunnel(np.vstack([points, points + np.array([8, -5, 0])]))
    assert found.bore.radius == pytest.approx(2.75, abs=0.002) and not found.bulges


def test_a_loop_is_followed_once_and_across_a_gap():
    scan = synthetic.tunnel(40_000, length=2 * np.pi * 30 - 1, curve_radius=30, profile=BOX)
    found = es.inspect_tunnel(scan.points[np.abs(scan.chainage - 60) > 4])
    assert found.measured * found.bore.length == pytest.approx(2 * np.pi * 30 - 9, rel=0.02)
    assert not found.bulges
