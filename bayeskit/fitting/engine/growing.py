"""Add components to a mixture where it is too thin, and choose the draws to refit it to."""

from typing import NamedTuple

import numpy as np

from bayeskit.fitting.engine.climbing import NUDGES, survey
from bayeskit.fitting.engine.mixture import Mixture
from bayeskit.fitting.engine.proposal import Points
from bayeskit.fitting.engine.target import Target
from bayeskit.inputs import Array

THIN = 8  # A weight this many times the mean marks a place for a new component.
MOST_ADDED, ADDED_SHARE = 12, 0.15  # New components in a round, and their share of the draws.
MOST_COMPONENTS = 300  # Beyond this, the proposal's density costs more than it saves.
SECANT = 0.5  # Of a width: differences this long see the bend of a kink as a peak would.
WIDER = 1.5  # A new component may be this many times as wide as its nearest neighbour.
DAMPING = 4  # Of that neighbour's curvature. It allows a move on to a ridge, but not along it.
MOST_PAIRS = 2**20  # Draws times components, in one refit.
FADING = 0.5  # Of the weight of earlier rounds' points, which came from a poorer proposal.
LIGHT = 0.3  # Of a typical weight. Lighter draws are thinned, and the rest stand for them.


def grown(target: Target, mixture: Mixture, points: Points, log_evidence: float) -> Mixture:
    """Return the mixture with new components where the weights of `points` are heaviest."""
    thin = np.sum(points.log_weight > log_evidence + np.log(THIN))
    if not thin or len(mixture.shares) > MOST_COMPONENTS:
        return mixture
    z = points.z[np.argsort(-points.log_weight)[: min(thin, 2 * MOST_ADDED)]]
    nearest = mixture.claims(z).argmax(axis=0)
    narrowest = 1 / np.linalg.norm(np.linalg.inv(mixture.roots[nearest]), axis=1)
    local = survey(target, z, (SECANT * narrowest).clip(NUDGES[0], SECANT))
    # Local curvature does not know that a ridge bends, but the nearest component has learnt it.
    limits = np.eye(target.size) / mixture.widths[nearest][..., None] ** 2
    moves = np.linalg.solve(local.precision + DAMPING * limits, local.gradient[..., None])[..., 0]
    added = local._replace(z=z + moves, precision=local.precision + limits / WIDER**2)
    added = added.take(added.distinct(target.wraps)[:MOST_ADDED])
    return mixture.joined(Mixture.around(added, np.ones(len(added.z)), target.wraps), ADDED_SHARE)


class Training(NamedTuple):
    """Points to fit a proposal to, with weights that add up to their effective number."""

    z: Array
    weights: Array

    def extended(self, draws: Points, walkers: Array, components: int) -> "Training":
        """Return these points, a little faded, with new ones."""
        logs = np.sort(draws.log_weight[np.isfinite(draws.log_weight)])
        # A few huge weights say where to look, but would mislead a fit.
        cap = logs[-1 - int(np.sqrt(logs.size)) // 2]
        new = np.exp(np.minimum(draws.log_weight - cap, 0))
        new *= new.sum() / (new @ new)
        z = np.vstack([self.z, draws.z, walkers])
        weights = np.r_[FADING * self.weights, new, np.ones(len(walkers))]
        kept, weights = thinned(weights, max(weights.sum() * components / MOST_PAIRS, LIGHT))
        return Training(z[kept], weights)


def thinned(weights: Array, least: float) -> tuple[np.ndarray, Array]:
    """Return which points to keep, and weights of `least` or more that make up for the rest."""
    kept = np.diff(np.floor(np.cumsum(np.minimum(weights / least, 1))), prepend=0) > 0
    return kept, np.maximum(weights[kept], least)
