"""Where to start climbing: in the prior, beside known peaks, and along a line through one."""

from dataclasses import dataclass

import numpy as np
import scipy

from bayeskit.fitting.engine.descent import Peaks, survey
from bayeskit.fitting.likelihood import Likelihood
from bayeskit.inputs import Array


@dataclass(frozen=True)
class Effort:
    """How much work to do. A model that must run in a loop, or has many data, gets `LEAN`."""

    starts: int
    tries: int  # Each start is the best of this many.
    rounds: int
    batch: int
    error: float  # The error of ln Z to aim at.


FULL = Effort(starts=24, tries=64, rounds=9, batch=3000, error=0.005)
LEAN = Effort(starts=10, tries=16, rounds=7, batch=1000, error=0.012)


class Starts:
    """Each method returns points in z, shaped (start, parameter)."""

    def __init__(self, likelihood: Likelihood, effort: Effort, rng: np.random.Generator) -> None:
        self.likelihood, self.tries, self.rng = likelihood, effort.tries, rng
        self.priors, self.size = likelihood.priors, likelihood.priors.size

    def fresh(self, count: int) -> Array:
        """Return draws from the prior, each the best of several."""
        z = self._with_wide_noise(self.rng.standard_normal((count, self.tries, self.size)))
        height = self._heights(z)
        # Every third takes the first that works, so as not to favour one kind of basin.
        height[::3] = np.isfinite(height[::3])
        return z[np.arange(count), height.argmax(axis=1)]

    def hops(self, peaks: Peaks, count: int) -> Array:
        """Return known peaks with some parameters drawn afresh: any few, or the loose ones."""
        size, rng = self.size, self.rng
        chances = scipy.special.softmax(peaks.log_mass / 3)
        parents = peaks.take(rng.choice(len(chances), count, p=chances))
        few = rng.integers(1, min(size, 4 + size // 4), (count, 1))
        redrawn = rng.random((count, size)).argsort() < few
        redrawn[::2] = (rng.random((count, size)) < 0.1 + 1.5 * parents.widths)[::2]
        redrawn[~redrawn.any(axis=1)] = rng.random(size) < 0.5
        fresh = 1.4 * rng.standard_normal((count, self.tries // 8, size))
        z = self._with_wide_noise(np.where(redrawn[:, None], fresh, parents.z[:, None]))
        # Judging each by where one step would take it finds where a spare component would help.
        trials = survey(self.likelihood, z.reshape(-1, size))
        promise = (trials.height + trials.promise).reshape(count, -1)
        return z[np.arange(count), promise.argmax(axis=1)]

    def scanned(self, peaks: Peaks) -> Array:
        """Sweep the best peak's sharpest parameter over its prior, as a periodogram would.

        An alias of a period shows as a spike: up or down, according to the phase.
        """
        rng, best = self.rng, peaks.take([int(peaks.log_mass.argmax())])
        shares = (best.widths * scipy.stats.norm.pdf(best.z))[0]  # Of each prior.
        place = int(np.argmin(shares * rng.uniform(1, 3, self.size)))
        count = int(np.clip(0.15 / shares[place], 20, 4 * self.tries**2))
        z = np.repeat([best.z, best.z + rng.normal(0, 0.6, self.size)], count, axis=1)
        z[..., place] = scipy.special.ndtri((np.arange(count) + rng.random()) / count)
        heights = np.nan_to_num(self._heights(self._with_wide_noise(z)), neginf=0)
        spikes = np.abs(heights - scipy.ndimage.median_filter(heights, (1, 15)))
        spikes *= spikes == scipy.ndimage.maximum_filter(spikes, (1, 5))
        values = z[0, np.argsort(-spikes)[:, : self.tries // 8].ravel(), place]
        tried = rng.standard_normal((values.size, self.tries // 2, self.size))
        tried = np.where(rng.random(tried.shape) < 0.5, tried, best.z)
        tried[..., place] = values[:, None]
        tried = self._with_wide_noise(tried)
        return tried[np.arange(values.size), self._heights(tried).argmax(axis=1)]

    def _heights(self, z: Array) -> Array:
        return self.likelihood(self.priors.from_z(z.reshape(-1, self.size))).reshape(z.shape[:2])

    def _with_wide_noise(self, z: Array) -> Array:
        """Give every start the same large noise, so that only their predictions differ."""
        for name, value in self.likelihood.first_guess.items():
            z[..., self.priors.names.index(name)] = (
                self.priors.each[name].to_z(np.array(value)).clip(-2.5, 2.5)
            )
        return self.priors.sort(z.reshape(-1, z.shape[2])).reshape(z.shape)
