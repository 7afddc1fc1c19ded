"""A mixture of Student-t distributions, which is drawn from in place of the posterior."""

from dataclasses import dataclass

import numpy as np
import scipy

from bayeskit.fitting.engine.descent import Peaks
from bayeskit.inputs import Array


@dataclass(frozen=True)
class Mixture:
    """Component k is ``centres[k] + roots[k] @ u``, for a unit Student-t vector u."""

    shares: Array
    centres: Array
    roots: Array

    @classmethod
    def around(cls, peaks: Peaks, shares: Array) -> "Mixture":
        return cls(shares, peaks.z, peaks.axes / np.sqrt(peaks.curvatures)[:, None])

    @property
    def dof(self) -> int:
        return 5 + self.centres.shape[1]

    def joined(self, other: "Mixture", share: float) -> "Mixture":
        """Return this mixture and `other`, which gets `share` of the draws."""
        shares = np.r_[
            (1 - share) * self.shares / self.shares.sum(), share * other.shares / other.shares.sum()
        ]
        return Mixture(
            shares, np.vstack([self.centres, other.centres]), np.vstack([self.roots, other.roots])
        )

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        unit = rng.standard_normal((count, self.centres.shape[1]))
        unit *= np.sqrt(self.dof / rng.chisquare(self.dof, (count, 1)))
        ends = np.cumsum(rng.multinomial(count, self.shares))
        pieces = zip(np.split(unit, ends[:-1]), self.centres, self.roots, strict=True)
        return np.vstack([centre + u @ root.T for u, centre, root in pieces])

    def log_parts(self, z: Array) -> tuple[Array, Array]:
        """Return each component's log-density times its share, and squared distance, at each z."""
        size, rows = z.shape[1], np.ascontiguousarray(z.T)
        distances = np.empty((len(self.shares), len(z)))
        for distance, centre, inverse in zip(
            distances, self.centres, np.linalg.inv(self.roots), strict=True
        ):
            unit = inverse @ (rows - centre[:, None])
            np.einsum("in,in->n", unit, unit, out=distance)
        constant = scipy.special.gammaln((self.dof + size) / 2) - scipy.special.gammaln(
            self.dof / 2
        )
        constant += (
            np.log(self.shares)
            - np.linalg.slogdet(self.roots)[1]
            - size / 2 * np.log(self.dof * np.pi)
        )
        return constant[:, None] - (self.dof + size) / 2 * np.log(
            1 + distances / self.dof
        ), distances

    def log_density(self, z: Array) -> Array:
        results = []
        for some in np.array_split(z, 1 + len(z) * len(self.shares) // 2**19):
            parts = self.log_parts(some)[0]
            top = parts.max(axis=0)
            results.append(top + np.log(np.exp(parts - top).sum(axis=0)))
        return np.concatenate(results)

    def refitted(self, z: Array, weights: Array) -> "Mixture":
        """Take one step of expectation–maximisation towards these weighted draws."""
        size = z.shape[1]
        parts, distances = self.log_parts(z)
        claims = scipy.special.softmax(parts, axis=0) * (weights / weights.sum())
        shares, centres, roots = claims.sum(axis=1), self.centres.copy(), self.roots.copy()
        evidence = shares**2 / (np.sum(claims**2, axis=1) + 1e-300)  # Effective draws in each.
        for k in np.flatnonzero(evidence > 1.5):
            own = claims[k] > 1e-4 * claims[k].max()
            unit = (z[own] - centres[k]) @ np.linalg.inv(roots[k]).T
            pull = claims[k, own] / shares[k] * (self.dof + size) / (self.dof + distances[k, own])
            # A component that few draws speak for changes little.
            trust = evidence[k] / (evidence[k] + size + 2)
            mean = trust * pull @ unit / pull.sum()
            cov = trust * 1.1 * (pull * (unit - mean).T) @ (unit - mean) + (1 - trust) * np.eye(
                size
            )
            centres[k], roots[k] = centres[k] + roots[k] @ mean, roots[k] @ np.linalg.cholesky(cov)
        shares = 0.85 * shares + 0.15 * self.shares
        kept = shares > 1e-7
        return Mixture(shares[kept] / shares[kept].sum(), centres[kept], roots[kept])
