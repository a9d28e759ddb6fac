import numpy as np
import pytest
from scipy.optimize import least_squares

import eigenscope as es
from consensus.planted import circle_among_outliers, line_among_outliers

ARC = [(36, 14), (36, 10), (19, 28), (18, 31), (33, 18), (26, 26)]


@pytest.mark.parametrize("options", [{}, {"threshold": 5}, {"method": "geometric"}])
def test_a_short_arc_gets_the_geometric_circle(options):
    fit = es.fit_circle(ARC, **options)
    assert fit.inliers.all()
    assert (*fit.model.center, fit.model.radius) == pytest.approx((9.888, 3.688, 27.350), abs=6e-4)


def test_the_algebraic_fit_misses_it():
    assert es.fit_circle(ARC, "algebraic").model.radius < 22


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (10, (5e5, 5e6))])
def test_a_circle_among_outliers(scale, shift):
    for seed in range(10):
        fit = es.fit_circle(circle_among_outliers(seed) * scale + shift)
        found = (*(fit.model.center - shift) / scale, fit.model.radius / scale)
        assert found == pytest.approx((0.45, 0.55, 0.3), abs=0.003)


def test_the_refit_minimises_the_inliers_distances():
    xy = circle_among_outliers(0)
    fit = es.fit_circle(xy, threshold=0.015)
    best = least_squares(lambda c: np.hypot(*(xy[fit.inliers] - c[:2]).T) - c[2], (0.4, 0.5, 0.3)).x
    assert (*fit.model.center, fit.model.radius) == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("method", ["ransac", "textbook", "algebraic", "geometric"])
def test_collinear_points_define_no_circle(method):
    with pytest.raises(es.NoModelError):
        es.fit_circle([(x, 2 * x + 1) for x in range(30)], method)


def test_a_noisy_line_and_plain_noise_are_refused():
    with pytest.raises(es.NoModelError, match="straight line"):
        es.fit_circle(line_among_outliers(0, outliers=0.2)[0])
    with pytest.raises(es.NoModelError, match="chance"):
        es.fit_circle(np.random.default_rng(0).random((300, 2)))
