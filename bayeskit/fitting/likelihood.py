"""A log-likelihood with its slope and curvature: of a model and its noise, or a user's own."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from bayeskit.fitting.calling import Caller, Named
from bayeskit.fitting.noise import Noise
from bayeskit.fitting.priors import Priors
from bayeskit.inputs import Array

CHUNK = 2**15  # Values worked on at once: few enough to stay in the CPU's cache.


class Likelihood:
    """A user's function that returns the log-likelihood, or its terms."""

    noise: Noise | None = None
    first_guess: Mapping[str, float] = {}  # Of the noise's parameters, for the search.

    def __init__(self, caller: Caller, priors: Priors, bar: Any = None) -> None:
        self.caller, self.priors, self.bar = caller, priors, bar

    def __call__(self, theta: Array) -> Array:
        """Return the log-likelihood of each row, with -inf where it is undefined."""
        values = self.in_chunks(lambda rows: self._total(self.priors.named(rows)), theta)
        return np.where(values < np.inf, values, -np.inf)

    def local(self, z: Array, steps: Array) -> tuple[Array, Array, Array]:
        """Return the value, gradient and curvature at each z, by differences over `steps`."""
        count, size = z.shape
        first, second = np.triu_indices(size, 1)
        unit = np.eye(size)
        moves = np.vstack([np.zeros(size), unit, -unit, unit[first] + unit[second]])
        points = (z[:, None] + moves * steps[:, None]).reshape(-1, size)
        values = self(self.priors.from_z(points)).reshape(count, -1)
        centre, up, down, both = np.split(values, [1, 1 + size, 1 + 2 * size], axis=1)
        curvature = (2 * centre - up - down)[..., None] * unit
        curvature[:, first, second] = up[:, first] + up[:, second] - both - centre
        curvature[:, second, first] = curvature[:, first, second]
        return (
            centre[:, 0],
            (up - down) / (2 * steps),
            curvature / (steps[..., None] * steps[:, None]),
        )

    def in_chunks(self, function: Callable[[Array], Array], rows: Array, each: int = 1) -> Array:
        """Apply `function` to a few rows at a time, each of which costs `each` calls."""
        size = max(1, CHUNK // (each * self.caller.width))
        if not self.caller.at_once:  # Then often enough to show progress, but to fill a pool.
            size = min(16 * size, max(1, 256 // each))
        results = []
        with np.errstate(all="ignore"):
            for start in range(0, len(rows), size):
                results.append(function(rows[start : start + size]))
                if self.bar is not None:
                    self.bar.update(each * len(results[-1]))
        return np.concatenate(results) if results else np.zeros(0)

    def _total(self, named: Named) -> Array:
        return self.caller(named).sum(axis=1)


class ModelLikelihood(Likelihood):
    """A model's predictions and a noise model, whose curvature needs only first differences."""

    noise: Noise

    def __init__(self, noise: Noise, priors: Priors, bar: Any = None) -> None:
        super().__init__(noise.model, priors, bar)
        self.noise = noise
        self.first_guess = {
            name: default.first_guess
            for name, default in noise.defaults(noise.data, noise.options).items()
            if name in priors.names
        }

    def local(self, z: Array, steps: Array) -> tuple[Array, Array, Array]:
        size = z.shape[1]
        points = (z[:, None] + np.eye(size + 1, size, -1) * steps[:, None]).reshape(-1, size)
        theta = self.priors.from_z(points).reshape(len(z), size + 1, size)
        results = self.in_chunks(self._differences, theta, size + 1)
        value, change, products = np.split(results, [1, 1 + size], axis=1)
        curvature = products.reshape(-1, size, size) / (steps[..., None] * steps[:, None])
        # A forward difference is the slope half a step on, which the curvature puts right.
        return value[:, 0], change / steps + np.einsum("sii->si", curvature) * steps / 2, curvature

    def _differences(self, theta: Array) -> Array:
        """Return the value, its changes, and the Fisher information in those changes."""
        count, each, size = theta.shape
        named = self.priors.named(theta.reshape(-1, size))
        residual, scale = self.noise.residuals(named)
        values = self.noise.total(residual, scale, named).reshape(count, each)
        residual = residual.reshape(count, each, -1)
        scale = np.broadcast_to(scale, (count * each, scale.shape[1])).reshape(count, each, -1)
        weight, log_weight = self.noise.information(
            residual[:, 0] / scale[:, 0], self.priors.named(theta[:, 0])
        )
        moved = (residual[:, 1:] - residual[:, :1]) * (np.sqrt(weight) / scale[:, 0])[:, None]
        information = moved @ moved.mT
        if np.any(log_weight) and (scale[:, 1:] != scale[:, :1]).any():
            grown = np.log(scale[:, 1:] / scale[:, :1])
            information += (
                grown
                @ grown.mT
                * np.reshape(log_weight, (-1, 1, 1))
                * residual.shape[2]
                / scale.shape[2]
            )
        return np.hstack(
            [values[:, :1], values[:, 1:] - values[:, :1], information.reshape(count, -1)]
        )

    def _total(self, named: Named) -> Array:
        return self.noise.log_likelihood(named)
