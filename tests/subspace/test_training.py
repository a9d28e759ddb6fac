import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigenscope as es
from eigenscope.subspace.training import RULES, train_network


@pytest.fixture(scope="module")
def samples():
    rng = np.random.default_rng(0)
    rows = (
        rng.normal(size=(400, 5)) * [3, 2, 1, 0.3, 0.1] @ np.linalg.qr(rng.normal(size=(5, 5)))[0]
    )
    return rows - rows.mean(axis=0)


def test_sanger_follows_the_published_rule_step_for_step(samples):
    training = train_network(samples, 3, "sanger", rate=0.002, epochs=2)
    weights = training.weights(0)
    for x in [*samples, *samples]:
        y = weights @ x
        weights += 0.002 * (np.outer(y, x) - np.tril(np.outer(y, y)) @ weights)
    assert_allclose(training.weights(), weights, atol=1e-4)


def test_apex_follows_the_published_rule_step_for_step(samples):
    training = train_network(samples, 3, "apex", rate=0.002, epochs=1)
    w, c, y = training.weights(0), np.zeros((3, 3)), np.zeros(3)
    for i in range(3):
        for x in samples:
            for j in range(i + 1):
                y[j] = w[j] @ x - c[j, :j] @ y[:j]
            w[i] += 0.002 * y[i] * (x - y[i] * w[i])
            c[i, :i] += 0.002 * y[i] * (y[:i] - y[i] * c[i, :i])
    assert_allclose(training.weights(), w, atol=1e-4)
    assert_allclose(training.lateral[training.held[-1]], c, atol=1e-4)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize("rule", RULES)
def test_the_default_rate_finds_the_exact_axes_at_any_scale(samples, rule, scale):
    training = train_network(samples * scale, 3, rule)
    angles = training.angles(es.fit_pca(samples).components)
    assert angles.shape[1] == (1 if rule == "oja" else 3)
    assert angles[0].max() > 20
    assert angles[-1].max() < (6 if rule == "nonlinear" else 0.5)
    assert_allclose(np.linalg.norm(training.filters(), axis=1), 1, atol=0.01)


def test_lateral_weights_rise_and_die_away(samples):
    training = train_network(samples, 3, "apex")
    sizes = np.abs(training.lateral[training.held]).max(axis=(1, 2))
    assert sizes.max() > 0.05
    assert sizes[-1] < 0.01


@pytest.mark.parametrize("rule", ["sanger", "apex"])
def test_a_smaller_network_is_a_prefix_of_a_larger(samples, rule):
    small, large = (train_network(samples, count, rule, epochs=5, seed=3) for count in (2, 4))
    for frame in range(len(small.steps)):
        assert_allclose(large.first(2).filters(frame), small.filters(frame), atol=1e-6)
    assert_array_equal(large.first(2).steps, small.steps)


def test_the_nonlinear_rule_is_pulled_less_by_strays():
    rows = np.random.default_rng(0).normal(size=(400, 2)) * [2, 0.5]
    rows[:8] = np.outer([1, -1] * 4, [6, 9])
    linear, robust = (train_network(rows, 1, rule) for rule in ("sanger", "nonlinear"))
    assert robust.angles(np.eye(2))[-1] < 0.6 * linear.angles(np.eye(2))[-1]


@pytest.mark.parametrize("rule", RULES)
def test_divergence_is_reported_and_the_frames_stay_finite(samples, rule):
    training = train_network(samples, 2, rule, rate=50)
    assert "diverged" in training.failure
    assert np.isfinite(training.filters()).all()


def test_a_large_apex_network_takes_the_memory_of_a_few_copies_of_its_weights():
    rows = np.random.default_rng(0).normal(size=(20, 768))
    train_network(rows, 2, "apex", epochs=1)  # compiles
    tracemalloc.start()
    try:
        training = train_network(rows, 384, "apex", epochs=1)
        angles = training.angles(np.eye(768))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 40 * training.weights().astype(np.float32).nbytes
    middle = training.weights(len(angles) // 2)
    cosines = np.abs(middle.diagonal()) / np.linalg.norm(middle, axis=1)
    assert_allclose(np.cos(np.radians(angles[len(angles) // 2])), cosines, atol=1e-6)
    assert_array_equal(middle[:150], training.weights()[:150])
    assert_array_equal(middle[250:], training.weights(0)[250:])
