"""Integrate out the coefficients of a linear model, and the size of its Gaussian noise."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from benchmarks.gauntlet.exact.answers import Array, Prior

# Of a uniform prior's width over the error, squared. Data that say less than this say nothing,
# and the floor avoids 0 / 0.
LEAST_INFORMATION = 1e-8


class Coefficients:
    """Coefficients with normal priors. The last may have a uniform one instead."""

    def __init__(self, priors: Sequence[Prior]) -> None:
        self.bounds = priors[-1].support() if priors[-1].dist.name == "uniform" else None
        normals = priors[:-1] if self.bounds else priors
        assert all(prior.dist.name == "norm" for prior in normals)
        self.normals = [(prior.mean(), prior.var()) for prior in normals]

    def log_mean(self, products: list[list[Array]]) -> Array:
        """Return the logarithm of the prior's mean of exp(-chi² / 2).

        `products[i][j]`, for j <= i, is the weighted sum of column i times column j. The data
        are the last column. The entries may be arrays that broadcast together.
        """
        rows = [list(row) for row in products]
        cost = np.zeros(1)
        for i, (mean, variance) in enumerate(self.normals):  # Complete each square in turn.
            pivot = rows[i][i] + 1 / variance
            rows[-1][i] = rows[-1][i] + mean / variance
            cost = cost + np.log(pivot * variance) + mean**2 / variance
            for j in range(i + 1, len(rows)):
                ratio = rows[j][i] / pivot
                for k in range(i + 1, j + 1):
                    rows[j][k] = rows[j][k] - ratio * rows[k][i]
        log_mean = -(cost + rows[-1][-1]) / 2
        if self.bounds:
            return log_mean + _log_uniform_mean(rows[-2][-1], rows[-1][-2], *self.bounds)
        return log_mean


def _log_uniform_mean(a: Array, b: Array, low: float, high: float) -> Array:
    """Return the logarithm of the mean of exp(b x - a x² / 2) between low and high."""
    root = np.sqrt(np.maximum(a, LEAST_INFORMATION / (high - low) ** 2))
    best, half = b / root, root * (high - low) / 2
    middle = -np.abs(root * (low + high) / 2 - best)  # In the lower tail, which keeps its digits.
    upper, lower = special.log_ndtr(middle + half), special.log_ndtr(middle - half)
    return best**2 / 2 + upper + np.log(-np.expm1(lower - upper) * np.sqrt(np.pi / 2) / half)


class LinearModel:
    """The likelihood of a set of columns, with their coefficients and the noise integrated out.

    `variances` is shaped (datum, noise level), and `log_weights` has each level's prior mass.
    """

    def __init__(
        self, y: Array, variances: Array, log_weights: Array, priors: Sequence[Prior]
    ) -> None:
        self.y, self.weights, self.coefficients = y, 1 / variances, Coefficients(priors)
        self.log_weights = log_weights - np.log(2 * np.pi * variances).sum(axis=0) / 2

    def __call__(self, columns: Sequence[Array]) -> Array:
        """Take columns shaped (cell, datum) or (datum,), and return ln L shaped (cell,)."""
        columns = [*columns, self.y]
        return self.from_products(
            [[(a * b) @ self.weights for b in columns[: i + 1]] for i, a in enumerate(columns)]
        )

    def from_products(self, products: list[list[Array]]) -> Array:
        """As for `Coefficients.log_mean`, with a last axis for the noise level."""
        return log_sum(self.coefficients.log_mean(products) + self.log_weights)


def log_sum(terms: Array) -> Array:
    """Return `logsumexp` along the last axis, at a fraction of SciPy's cost."""
    top = terms.max(axis=-1)
    return top + np.log(falling_exp(terms - top[..., None]).sum(axis=-1))


def falling_exp(power: Array) -> Array:
    """Return exp(power), held above 1e-100 because arithmetic that underflows is slow."""
    return np.exp(np.maximum(power, -230))


def gauss_legendre(low: float, high: float, count: float) -> tuple[Array, Array]:
    """Return nodes, and the logarithms of weights that give the mean between low and high."""
    nodes, weights = special.roots_legendre(int(np.ceil(count)))
    return low + (high - low) * (nodes + 1) / 2, np.log(weights / 2)
