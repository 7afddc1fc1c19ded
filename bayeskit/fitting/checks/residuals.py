"""Does the model describe the data?

At a draw from the posterior of a right model, the standardised residuals are independent unit
Gaussians. So each test has a known distribution, and its median p-value over the draws is used.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import scipy

from bayeskit.fitting.likelihood import Likelihood
from bayeskit.inputs import Array

THRESHOLD = 0.01  # For each of four tests, so that together they raise under 5% of false alarms.
SUSPICIOUS = THRESHOLD / 10  # A misfit so clear that a longer search for a better peak may pay.
FEWEST_POINTS = 4  # With fewer, only the residuals' size can be tested.
DRAWS = 48  # Enough for a steady median of the p-values.
SLOW_WAVES = 8  # Cosines, of up to about four cycles across the data.
MEDIAN_SIZE = 0.6745  # Of a unit Gaussian's absolute value.


class Residuals(NamedTuple):
    """The p-value of each test, and what a verdict needs to explain a failure."""

    p_values: dict[str, float]
    rms: float  # Of the standardised residuals, at the best draw.
    typical: float  # The same, but blind to a few outliers.
    worst: int  # The datum that lies farthest out.
    pattern_along: str
    growth: float  # The correlation of the noise's size with the prediction's.
    dof: int  # The data, less the model's free parameters.

    @property
    def failed(self) -> list[str]:
        return [name for name, p in self.p_values.items() if p < THRESHOLD]


class Examiner:
    """Tests the residuals at draws shaped (draw, parameter), and remembers the last answer."""

    def __init__(self, likelihood: Likelihood, rng: np.random.Generator) -> None:
        self.likelihood, self.rng = likelihood, rng
        self.last: tuple[Array, Residuals] | None = None

    def fits_badly(self, draws: Array) -> bool:
        """Say whether the misfit is so clear that the search may have missed the best peak."""
        found = self.residuals(draws)
        return found is not None and min(found.p_values.values()) < SUSPICIOUS

    def residuals(self, draws: Array) -> Residuals | None:
        """Return the tests' results, or None for a likelihood that has no residuals."""
        likelihood, noise, priors = self.likelihood, self.likelihood.noise, self.likelihood.priors
        if noise is None:
            return None
        if self.last is None or self.last[0] is not draws:
            scores = likelihood.in_chunks(
                lambda rows: noise.scores(priors.named(rows), self.rng), draws[:DRAWS]
            )
            prediction = noise.model(priors.named(draws[:1]))[0]
            free = len(set(priors.names) - set(noise.names))
            self.last = draws, examine(scores, prediction, noise.data.columns, free)
        return self.last[1]


def examine(scores: Array, prediction: Array, columns: Mapping[str, Array], free: int) -> Residuals:
    """Test scores shaped (draw, datum), of a model with `free` parameters."""
    scores = scores.clip(-1e6, 1e6)
    size, squares = scores.shape[1], np.sum(scores**2, axis=1) + 1e-300
    unit = scores / np.sqrt(squares)[:, None]  # Which leaves the other tests blind to the size.
    # The draws' own spread adds about `free` to the sum, and fitting has taken as much away.
    least = max(squares.mean() - free, squares.min() - free / 2, 0) if size > free else 0.0
    dof = max(size - free, 1)
    p_values = {"scatter": float(scipy.special.chdtrc(dof, least))}
    patterns, growth = {"": 1.0}, 0.0
    if size >= FEWEST_POINTS:
        largest = np.max(unit**2, axis=1).clip(0, 1)
        p_values["outlier"] = _median(size * scipy.special.betaincc(0.5, (size - 1) / 2, largest))
        orders = {
            name: np.argsort(x, kind="stable") for name, x in columns.items() if np.ptp(x) > 0
        }
        orders = orders or {"": np.arange(size)}
        patterns = {name: _pattern(unit[:, order]) for name, order in orders.items()}
        p_values["pattern"] = min(patterns.values()) * len(patterns)
        if np.ptp(prediction) > 0:
            ranks = np.abs(prediction).argsort(kind="stable").argsort() - (size - 1) / 2
            sizes = np.abs(unit) - np.abs(unit).mean(axis=1, keepdims=True)
            growth = _median(
                sizes @ ranks / (np.linalg.norm(sizes, axis=1) * np.linalg.norm(ranks) + 1e-300)
            )
            p_values["uneven"] = float(2 * scipy.special.ndtr(-abs(growth) * np.sqrt(size - 1)))
    centre = np.abs(scores.mean(axis=0))
    typical = float(np.median(np.abs(scores)) / MEDIAN_SIZE)
    along = min(patterns, key=patterns.__getitem__)
    rms = float(np.sqrt(least / dof))
    return Residuals(p_values, rms, typical, int(centre.argmax()), along, growth, size - free)


def _pattern(unit: Array) -> float:
    """Look for neighbours that agree, and for a slow wave."""
    size = unit.shape[1]
    agreement = np.sum(unit[:, 1:] * unit[:, :-1], axis=1) / np.sqrt(
        (size - 1) / (size * (size + 2))
    )
    count = min(size // 2, SLOW_WAVES)
    waves = np.cos(np.pi * np.outer(np.arange(size) + 0.5, np.arange(count)) / size)
    share = np.sum((unit @ (waves / np.linalg.norm(waves, axis=0))) ** 2, axis=1).clip(0, 1)
    slow = scipy.special.betaincc(count / 2, (size - count) / 2, share)
    # The two often agree, and a median of p-values is cautious, so neither is penalised.
    return min(_median(scipy.special.ndtr(-agreement)), _median(slow))


def _median(values: Array) -> float:
    return float(np.median(values))
