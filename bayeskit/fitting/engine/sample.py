"""Weighted draws, and what their weights say of the proposal that they came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from bayeskit.fitting.engine.growing import thinned
from bayeskit.fitting.engine.proposal import Points, Proposal
from bayeskit.inputs import Array

GAUSSIAN, EVEN = 0.55, 25  # With this efficiency, and no heavier weight, curvature says it all.
UNCOVERED = 400  # A weight this many times the mean marks a place that a proposal had missed.
LIGHTEST = 5e-4  # Of the probability: the least that matters in comparing two proposals.


@dataclass(frozen=True)
class Sample:
    """Weighted draws, and the proposal that they came from."""

    points: Points
    proposal: Proposal
    settled: bool = False
    doubt: float = 0.0  # What walkers add to the error of ln Z.

    @cached_property
    def weights(self) -> Array:
        return scipy.special.softmax(self.points.log_weight)

    @cached_property
    def log_evidence(self) -> float:
        top = self.points.log_weight.max()
        return float(top + np.log(np.mean(np.exp(self.points.log_weight - top))))

    @property
    def ess(self) -> float:
        return float(1 / np.sum(self.weights**2))

    @property
    def efficiency(self) -> float:
        """The effective number of draws over the actual one."""
        return self.ess / len(self.points.z)

    @property
    def error(self) -> float:
        """The standard error of ln Z."""
        variance = max(1 / self.ess - 1 / len(self.points.z), 0)
        return float(np.sqrt(variance + self.doubt**2))

    @property
    def even(self) -> bool:
        return self.efficiency > GAUSSIAN and self.heaviest < EVEN

    @property
    def heaviest(self) -> float:
        """The largest weight, beside the mean."""
        return float(self.weights.max() * len(self.points.z))

    def seen_by(self, walkers: Points, heaviest: float) -> tuple[float, float]:
        """Return the efficiency as walkers see it, and their share that is out of reach.

        The mean squared weight over the proposal is the mean weight over the posterior. A place
        is out of reach if its weight is above `heaviest`, since it may never be drawn.
        """
        logs, limit = walkers.log_weight - self.log_evidence, np.log(max(heaviest, EVEN))
        mean = float(np.exp(np.minimum(logs, limit)).mean())
        return min(self.efficiency, 1 / mean), float(np.mean(logs > limit))

    def wastes_calls(self, goal: float) -> bool:
        """Say whether solving for the linear parameters is no longer worth its calls."""
        if not (linear := self.proposal.linear):
            return False
        weights, logs = self._as_if_from(self.proposal.without_linear())
        squares = weights @ np.exp(np.minimum(logs, np.log(UNCOVERED)))
        missed = weights[logs > np.log(UNCOVERED)].sum()
        return bool(squares < linear.cost / self.efficiency / 2 and missed < goal / 2)

    def missed_by(self, earlier: Proposal) -> float:
        """Return the probability in places that an earlier proposal hardly drew from."""
        weights, logs = self._as_if_from(earlier)
        return float(weights[logs > np.log(UNCOVERED)].sum())

    def _as_if_from(self, other: Proposal) -> tuple[Array, Array]:
        """Return some of the weights, and their logarithms under `other`, beside their mean."""
        kept, weights = thinned(self.weights, LIGHTEST)
        return weights, other.weighed(self.points.take(kept)).log_weight - self.log_evidence
