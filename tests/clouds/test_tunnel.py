import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.shapes.workbench import workbench

FLAWS = {"ovality": 0.06, "pipe": True, "strays": 0.02, "origin": synthetic.UTM}


@pytest.fixture(scope="module")
def survey():
    truth = synthetic.tunnel(200_000, bulge=0.04, heading=118, seed=5, **FLAWS)
    return truth, es.inspect_tunnel(truth.points)


def assert_sections(sections, radius, ovality, unit=1.0):
    assert sections.radius == pytest.approx(radius, abs=0.002 * unit)
    assert sections.ovality == pytest.approx(ovality, abs=0.003 * unit)


def test_a_flawed_tunnel_is_measured_with_defaults(survey):
    truth, found = survey
    sections, (bulge,) = found.sections, found.bulges
    assert found.bore.heading == pytest.approx(118, abs=0.05)
    assert sections.chainage == pytest.approx(np.arange(30) + 0.5)
    assert_sections(sections[np.abs(sections.chainage - 18) > 2], 2.75, 0.06)
    off_line = found.bore.line.locate(truth.alignment.place(sections.chainage))[:, :2]
    assert np.abs(off_line).max() < 0.002
    assert sections.center == pytest.approx(truth.alignment.place(sections.chainage), abs=0.01)
    summit = truth.alignment.place(18, 2.7 * np.cos(np.pi / 3), 2.7 * np.sin(np.pi / 3))
    assert np.linalg.norm(bulge.position - summit) < 0.05
    assert (bulge.chainage, bulge.depth) == pytest.approx((18, 0.04), rel=0.003, abs=0.002)


def test_deviations_are_each_points_own(survey):
    truth, found = survey
    reach = np.linalg.norm(truth.points - truth.alignment.place(truth.chainage), axis=1)
    assert np.abs(found.deviations - (reach - 2.75))[truth.part == synthetic.LINING].max() < 0.001


def test_the_pipe_intrudes_and_strays_do_not(survey):
    (pipe,) = survey[1].intrusions
    nearest = 2.75 * (np.hypot(0.8, 0.35) - 0.055)
    assert pipe.depth == pytest.approx(survey[1].clearance - nearest, abs=0.01)
    assert (pipe.start, pipe.stop) == pytest.approx((0, 30), abs=0.2)
    assert not es.inspect_tunnel(survey[0].points[:30_000], clearance=2.2).intrusions


def test_a_rising_curve_with_a_floor():
    truth = synthetic.tunnel(200_000, length=90, curve_radius=300, grade=0.03, floor=True, **FLAWS)
    found = es.inspect_tunnel(truth.points)
    assert_sections(found.sections, 2.75, 0.06)
    assert (found.bore.length, found.bore.grade) == pytest.approx((90, 0.03), rel=0.001)
    assert np.median(np.sort(found.profile[:, 1])[:60]) == pytest.approx(-0.6 * 2.75, abs=0.002)
    assert not found.bulges and len(found.intrusions) == 1


@settings(max_examples=8)
@given(
    unit=st.sampled_from([0.03, 1, 2.5, 1000]),
    heading=st.floats(0, 360),
    grade=st.sampled_from([0, -0.08, 0.7, 1e6]),
    curve=st.sampled_from([None, 40, -200]),
)
def test_any_size_and_course(unit, heading, grade, curve):
    course = {"heading": heading, "grade": grade, "curve_radius": curve}
    points = synthetic.tunnel(15_000, length=12, **course, **FLAWS).points * unit
    found = es.inspect_tunnel(points, spacing=unit)
    assert len(found.sections) == 12
    assert_sections(found.sections, 2.75 * unit, 0.06 * unit, unit)


def test_a_tripod_scan_of_an_arch():
    """Rays at even angles from one station, so the density falls a thousandfold."""
    turn, rise = np.radians(np.mgrid[0:360:0.8, -60:90:0.8]).reshape(2, -1)
    rays = np.column_stack([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)])
    station, squash = np.array([10, 0.7, 0.3]), np.array([0, 1 / 4.02, 1 / 3.98]) ** 2
    a, b, c = rays**2 @ squash + 1e-12, rays @ (station * squash), station**2 @ squash - 1
    ranges = np.minimum((np.sqrt(b * b - a * c) - b) / a, 1.5 / np.maximum(-rays[:, 2], 1e-9))
    points = station + rays * np.random.default_rng(0).normal(ranges, 0.002)[:, None]
    found = es.inspect_tunnel(points[np.abs(points[:, 0] - 10) < 10])
    assert_sections(found.sections, 4, 0.08)
    assert not found.intrusions and not found.bulges


