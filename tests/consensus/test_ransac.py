import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from consensus.planted import degrees_between, line_among_outliers
from eigenscope.consensus.fit import RansacOptions
from eigenscope.consensus.models.line import LINE
from eigenscope.consensus.ransac import find_model
from eigenscope.consensus.sampling import draw_samples, draws_needed
from eigenscope.runtime.tasks import Cancelled, Task


@pytest.mark.parametrize(
    ("scale", "shift", "angle"),
    [(1, 0, None), (1e-6, 0, None), (1e6, 0, None), (1, 0, np.pi / 2), (1, (5e5, 5e6), None)],
)
def test_defaults_recover_a_line_among_70_per_cent_outliers(scale, shift, angle):
    recovered = 0
    for seed in range(100):
        xy, normal = line_among_outliers(seed, angle=angle)
        fit = es.fit_line(xy * scale + shift)
        through = abs(fit.model.distances(np.full(2, 0.5 * scale) + shift)) < 0.01 * scale
        sized = 0.02 < fit.threshold / scale < 0.045
        recovered += through and sized and degrees_between(fit.model.normal, normal) < 1.5
    assert recovered >= 99


NOISES = {
    "uniform": lambda random: random.random((300, 2)),
    "integers": lambda random: np.round(random.random((300, 2)) * 20),
    "far point": lambda random: np.vstack([random.random((300, 2)), (1e6, -3e5)]),
    "copies": lambda random: np.repeat(random.random((60, 2)), 5, axis=0),
    "levels of x": lambda random: np.column_stack(
        [random.integers(8, size=300), random.random(300) * 8]
    ),
    "oblong": lambda random: random.random((300, 2)) * (10, 1),
    "blob": lambda random: random.normal(size=(300, 2)),
}


@pytest.mark.parametrize("kind", NOISES)
def test_noise_alone_is_refused(kind):
    seeds = range(100 if kind in ("uniform", "integers", "far point") else 20)
    fits = [
        find_model(LINE, NOISES[kind](np.random.default_rng(s)), RansacOptions()) for s in seeds
    ]
    assert np.mean([fit.refused for fit in fits]) >= 0.95


def test_noise_raises_unless_the_user_chose_the_threshold_or_points_are_few():
    noise = np.random.default_rng(0).random((300, 2))
    for method in "ransac", "textbook":
        with pytest.raises(es.NoModelError, match="chance"):
            es.fit_line(noise, method)
        assert es.fit_line(noise, method, threshold=0.02).weak
    assert es.fit_line(noise[:10]).weak
    assert es.fit_line(np.repeat(noise[:2], 50, axis=0)).weak
    assert not es.fit_line(line_among_outliers(0)[0], threshold=0.02).weak


@pytest.mark.parametrize("outliers", [0, 0.05, 0.15, 0.3])
@pytest.mark.parametrize("count", [20, 3000])
def test_a_level_line_that_fills_its_own_box_is_found(outliers, count):
    for seed in range(5):
        xy, normal = line_among_outliers(seed, count, outliers, angle=0)
        fit = es.fit_line(xy, residuals="auto" if outliers * count > 5 else "perpendicular")
        assert degrees_between(fit.model.normal, normal) < 2
        assert fit.inliers[: round(count * (1 - outliers))].mean() > (0.75 if count < 50 else 0.99)


def test_axes_may_have_very_different_units():
    xy, normal = line_among_outliers(0, angle=0.7)
    fit = es.fit_line(xy * (1e4, 1e-3))
    assert degrees_between(fit.model.normal * (1e4, 1e-3), normal) < 1.5


def test_repeated_levels_of_x_are_not_taken_for_a_vertical_line():
    x = np.repeat(np.arange(5.0), 20)
    y = 2 * x + np.random.default_rng(0).normal(0, 0.3, 100)
    assert es.fit_line(np.column_stack([x, y])).model.slope == pytest.approx(2, abs=0.1)


def test_the_threshold_follows_noise_far_below_single_precision():
    xy, _ = line_among_outliers(0, outliers=0.5, noise=1e-10)
    fit = es.fit_line(xy)
    assert fit.inliers[:150].mean() > 0.97 and fit.threshold < 1e-9


def test_textbook_keeps_the_first_draw_with_most_inliers_and_refits_once():
    xy, _ = line_among_outliers(1, angle=1.0)
    options = {"threshold": 0.03, "iterations": 200, "confidence": 1.0, "trace": True}
    raw = es.fit_line(xy, "textbook", refit=False, **options)
    p, q = xy[raw.trace.samples[:, 0]], xy[raw.trace.samples[:, 1]]
    a, b, c = q[:, 1] - p[:, 1], p[:, 0] - q[:, 0], q[:, 0] * p[:, 1] - p[:, 0] * q[:, 1]
    inside = np.abs(xy[:, :1] * a + xy[:, 1:] * b + c) / np.hypot(a, b) <= 0.03
    winner = inside.sum(axis=0).argmax()
    assert raw.trace.counts.tolist() == inside.sum(axis=0).tolist()
    assert raw.trace.leaders[-1] == winner
    assert raw.inliers.tolist() == inside[:, winner].tolist()
    refitted = es.fit_line(xy, "textbook", **options)
    assert refitted.model.slope == pytest.approx(np.polyfit(*xy[raw.inliers].T, 1)[0])


