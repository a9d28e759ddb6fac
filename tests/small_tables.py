"""Tables for the command line to read."""

import numpy as np

import eigenscope as es


def write_line(path, slope):
    x = np.arange(40.0)
    path.parent.mkdir(exist_ok=True)
    es.write_table(path, {"x": x, "y": slope * x + 1})
    return path


def write_noise(path):
    np.savetxt(path, np.random.default_rng(1).uniform(0, 100, (300, 2)), delimiter=",")
    return path