@pytest.mark.parametrize("height", [1.2, 3])
def test_straight_walls_do_not_pull_the_arch(height):
    rng = np.random.default_rng(0)
    points = synthetic.tunnel(100_000, length=10, heading=0, ovality=0.06).points
    x, y, _ = points[points[:, 2] < 0].T
    walls = np.column_stack([np.sign(x) * 2.765, y, rng.uniform(-height, 0, len(x))])
    floor = np.column_stack([x, y, np.full(len(x), -height)])
    straight = rng.normal(np.vstack([walls[::2], floor[1::2]]), 0.002)
    found = es.inspect_tunnel(np.vstack([points[points[:, 2] >= 0], straight]))
    assert_sections(found.sections, 2.75, 0.06)
    assert not found.intrusions and not found.bulges


def test_profiles_a_metre_apart():
    along, turn = np.mgrid[0:20, 0 : 2 * np.pi : 0.005].reshape(2, -1)
    points = np.column_stack([along, 3.02 * np.cos(turn), 2.98 * np.sin(turn)])
    found = es.inspect_tunnel(np.random.default_rng(0).normal(points, 0.002), spacing=2)
    assert_sections(found.sections, 3, 0.08)


def test_a_gap_gives_no_numbers():
    truth = synthetic.tunnel(30_000, **FLAWS)
    sections = es.inspect_tunnel(truth.points[np.abs(truth.chainage - 15) > 4.1]).sections
    assert np.array_equal(sections.valid, np.abs(sections.chainage - 15) > 4)
    bare = sections[~sections.valid]
    assert np.isnan([bare.radius, bare.ovality, bare.rms, *bare.center.T]).all()
    assert sections[sections.valid].radius == pytest.approx(2.75, abs=0.002)


def test_ground_that_runs_on_past_the_ends_adds_no_length():
    pipe = synthetic.tunnel(15_000, length=10, heading=0).points
    ground = np.random.default_rng(0).uniform((-5, -6, -2.8), (5, 16, -2.79), (15_000, 3))
    assert es.inspect_tunnel(np.vstack([pipe, ground])).bore.length == pytest.approx(10, abs=0.1)


def test_order_copies_and_threads_change_nothing_that_matters(set_threads):
    points = synthetic.tunnel(15_000, length=10, bulge=0.05, **FLAWS).points
    found = es.inspect_tunnel(points)
    untidy = np.vstack([np.repeat(points[np.argsort(points[:, 0])], 2, 0), [0, 0, 0], [np.nan] * 3])
    other = es.inspect_tunnel(untidy, reverse=True)
    assert other.sections.radius[::-1] == pytest.approx(found.sections.radius, abs=5e-4)
    assert (other.bore.heading, other.bulges[0].chainage) == pytest.approx((215, 4), abs=0.1)
    assert np.isnan(other.deviations[-2:]).all()
    set_threads(1)
    assert np.array_equal(es.inspect_tunnel(points).sections.ovality, found.sections.ovality)


def test_other_clouds_are_no_tunnel(data):
    rng = np.random.default_rng(0)
    ball, room = rng.normal(size=(4000, 3)), rng.random((6000, 3))
    room[np.arange(6000), rng.integers(0, 3, 6000)] = rng.integers(0, 2, 6000)
    for points in (
        ball,
        ball / np.linalg.norm(ball, axis=1, keepdims=True),
        ball * [1, 1, 0.001],
        room * [6, 4, 3],
        room * [9, 4, 2.5],
        np.ones((500, 3)),
        ball[:5],
        workbench(10_000),
        es.read_cloud(data / "scans/room_scan1.pcd").points,
    ):
        with pytest.raises(es.NoModelError):
            es.inspect_tunnel(points)


@pytest.mark.parametrize("spacing", [0, -1, np.nan, 1e-7])
def test_a_bad_spacing_is_named(spacing):
    with pytest.raises(es.InputError, match="spacing"):
        es.inspect_tunnel(synthetic.tunnel(2000, length=5).points, spacing)


def test_sections_of_a_pipe_in_metres_are_a_metre_apart():
    sections = es.inspect_tunnel(synthetic.tunnel(10_000, length=6, radius=0.5).points).sections
    assert np.diff([each.chainage for each in sections]) == pytest.approx(1.0)


@pytest.mark.filterwarnings("error")
def test_a_cloud_rounded_to_a_coarse_grid_is_refused_without_a_warning():
    rng = np.random.default_rng(0)
    ring = 3 * np.exp(1j * rng.uniform(0, 7, 5000))
    points = np.column_stack([rng.uniform(0, 30, 5000), ring.real, ring.imag])
    with pytest.raises(es.NoModelError):
        es.inspect_tunnel(points.astype(int))
