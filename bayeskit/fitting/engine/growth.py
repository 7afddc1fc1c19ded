"""Look for probability that a mixture does not cover, and add components there.

Weights cannot show a region that is never drawn from, such as the far end of a thin, curved ridge.
"""

import numpy as np

from bayeskit.fitting.engine.descent import Peaks, survey
from bayeskit.fitting.engine.mixture import Mixture
from bayeskit.fitting.engine.search import Search
from bayeskit.fitting.noise.independent import LOG_2PI
from bayeskit.inputs import Array

MOST_ADDED = 10


def grown(
    mixture: Mixture, search: Search, heaviest: Array, log_evidence: float
) -> tuple[Mixture, float]:
    """Return the mixture with more components, and the probability that it was blind to."""
    size = heaviest.shape[1]
    peaks = _scouted(mixture, search, heaviest)
    excess = peaks.height - size * LOG_2PI / 2 - mixture.log_density(peaks.z) - log_evidence
    left = np.argsort(-excess)[: np.sum(excess > np.log(5))]
    chosen: list[int] = []
    while left.size and len(chosen) < MOST_ADDED:
        chosen.append(first := left[0])
        left = left[peaks.distances(first, left) > 2 * size]
    if not chosen:
        return mixture, 0.0
    # Local curvature does not know that a ridge bends, but the nearest component has learnt it.
    added = peaks.take(chosen)
    nearest = mixture.log_parts(added.z)[0].argmax(axis=0)
    longest = 1.5 * np.linalg.svd(mixture.roots[nearest], compute_uv=False)[:, :1]
    added = added._replace(curvatures=np.maximum(added.curvatures, longest**-2))
    blind = np.exp(np.minimum(added.log_mass - log_evidence, 0)) @ (excess[chosen] > np.log(30))
    return mixture.joined(Mixture.around(added, np.ones(len(chosen))), 0.15), float(blind)


def _scouted(mixture: Mixture, search: Search, heaviest: Array) -> Peaks:
    """Survey the heaviest draws, and points beyond the mixture that are led back to the ridge."""
    rng, count = search.rng, 2 * search.effort.starts
    parents = rng.choice(len(mixture.shares), count)
    axes, widths, _ = np.linalg.svd(mixture.roots[parents])
    lengths = widths * rng.normal(0, 3, widths.shape) * (widths > widths[:, :1] / 5)
    far = survey(
        search.likelihood,
        mixture.centres[parents] + np.einsum("sij,sj->si", axes, lengths),
        search.peaks.steps[0],
    )
    for _ in range(4):  # This much damping allows a move across a narrow ridge, but not along it.
        move = far.pull / (far.curvatures + 30 / widths[:, :1] ** 2)
        far = survey(search.likelihood, far.z + np.einsum("sij,sj->si", far.axes, move), far.steps)
    both = survey(search.likelihood, heaviest, search.peaks.steps[0]).joined(far)
    both = both.take(np.isfinite(both.height))
    return both._replace(height=search.log_likelihood(both.z) - np.sum(both.z**2, axis=1) / 2)
