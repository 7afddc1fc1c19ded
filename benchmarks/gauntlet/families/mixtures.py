"""Unbinned events from more than one population."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from benchmarks.gauntlet.exact.answers import Answer, Array
from benchmarks.gauntlet.exact.lattice import Axis, integrate
from benchmarks.gauntlet.exact.linear import falling_exp, gauss_legendre, log_sum
from benchmarks.gauntlet.problems import LOG_STEP, Problem, between, how_many, log_uniform

# n events fix a share to 1 / (2 sqrt(n)) at best, near 1/2, where the nodes are sparsest.
NODES_PER_ROOT_N = 2.5


def normal(x: Array, mean: Any, sd: Any) -> Array:
    return falling_exp(-0.5 * ((x - mean) / sd) ** 2) / (sd * np.sqrt(2 * np.pi))


def over_share(first: Array, second: Array, largest: float, fineness: float) -> Array:
    """Average over the first density's share, uniform up to `largest`. Events are the last axis."""
    nodes = gauss_legendre(0, largest, fineness * NODES_PER_ROOT_N * np.sqrt(first.shape[-1]))
    terms = [np.log(second + share * (first - second)).sum(axis=-1) for share in nodes[0]]
    return log_sum(np.stack(terms, axis=-1) + nodes[1])


def mixture(rng: Generator) -> Problem:
    """Either two clusters, or a peak on a background."""
    return _clusters(rng) if rng.random() < 0.5 else _bump(rng)


def _clusters(rng: Generator) -> Problem:
    """Two Gaussians of one width, for events from two or three."""
    count, present = how_many(rng, 30, 150), rng.choice([2, 3])
    means = log_uniform(rng, 1.5, 5) * (np.arange(present) - (present - 1) / 2)
    means += rng.normal(0, 0.2, present) + rng.normal()
    shares = rng.dirichlet(np.full(present, 2 if present == 2 else 30))
    x = rng.normal(rng.choice(means, count, p=shares))

    def log_terms(mean1: Any, mean2: Any, sd: Any, share: Any) -> Array:
        first, second = stats.norm.logpdf(x, mean1, sd), stats.norm.logpdf(x, mean2, sd)
        return np.logaddexp(np.log(share) + first, np.log1p(-share) + second)

    place, narrowest = between(-10, 10), 0.5
    priors = {"mean1": place, "mean2": place, "sd": stats.loguniform(narrowest, 5)}
    priors |= {"share": between(0, 1)}
    axes = [Axis(name, place, narrowest) for name in ("mean1", "mean2")]
    axes += [Axis("sd", priors["sd"], LOG_STEP, "log")]

    def solve(fineness: float) -> Answer:
        def log_likelihood(mean1: Array, mean2: Array, sd: Array) -> Array:
            return over_share(normal(x, mean1, sd), normal(x, mean2, sd), 1, fineness)

        return integrate(log_likelihood, axes, fineness, alike=2)

    truth = {"mean1": means[0], "mean2": means[-1], "sd": 1.0, "share": shares[0]}
    return Problem(log_terms, priors, truth, solve, alike=("mean1", "mean2"))


def _bump(rng: Generator) -> Problem:
    """A peak of unknown place and width on a known exponential, sometimes with a rival."""
    count, scale, largest = how_many(rng, 60, 300), rng.uniform(3, 8), 0.5
    band, widths = (1.0, 10.0), (0.03, 0.5)
    peaks = [(rng.uniform(*band), log_uniform(rng, 0.04, 0.3)) for _ in range(rng.choice([1, 2]))]
    excess = how_many(rng, 5, count // 4)
    x = np.concatenate([rng.exponential(scale, count), *(rng.normal(*p, excess) for p in peaks)])
    background = stats.expon.pdf(x, scale=scale)

    def log_terms(centre: Any, width: Any, share: Any) -> Array:
        return np.log(share * normal(x, centre, width) + (1 - share) * background)

    priors = {"centre": between(*band), "width": stats.loguniform(*widths)}
    priors |= {"share": between(0, largest)}
    axes = [
        Axis("centre", priors["centre"], 0.8 * widths[0]),
        Axis("width", priors["width"], LOG_STEP, "log"),
    ]

    def solve(fineness: float) -> Answer:
        def log_likelihood(centre: Array, width: Array) -> Array:
            return over_share(normal(x, centre, width), background, largest, fineness)

        return integrate(log_likelihood, axes, fineness)

    truth = {"centre": peaks[0][0], "width": peaks[0][1], "share": excess / x.size}
    return Problem(log_terms, priors, truth, solve)
