"""Draw the parameters in which a model is linear from their posterior, given all the others.

That follows an amplitude wherever it goes. Where two lines coincide, or a long period mimics the
offset, amplitudes grow large and cancel. Such places hold real probability, but have no peak.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayeskit.fitting.engine.climbing import JITTER, Peaks
from bayeskit.fitting.engine.coefficients import Coefficients
from bayeskit.fitting.engine.mixture import draw_student, log_student
from bayeskit.fitting.engine.target import Target
from bayeskit.inputs import Array

RANGE = np.array([-6.0, 6.0])  # In z: the prior's bounds, in effect.
LEAST_STEP = 1e-7  # Of a coefficient's value: far above round-off.
PINNED = 1e6  # Times its own curvature: what holds a coefficient at a bound that it would cross.


@dataclass(frozen=True)
class Linear:
    """The coefficients, and the values and steps about which the likelihood is expanded."""

    coefficients: Coefficients
    centre: Array
    steps: Array
    marks: Array  # Each prior's central 68% and then its bounds, in steps from the centre.

    @classmethod
    def find(cls, target: Target, best: Peaks, rng: np.random.Generator) -> Self | None:
        """Return as many coefficients as are linear together, unless that is none or all."""
        found = Coefficients.find(target, best.z[0], rng)
        if not 0 < len(found.places) < target.size:
            return None
        widths = 1 / np.sqrt(np.diag(best.precision[0]))
        steps = np.abs(target.theta(best.z + widths) - target.theta(best.z - widths))[0]
        marks = np.array([target.priors[k].from_z(np.r_[-1, 1, RANGE]) for k in range(target.size)])
        for amplitude, phase in found.phases.items():
            steps[phase], size = steps[amplitude], marks[amplitude, :2].mean()
            marks[[amplitude, phase]] = -size, size, -np.inf, np.inf
        marks, (centre,) = marks[found.places].T, found.at(best.z)
        low, high = marks[2:]
        steps = steps[found.places].clip(LEAST_STEP * np.abs(centre), (high - low) / 4)
        centre = centre.clip(low + steps, high - steps)
        return cls(found, centre, steps, (marks - centre) / steps)

    @property
    def others(self) -> list[int]:
        size, places = self.coefficients.target.size, self.coefficients.places
        return [place for place in range(size) if place not in places]

    @property
    def cost(self) -> int:
        """The calls that a draw takes, where it would have taken one."""
        return len(self._stencil) + 1

    def complete(self, z: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Draw the coefficients for these values of the others. Also return `log_density`."""
        z, logs = z.copy(), np.full(len(z), -np.inf)
        z[:, self.coefficients.places] = 0
        rows, means, roots = self._conditional(z)
        unit = draw_student(len(rows), len(self.centre), rng)
        offsets = means + np.linalg.solve(roots.mT, unit[..., None])[..., 0]
        drawn = np.full_like(z, np.nan)
        drawn[rows] = self.coefficients.z(z[rows], self.centre + self.steps * offsets)
        logs[rows] = self._log_density(drawn[rows], unit, roots)
        return drawn, logs

    def log_density(self, z: Array) -> Array:
        """Return the log-density of the coefficients' z, given the others."""
        rows, means, roots = self._conditional(z)
        offsets = (self.coefficients.at(z[rows]) - self.centre) / self.steps - means
        logs = np.full(len(z), -np.inf)
        logs[rows] = self._log_density(z[rows], np.matvec(roots.mT, offsets), roots)
        return logs

    @property
    def _stencil(self) -> Array:
        return self.coefficients.target.likelihood.stencil(len(self.centre))

    def _log_density(self, z: Array, unit: Array, roots: Array) -> Array:
        logs = log_student(np.vecdot(unit, unit), len(self.centre))
        logs += np.log(np.einsum("sii->si", roots) / self.steps).sum(axis=1)
        return logs + self.coefficients.log_jacobian(z)

    def _conditional(self, z: Array) -> tuple[np.ndarray, Array, Array]:
        """Return the rows that the priors allow, with a mean and a Cholesky factor for each.

        The mean is in steps from the centre, and the factor is that of the precision.
        """
        target, size = self.coefficients.target, len(self.centre)
        (rows,) = np.nonzero(target.log_prior(z, target.theta(z)) > -np.inf)
        if not rows.size:
            return rows, np.zeros((0, size)), np.zeros((0, size, size))
        points = self.coefficients.theta(z[rows, None], self.centre + self.steps * self._stencil)
        with np.errstate(all="ignore"):
            _, slope, curvature = target.likelihood.expand(points, size)
            usable = np.isfinite(slope.sum(axis=1) + curvature.sum(axis=(1, 2)))
        slope[~usable], curvature[~usable] = 0, 0

        # Each prior enters as the Gaussian with the same central 68%.
        below, above, low, high = self.marks
        firmness = (2 / (above - below)) ** 2
        slope += firmness * (above + below) / 2
        precision = curvature * (1 + JITTER * np.eye(size)) + np.diag(firmness)
        if target.likelihood.noise is None:  # Round-off can spoil a huge log-likelihood's bend.
            scale = np.sqrt(np.abs(np.einsum("sii->si", precision)))
            least = np.linalg.eigvalsh(precision / scale[..., None] / scale[:, None])[:, 0]
            precision[least < JITTER] = np.diag(firmness)
        means = np.linalg.solve(precision, slope[..., None])[..., 0]

        (out,) = np.nonzero(((means < low) | (means > high)).any(axis=1))
        bounds = means[out].clip(low, high)
        pins = PINNED * np.einsum("sii->si", precision[out]) * (bounds != means[out])
        pinned = precision[out] + pins[..., None] * np.eye(size)
        means[out] = np.linalg.solve(pinned, (slope[out] + pins * bounds)[..., None])[..., 0]
        return rows, means, np.linalg.cholesky(precision)
