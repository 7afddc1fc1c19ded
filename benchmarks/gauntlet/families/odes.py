"""Models that call a solver for one set of parameters at a time, and have closed forms."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import integrate, special, stats

from benchmarks.gauntlet.exact.answers import Array
from benchmarks.gauntlet.exact.lattice import Axis
from benchmarks.gauntlet.problems import (
    LOG_STEP,
    Problem,
    between,
    height_for,
    how_many,
    log_uniform,
    measure,
)

TOLERANCE = 1e-7  # The solver's: at this signal-to-noise, it moves ln L by under 0.001.


def odes(rng: Generator) -> Problem:
    """Either a chain of reactions, or a damped oscillator."""
    return _reactions(rng) if rng.random() < 0.7 else _oscillator(rng)


def solve_from_zero(slopes: Any, start: list[float], t: Array) -> Array:
    return integrate.odeint(slopes, start, np.r_[0, t], rtol=TOLERANCE, atol=TOLERANCE)[1:]


def intermediate(t: Array, k1: float, k2: float, start: float) -> Array:
    """The amount of B in A -> B -> C."""
    return solve_from_zero(lambda y, _: [-k1 * y[0], k1 * y[0] - k2 * y[1]], [start, 0], t)[:, 1]


def _reactions(rng: Generator) -> Problem:
    """Swapping the rates only rescales the curve, so there are two unequal solutions."""
    count = how_many(rng, 20, 60)
    t = np.geomspace(0.1, 20, count) if rng.random() < 0.5 else np.linspace(0.5, 20, count)

    def shape(k1: Any, k2: Any) -> Array:
        return k1 * t * np.exp(-np.minimum(k1, k2) * t) * special.exprel(-np.abs(k1 - k2) * t)

    k1, k2 = log_uniform(rng, 0.2, 3), log_uniform(rng, 0.05, 1)
    start = height_for(rng, shape(k1, k2), strengths=(4, 80))
    data = measure(rng, t, start * shape(k1, k2))
    rate = stats.loguniform(0.01, rng.choice([10, 30]))
    priors = {"k1": rate, "k2": rate, "start": between(0, start * log_uniform(rng, 2, 30))}
    solve = data.solver(
        lambda k1, k2: [shape(k1, k2)],
        [priors["start"]],
        [Axis(name, rate, LOG_STEP / 3, "log") for name in ("k1", "k2")],
    )
    return data.problem(intermediate, priors, {"k1": k1, "k2": k2, "start": start}, solve)


def displacement(t: Array, omega: float, damping: float, x0: float, v0: float) -> Array:
    def slopes(y: Array, _: float) -> list[float]:
        return [y[1], -2 * damping * y[1] - omega**2 * y[0]]

    return solve_from_zero(slopes, [x0, v0], t)[:, 0]


def _oscillator(rng: Generator) -> Problem:
    """A few swings, sparsely sampled. The prior reaches into the overdamped."""
    span = 10
    t = np.sort(rng.uniform(0, span, how_many(rng, 20, 50)))

    def columns(omega: Any, damping: Any) -> list[Array]:
        root = np.sqrt(damping**2 - omega**2 + 0j)
        slow, fast = np.exp((root - damping) * t), np.exp((-root - damping) * t)
        kicked = ((slow - fast) / (2 * root)).real
        return [(slow + fast).real / 2 + damping * kicked, kicked]

    omega, damping = rng.uniform(1, 4.5), log_uniform(rng, 0.03, 0.5)
    released = columns(omega, damping)[0]
    x0 = height_for(rng, released)
    data = measure(rng, t, x0 * released)
    free = stats.norm(0, 20)
    priors = {"omega": between(0.3, 5), "damping": stats.loguniform(0.01, 2)}
    priors |= {"x0": free, "v0": free}
    solve = data.solver(
        columns,
        [free] * 2,
        [
            Axis("omega", priors["omega"], 0.5 / span),  # Half a radian by the last datum.
            Axis("damping", priors["damping"], LOG_STEP, "log"),
        ],
    )
    truth = {"omega": omega, "damping": damping, "x0": x0, "v0": 0.0}
    return data.problem(displacement, priors, truth, solve)
