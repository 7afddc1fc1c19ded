"""Spectral lines of unknown width. Wavelengths are in pixels."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from benchmarks.gauntlet.exact.answers import Array
from benchmarks.gauntlet.exact.lattice import Axis
from benchmarks.gauntlet.exact.linear import falling_exp
from benchmarks.gauntlet.problems import (
    LOG_STEP,
    Problem,
    between,
    height_for,
    how_many,
    log_uniform,
    measure,
)


def gaussian(x: Array, centre: Any, width: Any) -> Array:
    return falling_exp(-0.5 * ((x - centre) / width) ** 2)


def lorentzian(x: Array, centre: Any, width: Any) -> Array:
    return 1 / (1 + ((x - centre) / width) ** 2)


def line(rng: Generator) -> Problem:
    """One narrow line on a sloping continuum, sometimes with rivals of other widths."""
    x = np.arange(float(how_many(rng, 80, 400)))
    across = x / x[-1] - 0.5
    profile = gaussian if rng.random() < 0.6 else lorentzian
    widths = 0.5, x.size / rng.choice([4, 20])

    def spectrum(x: Array, centre: Any, width: Any, height: Any, level: Any, slope: Any) -> Array:
        return level + slope * across + height * profile(x, centre, width)

    truth = {"centre": rng.uniform(0, x[-1]), "width": log_uniform(rng, 0.6, 3.5)}
    shape = profile(x, **truth)
    truth |= {"height": height_for(rng, shape), "level": rng.normal(10, 3), "slope": rng.normal()}
    signal, strength = spectrum(x, **truth), truth["height"] * np.linalg.norm(shape)
    for _ in range(rng.choice([0, 0, 1, 3])):
        rival = profile(x, rng.uniform(0, x[-1]), log_uniform(rng, 0.6, widths[1]))
        signal += rng.uniform(0.85, 1) * strength * rival / np.linalg.norm(rival)
    data = measure(rng, x, signal)

    priors = {
        "centre": between(0, x[-1]),
        "width": stats.loguniform(*widths),
        "height": between(0, rng.choice([50, 200])),
        "level": stats.norm(10, 10),
        "slope": stats.norm(0, 5),
    }
    solve = data.solver(
        lambda centre, width: [np.ones_like(x), across, profile(x, centre, width)],
        [priors["level"], priors["slope"], priors["height"]],
        [
            Axis("centre", priors["centre"], 0.8 * widths[0]),
            Axis("width", priors["width"], LOG_STEP, "log"),
        ],
    )
    return data.problem(spectrum, priors, truth, solve)


def two_lines(x: Array, c1: Any, h1: Any, c2: Any, h2: Any, width: Any, level: Any) -> Array:
    return level + h1 * gaussian(x, c1, width) + h2 * gaussian(x, c2, width)


def doublet(rng: Generator) -> Problem:
    """Two lines of one width and either sign, blended or apart, in data that hold one to three."""
    x = np.arange(float(how_many(rng, 35, 70)))
    widths = 1.0, 5.0
    width, level = log_uniform(rng, 1.1, 3), rng.normal(0, 3)
    centres = rng.uniform(0.15, 0.85, 3) * x[-1]
    if rng.random() < 0.4:
        centres[1] = centres[0] + np.sign(x.mean() - centres[0]) * rng.uniform(1, 4) * width
    shapes = gaussian(x, centres[:, None], width)
    heights = np.array([height_for(rng, shape, strengths=(4, 20)) for shape in shapes])
    present = rng.choice([1, 2, 2, 2, 3])
    data = measure(rng, x, level + heights[:present] @ shapes[:present])

    place, free = between(0, x[-1]), stats.norm(0, 10)
    priors = {"c1": place, "h1": free, "c2": place, "h2": free}
    priors |= {"width": stats.loguniform(*widths), "level": free}
    solve = data.solver(
        lambda c1, c2, width: [np.ones_like(x), gaussian(x, c1, width), gaussian(x, c2, width)],
        [free] * 3,
        [
            Axis("c1", place, 0.8 * widths[0]),
            Axis("c2", place, 0.8 * widths[0]),
            Axis("width", priors["width"], LOG_STEP, "log"),
        ],
        alike=2,
    )
    values = [centres[0], heights[0], centres[1], heights[1], width, level]
    truth = dict(zip(priors, values, strict=True))
    return data.problem(two_lines, priors, truth, solve, alike=("c1", "c2"))
