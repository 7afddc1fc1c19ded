"""Gaussian noise that is not independent: a stated covariance, or one that fades along x."""

import numpy as np
import scipy

from bayeskit.fitting.calling import Named
from bayeskit.fitting.data import Data
from bayeskit.fitting.noise.independent import Gaussian, Predict, independent_sd, log_normal
from bayeskit.inputs import Array


class Covariance(Gaussian):
    """Residuals along the axes of a stated covariance, to each of which a scatter just adds."""

    def __init__(self, data: Data, predict: Predict) -> None:
        super().__init__(data, predict)
        self.cov = np.asarray(data.errors)
        self.whiten = np.linalg.inv(np.linalg.cholesky(self.cov))
        self.variances, self.axes = np.linalg.eigh(self.cov)

    def residuals(self, named: Named) -> tuple[Array, Array]:
        residual = self.data.y - self.predict(named)
        if "scatter" in named:
            return residual @ self.axes, independent_sd(
                np.sqrt(self.variances.clip(0)), residual, named
            )
        # Cholesky's factor suits errors of very unequal sizes.
        scale = 1 / np.diag(self.whiten)[None]
        return residual @ self.whiten.T * scale, scale

    def left_out(self, named: Named) -> Array:
        residual, scale = self.residuals(named)
        back = self.axes.T if "scatter" in named else self.whiten / np.diag(self.whiten)[:, None]
        precision = scale**-2.0 @ back**2
        return log_normal(residual / scale**2 @ back / precision, precision**-0.5)

    def scores(self, named: Named, rng: np.random.Generator) -> Array:
        unit = super().scores(named, rng)
        return unit @ self.axes.T if "scatter" in named else unit  # Each back beside its own datum.


class Correlated(Gaussian):
    """Independent noise, plus noise with the covariance sd² exp(-|Δx| / length).

    Subtracting from each residual the part that its neighbour predicts leaves a tridiagonal
    covariance, which LAPACK factorises in time linear in the data.
    """

    def __init__(self, data: Data, predict: Predict, along: Array) -> None:
        super().__init__(data, predict)
        self.along, self.order = along, np.argsort(along, kind="stable")

    def residuals(self, named: Named) -> tuple[Array, Array]:
        surprise, variance = self._surprises(*super().residuals(named), named, self.order)
        return surprise, np.sqrt(variance)

    def left_out(self, named: Named) -> Array:
        residual, white = super().residuals(named)
        prior = named["correlated_sd"] ** 2
        precision, weighted = -1 / prior, np.zeros_like(residual)
        for order in (self.order, self.order[::-1]):  # What the points on each side predict.
            surprise, variance = self._surprises(residual, white, named, order)
            side = 1 / np.clip(variance - white**2, 1e-9 * prior, prior)
            precision, weighted = precision + side, weighted + side * (residual - surprise)
        return log_normal(residual - weighted / precision, np.sqrt(white**2 + 1 / precision))

    def _surprises(
        self, residual: Array, white: Array, named: Named, order: np.ndarray
    ) -> tuple[Array, Array]:
        """Return what is new in each residual, taken in `order`, and the variance of that."""
        shape, usable = residual.shape, np.isfinite(residual).all(axis=1, keepdims=True)
        r, own = np.where(usable, residual, 0)[:, order], np.broadcast_to(white**2, shape)[:, order]
        gaps = np.r_[np.inf, np.abs(np.diff(self.along[order]))]
        memory = np.broadcast_to(np.exp(-gaps / named["correlated_length"]), shape)
        shared = memory * np.roll(own, 1, axis=1)
        diagonal = named["correlated_sd"] ** 2 * (1 - memory**2) + own + memory * shared
        # The first memory of each set is zero, so all the sets can be solved as one.
        variance, links, _ = scipy.linalg.lapack.dpttrf(
            diagonal.ravel() * (1 + 1e-13), -shared.ravel()[1:]
        )
        band = np.asfortranarray([variance, np.r_[links, 0]])
        changes = (r - memory * np.roll(r, 1, axis=1)).reshape(-1, 1)
        surprise, _ = scipy.linalg.lapack.dtbtrs(band, changes, uplo="L", diag="U")
        surprise, back = np.where(usable, surprise.reshape(shape), np.nan), np.argsort(order)
        return surprise[:, back], variance.reshape(shape)[:, back]
