"""The files in this folder are what `write` saved under release 0.1.0. Never write them again."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import bayeskit as bk

FOLDER = Path(__file__).parent
X = np.arange(1.0, 13)
Y = 2 * X + np.array([3, -5, 1, 8, -6, -2, 4, 0, -7, 6, 2, -3]) / 10
FRAME = pd.DataFrame({"t": X, "run": ["a", "b"] * 6})
SLOPE = {"slope": stats.uniform(0, 10)}


def line(x, slope):
    return slope * x


def line_of_frame(x, slope):
    return slope * x["t"]


def terms(slope):
    return stats.norm.logpdf(Y, slope * X, 0.5)


MODELS = {"frame": line_of_frame, "infer": terms}
OPTIONS = {
    "errors": {},
    "covariance": {"errors": 0.2 * np.eye(12) + 0.05},
    "x_errors": {"x_errors": 0.1, "priors": SLOPE | {"x_mean": 6.5, "x_sd": 3.5}},
    "correlated": {
        "noise": "correlated",
        "priors": SLOPE | {"correlated_sd": 0.3, "correlated_length": 2},
    },
    "frame": {"model": line_of_frame, "x": FRAME},
}
KINDS = [*OPTIONS, "infer"]


def fitted(kind):
    if kind == "infer":
        return bk.infer(terms, priors=SLOPE)
    return bk.fit(**{"model": line, "x": X, "y": Y, "priors": SLOPE, "errors": 0.5} | OPTIONS[kind])


def write():
    for kind in KINDS:
        fitted(kind).save(FOLDER / kind)
    fitted("errors").draws.save(FOLDER / "draws_of_a_fit")
    chains = np.random.default_rng(0).standard_normal((4, 200))
    diverging = np.arange(800).reshape(4, 200) < 3
    bk.Draws({"g": chains}, diverging, sampler="nuts", sampled=["g"]).save(FOLDER / "draws")
