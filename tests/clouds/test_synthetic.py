import numpy as np
import pytest

from eigenscope.clouds import synthetic


def test_sections_are_round_and_square_to_a_curved_rising_line():
    tunnel = synthetic.tunnel(2000, noise=0, heading=90, grade=0.03, curve_radius=100)
    place = tunnel.alignment.place
    offsets = tunnel.points - place(tunnel.chainage)
    ahead = (place(tunnel.chainage + 1e-3) - place(tunnel.chainage - 1e-3)) / 2e-3
    np.testing.assert_allclose(np.linalg.norm(offsets, axis=1), 2.75)
    np.testing.assert_allclose(np.linalg.norm(ahead, axis=1), 1)
    np.testing.assert_allclose(np.vecdot(offsets, ahead), 0, atol=1e-7)
    np.testing.assert_allclose(np.linalg.norm(place([0, 30])[:, :2] - [0, 100], axis=1), 100)


def test_ovality_and_bulge_have_their_stated_sizes():
    x, _, z = synthetic.tunnel(20_000, noise=0, heading=0, ovality=0.06).points.T
    assert np.ptp(x) - np.ptp(z) == pytest.approx(0.06, abs=1e-4)
    x, y, z = synthetic.tunnel(50_000, noise=0, heading=0, bulge=0.04).points.T
    deepest = np.hypot(x, z).argmin()
    assert np.hypot(x, z)[deepest] == pytest.approx(2.71, abs=0.001)
    assert y[deepest] == pytest.approx(18, abs=0.15)


def test_a_torus_is_sampled_by_area():
    torus = synthetic.torus(100_000)
    assert np.mean(torus.k1 * torus.k2) == pytest.approx(0, abs=0.003)  # Gauss and Bonnet
