"""Correspondences whose homography is known."""

import numpy as np

TRUTH = np.array([[0.8, -0.3, 220], [0.3, 1.0, -70], [3e-4, -2e-5, 1]])


def project(matrix, xy):
    mapped = np.column_stack([xy, np.ones(len(xy))]) @ matrix.T
    return mapped[:, :2] / mapped[:, 2:]


def pairs_among_outliers(count, share, noise=1.0, seed=0):
    """src, dst and the mask of the true pairs, in a square of 1000."""
    random = np.random.default_rng(seed)
    src = random.uniform(0, 1000, (count, 2))
    dst = project(TRUTH, src) + random.normal(0, noise, src.shape)
    good = random.permutation(count) < share * count
    dst[~good] = random.uniform(0, 1000, (np.count_nonzero(~good), 2))
    return src, dst, good
