"""What a family draws, and the parts that families share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from benchmarks.gauntlet.exact.answers import Answer, Array, Prior
from benchmarks.gauntlet.exact.lattice import Axis, integrate
from benchmarks.gauntlet.exact.linear import LinearModel, gauss_legendre

Model = Callable[..., Array]
Solver = Callable[[float], Answer]

NOISE_RANGE = (0.2, 10.0)  # Of the log-uniform prior on fitted noise. The true noise is about 1.
STRENGTHS = (4, 40)  # A signal-to-noise over all the data, from marginal to strong.
LOG_STEP = 0.35  # A first step for the logarithm of a width or a rate, over which a curve is alike.


@dataclass(frozen=True)
class Problem:
    """A likelihood, its priors, and a way to the answer that does not use bayeskit."""

    log_terms: Model  # Takes the parameters by name, and returns ln L for each datum.
    priors: dict[str, Prior]
    truth: dict[str, float]  # The strongest signal in the data, which may hold others too.
    solve: Solver  # Takes a fineness: 1 as a rule, and 2 for a check at twice the resolution.
    fit_options: dict[str, Any] = field(default_factory=dict)  # Empty if only `infer` will do.
    alike: tuple[str, ...] = ()  # Interchangeable: their regions are of the sorted values.


@dataclass(frozen=True)
class Data:
    """Measurements with Gaussian noise, whose size may be a parameter."""

    x: Array
    y: Array
    errors: Array  # Zeros if there are none.
    noise: dict[str, float]  # The true `scatter` or `noise_sd`, or nothing if neither is fitted.

    def linear_model(self, priors: Sequence[Prior], fineness: float) -> LinearModel:
        """Return the likelihood of columns whose coefficients have these priors."""
        extra, log_weights = np.zeros(1), np.zeros(1)
        if self.noise:
            low, high = np.log(NOISE_RANGE)
            # n points fix ln(noise) to 1 / sqrt(2 n) at best: take a node for each such step.
            count = fineness * (high - low) * np.sqrt(2 * self.y.size)
            log_sd, log_weights = gauss_legendre(low, high, count)
            extra = np.exp(2 * log_sd)
        return LinearModel(self.y, self.errors[:, None] ** 2 + extra, log_weights, priors)

    def solver(
        self,
        columns: Callable[..., Sequence[Array]],
        linear: Sequence[Prior],
        axes: Sequence[Axis],
        alike: int = 0,
    ) -> Solver:
        """Solve a model that is a sum of `columns(*axes)`, with coefficients of priors `linear`."""

        def solve(fineness: float) -> Answer:
            likelihood = self.linear_model(linear, fineness)
            return integrate(lambda *values: likelihood(columns(*values)), axes, fineness, alike)

        return solve

    def problem(
        self,
        model: Model,
        priors: dict[str, Prior],
        truth: dict[str, float],
        solve: Solver,
        alike: tuple[str, ...] = (),
    ) -> Problem:
        """Return the problem of fitting `model` to these data."""

        def log_terms(**parameters: Any) -> Array:
            variance = self.errors**2 + sum(parameters.pop(name) ** 2 for name in self.noise)
            residuals = self.y - model(self.x, **parameters)
            return -0.5 * (residuals**2 / variance + np.log(2 * np.pi * variance))

        options: dict[str, Any] = {"model": model, "x": self.x, "y": self.y}
        if "noise_sd" not in self.noise:
            options |= {"errors": self.errors, "scatter": "scatter" in self.noise}
        priors = priors | dict.fromkeys(self.noise, stats.loguniform(*NOISE_RANGE))
        return Problem(log_terms, priors, truth | self.noise, solve, options, alike)


def measure(rng: Generator, x: Array, signal: Array, *, fit_noise: bool = True) -> Data:
    """Add noise of about 1. Half the time its size is to be fitted, unless that is ruled out."""
    errors = rng.uniform(0.7, 1.3, signal.size)
    noise = {}
    kind = rng.choice(["known", "known", "scatter", "noise_sd"]) if fit_noise else "known"
    if kind == "scatter":
        errors, noise = 0.7 * errors, {"scatter": rng.uniform(0.3, 1)}
    elif kind == "noise_sd":
        errors, noise = 0 * errors, {"noise_sd": rng.uniform(0.8, 1.2)}
    return Data(x, rng.normal(signal, np.hypot(errors, sum(noise.values()))), errors, noise)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def how_many(rng: Generator, low: int, high: int) -> int:
    return round(log_uniform(rng, low, high))


def between(low: float, high: float) -> Prior:
    return stats.uniform(low, high - low)


def height_for(rng: Generator, shape: Array, strengths: tuple[float, float] = STRENGTHS) -> float:
    """Return the height that gives a shape a total signal-to-noise drawn from a range."""
    return log_uniform(rng, *strengths) / max(float(np.linalg.norm(shape)), 1)
