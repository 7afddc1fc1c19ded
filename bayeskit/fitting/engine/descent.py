"""Climb from many starts at once, by Newton steps within a trusted radius."""

from typing import NamedTuple

import numpy as np

from bayeskit.fitting.likelihood import Likelihood
from bayeskit.inputs import Array

MOST_STEPS = 300
DAMPINGS = np.r_[0, 3.0 ** np.arange(-24, 1)]  # As shares of one that is surely enough.


class Peaks(NamedTuple):
    """Points in z, with the log-posterior, its gradient, and the axes of its curvature."""

    z: Array
    height: Array
    gradient: Array
    curvatures: Array
    axes: Array

    def take(self, rows: np.ndarray | list[int]) -> "Peaks":
        return Peaks(*(part[rows] for part in self))

    def joined(self, other: "Peaks") -> "Peaks":
        return Peaks(*map(np.concatenate, zip(self, other, strict=True)))

    def distances(self, origin: int, rows: np.ndarray) -> Array:
        """Return the squared distances of `rows` from one peak, in its standard deviations."""
        return (
            np.square((self.z[rows] - self.z[origin]) @ self.axes[origin]) @ self.curvatures[origin]
        )

    @property
    def log_mass(self) -> Array:
        """Laplace's estimate of the evidence around each."""
        return self.height - np.log(self.curvatures).sum(axis=1) / 2

    @property
    def widths(self) -> Array:
        """Each parameter's standard deviation."""
        return np.sqrt(np.einsum("sij,sj->si", self.axes**2, 1 / self.curvatures))

    @property
    def pull(self) -> Array:
        """The gradient along each axis."""
        return np.einsum("sij,si->sj", self.axes, self.gradient)

    @property
    def promise(self) -> Array:
        """How much higher a full Newton step expects to get."""
        return np.sum(self.pull**2 / self.curvatures, axis=1) / 2

    @property
    def settled(self) -> np.ndarray:
        """Which are at a peak, and not only on a ridge that leads to one."""
        return self.promise < 0.002

    @property
    def steps(self) -> Array:
        """Steps for differences: a hundredth of each parameter's width with the others fixed."""
        return (0.01 / np.sqrt(np.einsum("sij,sj->si", self.axes**2, self.curvatures))).clip(
            1e-12, 1e-3
        )


def survey(likelihood: Likelihood, z: Array, steps: Array | float = 1e-6) -> Peaks:
    """Return the posterior's local shape. Where it has no derivatives, the height is -inf."""
    with np.errstate(all="ignore"):
        value, gradient, curvature = likelihood.local(z, np.broadcast_to(steps, z.shape))
        usable = (
            np.abs(value) + np.abs(gradient).sum(axis=1) + np.abs(curvature).sum(axis=(1, 2))
            < 1e100
        )
    if likelihood.priors.ordered:
        usable &= likelihood.priors.in_order(likelihood.priors.from_z(z))
    curvatures, axes = np.linalg.eigh(np.where(usable[:, None, None], curvature, 0))
    height = np.where(usable, value - np.sum(z**2, axis=1) / 2, -np.inf)
    return Peaks(
        z, height, np.where(usable[:, None], gradient - z, 0), np.abs(curvatures) + 1, axes
    )


def climb(likelihood: Likelihood, starts: Array, best: float) -> Peaks:
    """Return where each start leads. Those that cannot rival the height `best` stop early."""
    peaks = survey(likelihood, starts.copy())
    radius, pace = np.ones(len(starts)), np.full(len(starts), np.inf)
    (active,) = np.isfinite(peaks.height).nonzero()
    for count in range(MOST_STEPS):
        best = max(best, peaks.height.max())
        here = peaks.take(active)
        behind = best - here.height - starts.shape[1] - (15 if count < 12 else 0)
        hopeful = behind < min(20 + 2 * count, MOST_STEPS - count) * pace[active]
        going = hopeful & ~here.settled & (radius[active] > here.steps.min(axis=1) / 10)
        if not (active := active[going]).size:
            break
        here = here.take(going)
        step, expected = _step(here, radius[active])
        there = survey(likelihood, likelihood.priors.sort(here.z + step), here.steps)
        gain, length = there.height - here.height, np.linalg.norm(step, axis=1)
        factor = np.where(gain > 0.6 * expected, 2.5, np.where(gain > 0.2 * expected, 1, 0.3))
        radius[active] = np.minimum(length * factor, 1)
        better = gain > 0
        # The recent gain for each step, which forgets quickly.
        pace[active] = np.where(
            better, np.fmax(gain, np.nan_to_num(pace[active], posinf=0) / 3), pace[active] / 1.5
        )
        for part, new in zip(peaks, there, strict=True):
            part[active[better]] = new[better]
    return peaks


def _step(here: Peaks, radius: Array) -> tuple[Array, Array]:
    """Return the least damped Newton step that stays within `radius`, and its expected gain."""
    pull = here.pull
    dampings = np.linalg.norm(pull, axis=1)[:, None] / radius[:, None] * DAMPINGS
    moves = pull[:, None] / (here.curvatures[:, None] + dampings[..., None])
    within = np.einsum("sdi,sdi->sd", moves, moves) <= 1.001 * radius[:, None] ** 2
    move = moves[np.arange(len(moves)), within.argmax(axis=1)]
    expected = np.sum(move * (pull - here.curvatures * move / 2), axis=1)
    return np.einsum("sij,sj->si", here.axes, move), expected
