"""Find every peak of the posterior that holds real probability."""

import numpy as np
import scipy

from bayeskit.fitting.engine.descent import Peaks, climb, survey
from bayeskit.fitting.engine.starts import FULL, Effort, Starts
from bayeskit.fitting.engine.symmetry import Labels, mark_angles
from bayeskit.fitting.likelihood import Likelihood, ModelLikelihood
from bayeskit.inputs import Array

NEGLIGIBLE = 1e-6  # Of the probability: such a peak is forgotten.


class Search:
    """Rounds of climbs, each larger than the last, until they find nothing new."""

    def __init__(self, likelihood: Likelihood, effort: Effort, rng: np.random.Generator) -> None:
        self.likelihood, self.effort, self.rng = likelihood, effort, rng
        self.priors, self.starts = likelihood.priors, Starts(likelihood, effort, rng)
        self.peaks = survey(likelihood, np.zeros((1, self.priors.size))).take([])
        self.hits = np.zeros(0)  # How many climbs have ended on each peak.
        self.ends = np.zeros(0)  # The log-mass that each climb from the prior reached.
        # A user's own likelihood has no residuals to show a missed peak, and its curvature is dear.
        self.own = not isinstance(likelihood, ModelLikelihood)
        self.labels: Labels | None = None
        self.rounds, self.unseen = 0, 1.0
        self.may_be_broad = effort is FULL
        self.last_find = 0  # The last round that found a peak that matters.

    @property
    def shares(self) -> Array:
        return scipy.special.softmax(self.peaks.log_mass)

    def log_likelihood(self, z: Array) -> Array:
        """Return the log-likelihood, with what `ordered` and folded labels add to the prior."""
        priors, theta = self.priors, self.priors.from_z(z)
        extra = np.where(priors.in_order(theta), -priors.log_ordered, -np.inf)
        extra += self.labels.log_count(z, theta) if self.labels else 0
        allowed = np.isfinite(extra)
        extra[allowed] += self.likelihood(theta[allowed])
        return extra

    @property
    def arrived(self) -> np.ndarray:
        """Which climbs from the prior reached a peak that matters."""
        return self.ends > self.peaks.log_mass.max() + np.log(0.01)

    @property
    def broad(self) -> bool:
        """Whether many peaks fill so much of the prior that draws from it will find them all."""
        best = np.max(self.peaks.height + np.sum(self.peaks.z**2, axis=1) / 2, initial=-np.inf)
        filled = np.exp(self.peaks.log_mass - best).sum()
        return bool(self.may_be_broad and len(self.hits) > 30 and filled > 0.002)

    def rounds_needed(self, suspicious: bool) -> int:
        """Where most climbs go astray, a better peak may be as hard to find as the best so far."""
        if self.arrived.mean() > 0.6:
            return 4 if suspicious or self.own else 2
        hard = self.arrived.sum() < 5 and self.priors.size > 8
        usual = self.effort.rounds - (2 if suspicious else 3 if hard else 5 - self.own)
        return max(usual, self.last_find + 3)

    def run(self, *, suspicious: bool = False) -> None:
        """Search until the probability in peaks that were not found is likely to be negligible."""
        while self.rounds < self.effort.rounds * (3 if self.unseen > 0.01 else 1):
            if self.broad or (
                self.unseen < 0.002 and self.rounds >= self.rounds_needed(suspicious)
            ):
                return
            self._explore(suspicious)

    def _explore(self, suspicious: bool) -> None:
        count = self.effort.starts // 3 * 2 ** min(max(self.rounds - 1, 0), 4)
        # Hops mostly mend a poor fit, or one with many parts.
        thorough = suspicious or (self.priors.size > 8 and not self.own)
        most = np.inf if thorough else self.effort.starts
        hops = int(min(2 * count, most)) if len(self.hits) and self.priors.size > 1 else 0
        starts = [self.starts.fresh(count if hops else 3 * count)]
        starts += [self.starts.hops(self.peaks, hops)] if hops else []
        if len(self.hits) and self.arrived.mean() < 0.6:
            starts.append(self.starts.scanned(self.peaks))
        before, known = self.peaks.height.max(initial=-np.inf), len(self.hits)
        ends = climb(self.likelihood, np.vstack(starts), before)
        self.rounds += 1
        self.ends = np.r_[self.ends, ends.log_mass[: len(starts[0])]]
        ends = ends.take(np.isfinite(ends.height))
        if len(ends.z):
            novel = self._merge(self._relabel(ends) if ends.height.max() > before + 1 else ends)
            self.last_find = self.rounds if novel > 0.1 else self.last_find
            # Good and Turing's rule: what was seen only once is about as much as was never seen.
            once = self.shares[(self.hits == 1) & self.peaks.settled].sum()
            self.unseen = max(once, novel * bool(known) / 2)

    def _relabel(self, ends: Peaks) -> Peaks:
        """Look for symmetries at a new best peak, and centre each angle's range on it."""
        best = ends.take([int(ends.height.argmax())])
        thetas = [self.priors.from_z(each.z) for each in (self.peaks, ends, best)]
        if self.labels is None:
            mark_angles(
                self.likelihood,
                self.priors.from_z(best.z + 0.1 * self.rng.standard_normal((3, self.priors.size))),
            )
        angles = [
            (place, prior)
            for place, prior in enumerate(self.priors.each.values())
            if prior.is_angle
        ]
        for place, prior in angles:
            prior.shift = float(prior.wrapped(thetas[2][0, place])) - prior.median
        if angles:
            starts = self.priors.to_z(np.vstack(thetas[:2])).clip(-8, 8)
            ends = climb(self.likelihood, starts, -np.inf)
            ends = ends.take(np.isfinite(ends.height))
            self.peaks, self.hits = ends.take([]), np.zeros(0)
            best = ends.take([int(ends.height.argmax())])
        self.labels = Labels(self.likelihood, best, self.effort.starts * self.effort.tries)
        return ends

    def _merge(self, ends: Peaks) -> float:
        """Add `ends` to the peaks, and return the share of the probability that is new."""
        assert self.labels is not None
        known, hits = len(self.hits), np.r_[self.hits, np.ones(len(ends.z))]
        peaks = self.peaks.joined(ends)
        new = np.arange(len(hits)) >= known
        worthy = peaks.log_mass > peaks.log_mass.max() + np.log(NEGLIGIBLE)
        peaks, hits, new = peaks.take(worthy), hits[worthy], new[worthy]
        folded = self.labels.fold(peaks.z)
        if (moved := (folded != peaks.z).any(axis=1)).any():
            polished = climb(self.likelihood, folded[moved], -np.inf)
            for part, replacement in zip(peaks, polished, strict=True):
                part[moved] = replacement
        left, kept = np.argsort(-peaks.height), []
        while left.size:
            top = left[0]
            apart = peaks.distances(top, left)
            same, left = left[apart < 1], left[apart >= 1]
            hits[top], new[top] = hits[same].sum(), new[same].all()
            kept.append(top)
        self.peaks, self.hits = peaks.take(kept), hits[kept]
        return float(self.shares[new[kept] & self.peaks.settled].sum())
