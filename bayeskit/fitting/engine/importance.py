"""Weigh draws from a proposal, which is refitted and grown until it covers the posterior."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from bayeskit.fitting.engine.climbing import Peaks
from bayeskit.fitting.engine.effort import Effort
from bayeskit.fitting.engine.growing import Training, grown, thinned
from bayeskit.fitting.engine.linear import Linear
from bayeskit.fitting.engine.proposal import Points, Proposal
from bayeskit.fitting.engine.target import Target
from bayeskit.fitting.engine.tubes import find_tubes
from bayeskit.fitting.engine.walking import explore
from bayeskit.inputs import Array

LARGEST_ERROR = 0.02  # Of ln Z. Five times this is the most that a converged fit may be off.
PATIENCE = 1.35  # With each round, the error that will do grows by this factor, up to that.
LUCK = 1.25  # The final draws may show an error this many times the one that they aimed at.
MOST_ROUNDS = 40  # With a default budget. A posterior that is not covered by then seldom is.
# Efficiency is the effective number of draws over the actual one.
GAUSSIAN, EVEN = 0.55, 25  # With this, and no weight so many times the mean, curvature says it all.
HEAVY = 40  # With less efficiency, or a weight as heavy as this, a mixture needs other parts.
HARD = 0.35  # Below this efficiency, one round is not enough, and costlier parts are tried.
UNCOVERED = 400  # A weight this many times the mean marks a place that a proposal had missed.
FORGIVING = 4  # The most by which the efficiency is believed to improve in one round.
LIGHTEST = 5e-4  # Of the probability: the least that matters in comparing two proposals.
# Rounds must find nothing new: one, and one for each that did, up to this many. A proposal that has
# crept out to several times its first probability needs as many times more.
MOST_QUIET = 2
GROWTH, MOST_GROWTH = 1.15, 6  # Of the batch, in a round and in all: a hard posterior needs more.
FOR_EACH_VALUE = 6  # Draws in a batch for each coordinate of a component: enough to refit it.
FINISH = 6  # Batches that the last draws may take, beyond twice all those before them.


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


def integrate(
    target: Target,
    proposal: Proposal,
    peaks: Peaks,
    rugged: bool,
    effort: Effort,
    rng: np.random.Generator,
) -> Sample:
    """Return draws that cover the posterior, or the best to be had within the budget."""
    likelihood, batch = target.likelihood, effort.batch * (1 + target.size // 8)
    sample = _first(target, proposal, batch, rng)
    if sample.even:
        sample = _topped_up(target, sample, sample.efficiency, effort.error, effort, rng)
    if sample.even:
        return replace(sample, settled=True)
    if sample.efficiency < GAUSSIAN or sample.heaviest > HEAVY or proposal.joint.loose.any():
        sample = _with_structure(target, sample, peaks, rugged, batch, rng)

    walkers, earlier, drawn, worst = None, None, 0, 1.0
    discoveries, quiet, discovered = 0, 0, 0.0
    training = Training(np.zeros((0, target.size)), np.zeros(0))
    for done in range(int(MOST_ROUNDS * effort.generosity)):
        goal = min(effort.error * PATIENCE**done, LARGEST_ERROR)
        walkers, scouts = explore(
            target, sample.proposal, sample.points, walkers, effort, rng, far=discovered > goal
        )
        drawn += len(sample.points.z)
        affordable = FINISH * batch + 2 * drawn
        efficiency, blind = sample.seen_by(walkers, affordable * goal)
        # A batch that happens to hold no heavy weight must not be taken at its word.
        efficiency = worst = min(efficiency, FORGIVING * worst if done > 1 else 1)
        found = sample.missed_by(earlier) if earlier else 0
        discovered += found
        if found > goal / 2:
            discoveries, quiet = discoveries + 1, 0
        elif earlier or efficiency > HARD:
            quiet += 1
        covered = blind < goal / 2 and quiet > min(discoveries, MOST_QUIET * max(1, discovered))
        wasteful = (covered or done > 0) and sample.wastes_calls(goal)
        if covered and not wasteful and 1 / efficiency - 1 < affordable * goal**2:
            sample = _topped_up(target, sample, efficiency, goal, effort, rng)
            _, blind = sample.seen_by(walkers, len(sample.points.z) * goal)
            if (sample := replace(sample, doubt=blind)).error < LUCK * goal:
                return replace(sample, settled=True)
        if likelihood.calls > effort.budget:
            break
        earlier, half = sample.proposal, len(walkers.z) // 2
        if wasteful:
            earlier = earlier.without_linear()
        joint = grown(target, earlier.joint, scouts.joined(walkers), sample.log_evidence)
        training = training.extended(sample.points, walkers.z[:half], len(joint.shares))
        unseen = walkers.take(slice(half, None))
        proposal = earlier.refitted(
            joint, *training, unseen, bool(earlier.others) or efficiency < HARD
        )
        count = max(batch * GROWTH ** (done + 1), FOR_EACH_VALUE * joint.centres.size)
        count /= np.sqrt(proposal.linear.cost / 2) if proposal.linear else 1
        sample = Sample(proposal.draw(target, int(min(count, MOST_GROWTH * batch)), rng), proposal)
    return sample


def _first(target: Target, proposal: Proposal, count: int, rng: np.random.Generator) -> Sample:
    """Draw from the peaks, and close in on them if every draw misses."""
    points = proposal.draw(target, count, rng)
    if np.isfinite(points.log_weight).any():
        return Sample(points, proposal)
    return _first(
        target, Proposal(replace(proposal.joint, roots=proposal.joint.roots / 10)), count, rng
    )


def _with_structure(
    target: Target, sample: Sample, peaks: Peaks, rugged: bool, count: int, rng: np.random.Generator
) -> Sample:
    """Solve for the linear parameters and trace the ridges."""
    proposal = sample.proposal
    worthwhile = sample.efficiency < HARD or proposal.joint.loose.any()
    if worthwhile and (linear := Linear.find(target, peaks.highest(), rng)):
        proposal = proposal.with_linear(linear)
        count = int(count / np.sqrt(linear.cost / 2))
        sample = Sample(proposal.draw(target, count, rng), proposal)
    if tubes := find_tubes(target, peaks, rugged):
        proposal = proposal.with_parts([*tubes])
        sample = Sample(proposal.draw(target, count, rng), proposal)
    return sample


def _topped_up(
    target: Target,
    sample: Sample,
    efficiency: float,
    goal: float,
    effort: Effort,
    rng: np.random.Generator,
) -> Sample:
    """Add the draws that are needed for the error `goal`, and for enough effective draws."""
    effective = effort.effective * effort.error / goal
    needed = max((1 / efficiency - 1) / goal**2, effective / efficiency)
    cost = sample.proposal.linear.cost if sample.proposal.linear else 1
    wanted = max((1 / efficiency - 1) / effort.error**2, effort.effective / efficiency)
    needed = max(needed, min(wanted, FINISH * effort.batch / cost))
    more = int(min(needed - len(sample.points.z), effort.budget - target.likelihood.calls))
    if more < 1:
        return sample
    return replace(sample, points=sample.points.joined(sample.proposal.draw(target, more, rng)))
