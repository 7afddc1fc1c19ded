"""Noise models: how likely the data are, given the model's predictions.

Each turns predictions, shaped (set, datum), into independent residuals and their scales. The
likelihood, the search and the checks are all built from those two.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from bayeskit.fitting.calling import Named
from bayeskit.fitting.data import Data
from bayeskit.inputs import Array

LOG_2PI = np.log(2 * np.pi)
Predict = Callable[..., Array]


def independent_sd(errors: Any, prediction: Array, named: Named) -> Array:
    """Add in quadrature whichever kinds of independent noise there are."""
    variance = 0.0 if errors is None else errors**2
    variance = variance + named.get("noise_sd", 0.0) ** 2 + named.get("scatter", 0.0) ** 2
    if "noise_fraction" in named:
        variance = variance + (named["noise_fraction"] * prediction) ** 2
    return np.sqrt(np.atleast_2d(variance))


def log_normal(residual: Array, scale: Array) -> Array:
    """Return the logarithm of a Gaussian density."""
    return -0.5 * (residual / scale) ** 2 - (np.log(scale) + LOG_2PI / 2)


class Gaussian:
    """Independent Gaussian noise, of a stated size, a fitted one, or both."""

    def __init__(self, data: Data, predict: Predict) -> None:
        self.data, self.predict = data, predict
        # Equal errors stay one number, which spares a logarithm for each datum.
        self.errors = data.sd if data.sd is None or np.ptp(data.sd) else data.sd[:1]

    def residuals(self, named: Named) -> tuple[Array, Array]:
        """Return the residuals and their scales."""
        prediction = self.predict(named)
        return self.data.y - prediction, independent_sd(self.errors, prediction, named)

    def total(self, residual: Array, scale: Array, named: Named) -> Array:
        """Return the log-likelihood of each set."""
        unit, size = residual * (1 / scale), residual.shape[1]
        return -0.5 * np.einsum("sd,sd->s", unit, unit) - size * (
            np.log(scale).mean(axis=1) + LOG_2PI / 2
        )

    def log_likelihood(self, named: Named) -> Array:
        return self.total(*self.residuals(named), named)

    def left_out(self, named: Named) -> Array:
        """Return the log-density of each datum, given the parameters and all the others."""
        return log_normal(*self.residuals(named))

    def information(self, unit: Array, named: Named) -> tuple[Any, Any]:
        """Return the curvature of the log-likelihood in residual / scale, and in ln scale."""
        # With this factor, one Newton step takes a wrong scale to the residuals' own.
        ratio = np.mean(unit**2, axis=1, keepdims=True).clip(1e-8) * (1 + 1e-9)
        return 1.0, 2 * (ratio - 1) / np.log(ratio)

    def scores(self, named: Named, rng: np.random.Generator) -> Array:
        """Return residuals that are independent unit Gaussians if the model is right."""
        return np.divide(*self.residuals(named))


class StudentT(Gaussian):
    """Independent noise with heavy tails."""

    def total(self, residual: Array, scale: Array, named: Named) -> Array:
        return self._terms(residual, scale, named["noise_dof"]).sum(axis=1)

    def left_out(self, named: Named) -> Array:
        return self._terms(*self.residuals(named), named["noise_dof"])

    def information(self, unit: Array, named: Named) -> tuple[Any, Any]:
        dof = named["noise_dof"]
        weight = (dof + 1) / (dof + unit**2)
        return weight * (dof + 1) / (dof + 3), 2 * dof / (dof + 3)

    def scores(self, named: Named, rng: np.random.Generator) -> Array:
        unit = super().scores(named, rng)
        return -np.sign(unit) * scipy.special.ndtri(
            scipy.special.stdtr(named["noise_dof"], -abs(unit))
        )

    def _terms(self, residual: Array, scale: Array, dof: Any) -> Array:
        width = scale * np.sqrt(dof)
        constant = scipy.special.betaln(dof / 2, 0.5) + np.log(width)
        return -(dof + 1) / 2 * np.log(1 + (residual * (1 / width)) ** 2) - constant


class Counts(Gaussian):
    """Poisson counts; with `scatter`, each rate varies by that fraction (a negative binomial)."""

    def __init__(self, data: Data, predict: Predict) -> None:
        super().__init__(data, predict)
        self.log_factorials = scipy.special.gammaln(data.y + 1)

    def residuals(self, named: Named) -> tuple[Array, Array]:
        self.mean = self._mean(named)
        return self.data.y - self.mean, np.sqrt(
            self.mean + (named.get("scatter", 0) * self.mean) ** 2
        )

    def total(self, residual: Array, scale: Array, named: Named) -> Array:
        return self._terms(self.mean, named).sum(axis=1)

    def log_likelihood(self, named: Named) -> Array:
        return self.left_out(named).sum(axis=1)

    def left_out(self, named: Named) -> Array:
        return self._terms(self._mean(named), named)

    def information(self, unit: Array, named: Named) -> tuple[Any, Any]:
        return 1.0, 2.0 * ("scatter" in named)

    def scores(self, named: Named, rng: np.random.Generator) -> Array:
        """A count stands for a range of probabilities, so one is drawn from within it."""
        mean, y = self._mean(named), self.data.y
        if "scatter" in named:
            shape = self._shape(named)
            below = scipy.special.betainc(shape, y + 1, shape / (shape + mean))
        else:
            below = scipy.special.pdtr(y, mean)
        below -= rng.random(mean.shape) * np.exp(self._terms(mean, named))
        return scipy.special.ndtri(below.clip(1e-15, 1 - 1e-15))

    def _mean(self, named: Named) -> Array:
        # The tiny rate makes no counts certain where none are expected.
        return self.predict(named) + 1e-300

    def _shape(self, named: Named) -> Any:
        return 1 / (named["scatter"] ** 2 + 1e-9)

    def _terms(self, mean: Array, named: Named) -> Array:
        y = self.data.y
        if "scatter" not in named:
            return y * np.log(mean) - mean - self.log_factorials
        shape = self._shape(named)
        ways = -scipy.special.betaln(shape, y + 1) - np.log(shape + y)
        return ways + y * (np.log(mean) - np.log(mean + shape)) - shape * np.log1p(mean / shape)
