"""How far PC1's variance is from the whole table's when a fifth of the cells are missing."""

import warnings

import numpy as np
from sklearn import datasets
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, SimpleImputer

import eigenscope as es
from eigenscope_resources import SAMPLES

MASKS = 10


def planted(rows, columns):
    """Three factors, and noise of deviation 1."""
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(rows, 3)) * (2, 1, 0.5)
    return scores @ rng.normal(size=(3, columns)) + rng.normal(size=(rows, columns))


def first_variance(rows):
    """Of the standardised columns."""
    return np.linalg.norm((rows - rows.mean(axis=0)) / rows.std(axis=0), 2) ** 2 / len(rows)


def tables():
    yield "Wine", es.read_table(SAMPLES / "tables/wine.csv").values[:, :13]
    yield "Iris", datasets.load_iris().data
    yield "Diabetes", datasets.load_diabetes().data
    yield "Generated", planted(1000, 8)
    yield "Generated", planted(40, 300)


def iterative_imputer(rows):
    if rows.shape[1] > len(rows):
        return np.nan
    return first_variance(IterativeImputer().fit_transform(rows))


METHODS = {
    "Eigenscope": lambda rows: es.fit_pca(rows, 1, standardize=True).variances[0],
    "Column means": lambda rows: first_variance(SimpleImputer().fit_transform(rows)),
    "scikit-learn's IterativeImputer": iterative_imputer,
}


def report(data):
    yield (
        f"The error of PC1's variance, standardised, with each cell missing by a chance of one in "
        f"five: the mean over {MASKS} masks, and in brackets the mean of its size. "
        "The imputer fits a regression for each column, and is not run on the wide table."
    )
    yield ""
    yield f"| Table | {' | '.join(METHODS)} |"
    yield "| --- " * (1 + len(METHODS)) + "|"
    for name, whole in tables():
        masks = np.random.default_rng(1).random((MASKS, *whole.shape)) < 0.2
        cells = [f"{name}, {len(whole):,} × {whole.shape[1]}"]
        for method in METHODS.values():
            with warnings.catch_warnings(action="ignore"):  # the imputer stops before it settles
                found = np.array([method(np.where(mask, np.nan, whole)) for mask in masks])
            errors = found / first_variance(whole) - 1
            text = f"{errors.mean():+z.1%} ({np.abs(errors).mean():.1%})".replace("-", "−")
            cells.append(text if np.isfinite(errors).all() else "not run")
        yield f"| {' | '.join(cells)} |"
