import numpy as np
from skimage.measure import CircleModel, LineModelND, ransac
from sklearn.linear_model import RANSACRegressor

import eigenscope as es
from benchmarks.harness import Race
from consensus.planted import circle_among_outliers, degrees_between, line_among_outliers

TITLE = "Lines and circles"
DRAWS, THRESHOLD = 1000, 0.005
# Even at stop_probability=1, scikit-learn stops before 1,000 draws if over 18% are inliers.
FEW_INLIERS = {"outliers": 0.86, "noise": 0.002, "angle": 0.4}


def line_race(job, xy, normal, method="ransac", confidence=1.0, target=None, threshold=THRESHOLD):
    def ours():
        options = {"threshold": threshold, "iterations": DRAWS, "confidence": confidence}
        return es.fit_line(xy, method, **options).model.normal

    def scikit_learn():
        upright = THRESHOLD / abs(normal[1])
        regressor = RANSACRegressor(
            residual_threshold=upright,
            max_trials=DRAWS,
            stop_probability=confidence,
            random_state=0,
        ).fit(xy[:, :1], xy[:, 1])
        assert confidence < 1 or regressor.n_trials_ == DRAWS
        return np.array([-regressor.estimator_.coef_[0], 1])

    def scikit_image():
        line, _ = ransac(
            xy, LineModelND, 2, THRESHOLD, max_trials=DRAWS, stop_probability=confidence, rng=0
        )
        return line.direction[::-1] * (-1, 1)

    peers = {"scikit-learn": scikit_learn, "scikit-image": scikit_image}
    return Race(
        job, ours, peers, target, lambda found: f"{degrees_between(found, normal):.3f}° off", 3
    )


def circle_race(count):
    xy = circle_among_outliers(0, count, noise=0.002)

    def scikit_image():
        return ransac(
            xy, CircleModel, 3, THRESHOLD, max_trials=DRAWS, stop_probability=0.999, rng=0
        )[0]

    return Race(
        f"Circle, {count:,} points, 60% outliers, stop at 0.999",
        lambda: es.fit_circle(xy, threshold=THRESHOLD, iterations=DRAWS).model,
        {"scikit-image": scikit_image},
        accuracy=lambda circle: f"radius {abs(circle.radius - 0.3):.1e} off",
    )


def races(scale):
    count = round(100_000 * scale)
    xy, normal = line_among_outliers(0, count, **FEW_INLIERS)
    few = line_among_outliers(0, 105, **FEW_INLIERS)
    for method in "ransac", "textbook":
        yield line_race(
            f"Line, {count:,} points, 1,000 draws, {method}", xy, normal, method, target=25
        )
        yield line_race(f"Line, 105 points, 1,000 draws, {method}", *few, method, target=5)

    half, normal = line_among_outliers(1, count, outliers=0.5, noise=0.002, angle=0.4)
    awkward = np.vstack([np.repeat(half[::4], 4, axis=0), (1e6, -1e6)])
    job = f"Line, {count:,} points, 50% outliers, stop at 0.999"
    yield line_race(
        f"{job}; only the peers are told the threshold",
        half,
        normal,
        confidence=0.999,
        threshold=None,
    )
    yield line_race(f"{job}; each point four times, one far off", awkward, normal, confidence=0.999)
    yield circle_race(count)
