"""Slopes of real tables, unrelated columns, lines among outliers, and several curves at once."""

import csv

import numpy as np
from skimage.measure import CircleModel, LineModelND, ransac
from sklearn.linear_model import RANSACRegressor

import eigenscope as es
from consensus.planted import degrees_between, line_among_outliers

UNRELATED = {
    "Age and income": lambda r, n: np.column_stack(
        [r.integers(18, 80, n), r.lognormal(10, 0.8, n)]
    ),
    "Income and age": lambda r, n: np.column_stack(
        [r.lognormal(10, 1.2, n), r.integers(18, 80, n)]
    ),
    "Uniform": lambda r, n: r.random((n, 2)),
    "Gaussian": lambda r, n: r.normal(size=(n, 2)) * (1, 1000),
    "Heavy tails": lambda r, n: r.standard_t(2, (n, 2)),
    "Five-point scales": lambda r, n: r.integers(1, 6, (n, 2)),
    "Mostly zeros": lambda r, n: r.exponential(size=(n, 2)) * (r.random((n, 2)) < (0.4, 1)),
    "Two groups in each": lambda r, n: r.normal(size=(n, 2)) + 8 * r.integers(0, 2, (n, 2)),
}
STRUCTURES = {
    "stairs4": (es.fit_lines, 4),
    "circles5": (es.fit_circles, 5),
    "star11": (es.fit_lines, 11),
}
NOISE, EACH = 0.0075, 50  # of those structures


def attempt(xy, **options):
    try:
        return es.fit_line(xy, **options)
    except es.NoModelError:
        return None


def regression_tables(data):
    folder = data / "real/regression"
    with (folder / "expected.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            xy = es.read_table(folder / row["file"]).values[:, :2]
            yield row["file"][:-4], xy, float(row["mm_slope"]), float(row["mm_error"])


def structures_found(name, xy, measures):
    own = (xy[EACH * k : EACH * (k + 1)] for k in range(STRUCTURES[name][1]))
    return sum(any(np.median(np.abs(m(points))) < 1.6 * NOISE for m in measures) for points in own)


def peer_slope(xy):
    return RANSACRegressor(random_state=0).fit(xy[:, :1], xy[:, 1]).estimator_.coef_[0]


def peer_structures(name, xy, seed):
    kind, size = (CircleModel, 3) if "circles" in name else (LineModelND, 2)
    for _ in range(STRUCTURES[name][1]):
        model, inliers = ransac(xy, kind, size, 3 * NOISE, max_trials=3000, rng=seed)
        xy = xy[~inliers]
        yield model.residuals


def report(data):
    yield "| Table | Rows | MM slope | Eigenscope | Moved by a unit | scikit-learn's RANSAC |"
    yield "| --- | --- | --- | --- | --- | --- |"
    for name, xy, slope, error in regression_tables(data):
        ours = moved = "refused"
        if fit := attempt(xy):
            ours = f"{fit.model.slope:.4g} ± {fit.model.slope_error:.2g}"
            others = [es.fit_line(xy * s).model.slope * s[0] / s[1] for s in ((1000, 1), (1, 1000))]
            moved = f"{np.abs(np.divide(others, fit.model.slope) - 1).max():.3%}"
        truth, peer = f"{slope:.4g} ± {error:.2g}", f"{peer_slope(xy):.4g}"
        yield f"| {name} | {len(xy):,} | {truth} | {ours} | {moved} | {peer} |"

    yield ""
    yield "| 100 unrelated pairs of 150 rows | Refused | A slope beyond 3.5 errors from 0 |"
    yield "| --- | --- | --- |"
    for kind, make in UNRELATED.items():
        fits = [fit for s in range(100) if (fit := attempt(make(np.random.default_rng(s), 150)))]
        sure = sum(not abs(fit.model.slope) < 3.5 * fit.model.slope_error for fit in fits)
        yield f"| {kind} | {100 - len(fits)} | {sure} |"

    yield ""
    yield "| Of 100 lines, within 1.5° | Eigenscope | Perpendicular | scikit-learn's RANSAC |"
    yield "| --- | --- | --- | --- |"
    for outliers in 0, 0.2, 0.7, 0.85:
        right = np.zeros(3, int)
        for seed in range(100):
            xy, normal = line_among_outliers(seed, 300, outliers)
            fits = attempt(xy), attempt(xy, residuals="perpendicular")
            normals = [fit and fit.model.normal for fit in fits] + [np.array([-peer_slope(xy), 1])]
            right += [each is not None and degrees_between(each, normal) < 1.5 for each in normals]
        yield f"| {outliers:.0%} outliers | " + " | ".join(map(str, right)) + " |"

    yield ""
    yield "| Found, on five seeds | Eigenscope | scikit-image, told their noise and number |"
    yield "| --- | --- | --- |"
    for name, (find, _) in STRUCTURES.items():
        xy = es.read_table(data / f"real/structures/{name}.csv").values
        ours = ([fit.model.distances for fit in find(xy, seed=seed)] for seed in range(5))
        peer = (list(peer_structures(name, xy, seed)) for seed in range(5))
        counts = (
            ", ".join(str(structures_found(name, xy, m)) for m in each) for each in (ours, peer)
        )
        yield f"| {name} | " + " | ".join(counts) + " |"
