"""Weigh draws from a mixture that is refitted and grown until it covers the posterior."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from bayeskit.fitting.engine.growth import grown
from bayeskit.fitting.engine.mixture import Mixture
from bayeskit.fitting.engine.pareto import smoothed
from bayeskit.fitting.engine.search import Search
from bayeskit.fitting.noise.independent import LOG_2PI
from bayeskit.inputs import Array

MOST_REFITS = 40
MOST_BATCHES = 40  # From one mixture.
PRIOR_SHARE = 0.02  # Of the draws, so that no weight can be much above the likelihood.


@dataclass(frozen=True)
class Sample:
    """Weighted draws of z, and the evidence. `doubt` says why they are not to be trusted."""

    z: Array
    weights: Array
    log_evidence: float
    error: float
    method: str
    doubt: str = ""

    @property
    def ess(self) -> float:
        return float(1 / np.sum(self.weights**2))


def sample(search: Search, rng: np.random.Generator) -> Sample:
    """Return draws from around the peaks that `search` found."""
    effort, size = search.effort, search.priors.size
    prior = Mixture(np.ones(1), np.zeros((1, size)), np.eye(size)[None])
    order = np.argsort(search.shares)
    kept = order[np.cumsum(search.shares[order]) > 5e-4]  # The rest are left to the prior's draws.
    shares = search.shares[kept]
    mixture = Mixture.around(search.peaks.take(kept), shares + 0.05 * np.sqrt(shares))
    if len(mixture.shares) > 30:  # So many peaks stand on a plateau, which this can learn.
        mixture = mixture.joined(prior, 0.2)
    history = []
    for refits in range(MOST_REFITS):
        batch = max(effort.batch * (1 + size // 8), effort.batch // 30 * len(mixture.shares))
        proposal, z, logs = mixture.joined(prior, PRIOR_SHARE), np.zeros((0, size)), np.zeros(0)
        for batches in range(1, MOST_BATCHES + 1):
            new = proposal.draw(batch, rng)
            log_prior = -(np.sum(new**2, axis=1) + size * LOG_2PI) / 2
            logs = np.r_[logs, search.log_likelihood(new) + log_prior - proposal.log_density(new)]
            z = np.vstack([z, new])
            result, k = _weighed(z, logs, batches)
            # The longer it takes, the less efficient a mixture will do.
            efficient = result.ess > len(z) * max(0.6 * 0.8**refits, 0.04)
            sound = efficient and (
                k < (0.6 if refits < 8 else 0.7) or result.weights.max() < 10 / len(z)
            )
            enough = result.ess > 1.3 * effort.batch and result.error < effort.error * max(
                1, batches / 10
            )
            if enough or not sound:
                break
        # A posterior that its peaks' own curvature describes has no ridge to follow.
        if sound and enough and not refits:
            return result
        suspects = np.vstack([z[np.argsort(-logs)[:30]], search.peaks.z[:30]])
        larger, blind = grown(mixture, search, suspects, result.log_evidence)
        history.append(result.log_evidence)
        # If ten more rounds of growth have gained nothing, what the scouts see holds nothing.
        if refits >= 15 and history[-1] < np.median(history[-13:-8]) + 2 * result.error:
            blind = min(blind, 0.01)
        if sound and enough and blind < max(result.error / 2, 0.001 * refits):
            return replace(result, error=float(np.hypot(result.error, blind)))
        mixture = _refitted(larger, z, logs)
    doubt = f"the importance weights did not settle (Pareto k {k:.2f}, ESS {result.ess:.0f})"
    return Sample(
        z, result.weights, result.log_evidence, max(result.error, 1.0), result.method, doubt
    )


def sample_prior(search: Search, rng: np.random.Generator) -> Sample | None:
    """Weigh draws from the prior by their likelihood, unless too few of them count."""
    z, logs = np.zeros((0, search.priors.size)), np.zeros(0)
    for batches in range(1, 11):
        new = rng.standard_normal((300_000, search.priors.size))
        z, logs = np.vstack([z, new]), np.r_[logs, search.log_likelihood(new)]
        if (result := _weighed(z, logs, batches)[0]).error < 0.008:
            break
        if result.ess < 1000 * batches:
            return None
    # Nearly all the weights are negligible, so a resample is as good and far smaller.
    rows = rng.choice(len(z), 40_000, p=result.weights)
    return replace(result, z=z[rows], weights=np.full(rows.size, 1 / rows.size))


def _weighed(z: Array, logs: Array, batches: int) -> tuple[Sample, float]:
    (logs,), (k,) = smoothed(np.fmax(logs, -1e300)[None])
    weights = scipy.special.softmax(logs)
    # The scatter of the weights, or that of the independent batches if it is larger.
    repeats = weights.reshape(batches, -1).sum(axis=1) * batches
    error = max(np.sqrt(np.sum((weights - 1 / len(z)) ** 2)), repeats.std() / np.sqrt(batches))
    log_evidence = scipy.special.logsumexp(logs) - np.log(len(z))
    return Sample(z, weights, float(log_evidence), float(error), "importance sampling"), float(k)


def _refitted(mixture: Mixture, z: Array, logs: Array) -> Mixture:
    finite = np.sort(logs[np.isfinite(logs)])
    if not finite.size:
        return Mixture(mixture.shares, mixture.centres, mixture.roots / 3)
    # A few huge weights say where to look, but would mislead a fit.
    weights = np.exp(np.minimum(logs - finite[-20 - 2 * z.shape[1] :][0], 0))
    useful = np.flatnonzero(weights > 1e-4 * weights.mean())
    useful = useful[:: 1 + useful.size * len(mixture.shares) // 2**23]  # To bound the memory.
    for _ in range(2):
        mixture = mixture.refitted(z[useful], weights[useful])
    return mixture