@pytest.mark.parametrize("degrees", [0, 45, 80, 84, 86, 88, 89.5, 90, 93])
def test_the_textbook_refit_stays_within_the_noise_of_a_steep_line(degrees):
    angle = np.radians(degrees)
    truth = np.linspace(-100, 100, 2000)[:, None] * (np.cos(angle), np.sin(angle))
    xy = truth + np.random.default_rng(0).normal(0, 2, truth.shape)
    fit = es.fit_line(xy, "textbook", threshold=8)
    assert np.abs(fit.model.distances(truth)).max() < 2


def test_too_few_inliers_for_the_minimum_count():
    with pytest.raises(es.NoModelError, match="200 are required"):
        es.fit_line(line_among_outliers(0)[0], "textbook", threshold=0.03, min_inliers=200)


@pytest.mark.parametrize("method", ["ransac", "textbook"])
def test_more_iterations_extend_the_same_draws(method):
    xy, _ = line_among_outliers(0)
    short, long = (
        es.fit_line(xy, method, iterations=k, confidence=1, trace=True) for k in (70, 900)
    )
    assert (short.iterations, long.iterations) == (70, 900)
    assert np.array_equal(short.trace.samples, long.trace.samples[:70])
    other = es.fit_line(xy, method, iterations=70, confidence=1, seed=1, trace=True)
    assert not np.array_equal(short.trace.samples, other.trace.samples)


def test_the_search_stops_at_its_confidence():
    fit = es.fit_line(line_among_outliers(0)[0], threshold=0.03, confidence=0.99)
    needed = draws_needed(fit.inliers.mean(), 2, 0.99)
    assert 0.9 * needed <= fit.iterations <= 2 * needed
    assert (draws_needed(0.5, 2, 0.99), draws_needed(0.3, 2, 0.99)) == (17, 49)


@pytest.mark.parametrize("method", ["ransac", "textbook"])
def test_threads_do_not_change_the_result(method, set_threads):
    xy, normal = line_among_outliers(0, 60_000)
    fits = []
    for threads in 1, 3:
        set_threads(threads)
        fits.append(es.fit_line(xy, method, iterations=400, confidence=1))
    assert np.array_equal(fits[0].inliers, fits[1].inliers)
    assert fits[0].model.offset == fits[1].model.offset
    assert degrees_between(fits[0].model.normal, normal) < 0.2


@given(st.integers(0, 2**70), st.integers(4, 40), st.integers(2, 4), st.booleans())
def test_a_sample_never_repeats_a_point(seed, count, size, local):
    samples = draw_samples(np.random.default_rng(0).random((2, count)), size, seed, 0, 50, local)
    assert (np.diff(np.sort(samples), axis=1) > 0).all()
    assert samples.min() >= 0 and samples.max() < count


@given(st.integers(0, 1000), st.sampled_from(["ransac", "textbook"]), st.sampled_from([None, 0.02]))
def test_the_mask_is_that_of_the_final_model_and_skips_nan(seed, method, threshold):
    xy, _ = line_among_outliers(seed, outliers=0.4)
    xy[::7, seed % 2] = np.nan
    xy.flags.writeable = False
    fit = es.fit_line(xy, method, threshold=threshold, trace=True)
    distances = np.abs(fit.model.distances(xy))
    assert np.array_equal(fit.inliers, distances <= fit.threshold)
    assert fit.rms == pytest.approx(np.sqrt(np.mean(distances[fit.inliers] ** 2)), rel=1e-5)
    assert fit.skipped == 43 and (fit.trace.samples % 7).all()


@pytest.mark.parametrize("method", ["ransac", "textbook", "ols", "tls", "huber", "theil-sen"])
@pytest.mark.parametrize(
    ("xy", "error", "words"),
    [
        ([(1, 2)], es.InputError, "at least 2 points"),
        ([(1, 2), (np.nan, 3)], es.InputError, "at least 2 points"),
        ([(1, 2)] * 30, es.NoModelError, "identical"),
        ([(1, 2), (2, np.inf), (3, 4)], es.InputError, "infinity in row 2"),
        ([1, 2, 3], es.InputError, "shape"),
    ],
)
def test_unusable_points_are_explained(method, xy, error, words):
    with pytest.raises(error, match=words):
        es.fit_line(xy, method)


@pytest.mark.parametrize(
    "option",
    [{"threshold": 0}, {"iterations": 0}, {"confidence": 1.5}, {"seed": -1}, {"method": "x"}],
)
def test_bad_options_are_named(option):
    with pytest.raises(es.InputError, match=next(iter(option))):
        es.fit_line([(0, 0), (1, 1)], **option)


def test_a_long_search_can_be_cancelled():
    def cancel(label, fraction):
        task.cancelled = bool(fraction)

    task = Task(on_progress=cancel)
    with pytest.raises(Cancelled):
        task.run(lambda: es.fit_line(line_among_outliers(0)[0], iterations=10**9, confidence=1))
