"""From a likelihood and its priors to weighted draws, the evidence, and any doubt of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayeskit.fitting.engine.solving import explore_further, sampled, searched
from bayeskit.fitting.likelihood import Likelihood
from bayeskit.inputs import Array

DRAWS = 4000


@dataclass(frozen=True)
class Solution:
    """All that the rest of the package sees of the engine. Draws are shaped (draw, parameter)."""

    draws: Array  # Of equal weight.
    weighted: Array
    weights: Array
    log_evidence: float
    error: float
    method: str
    doubt: str  # Why none of this is to be trusted, if it is not.
    orders: list[list[str]]  # Names that were put in order, to tell like components apart.


def solve(
    likelihood: Likelihood, fits_badly: Callable[[Array], bool], rng: np.random.Generator
) -> Solution:
    """Return the posterior. If its draws fit badly, a better peak is sought for longer."""
    search, priors = searched(likelihood, rng), likelihood.priors
    while True:
        sample = sampled(search, rng)
        weighted = priors.from_z(sample.z)
        draws = weighted[_resampled(sample.weights, rng)]
        if not (fits_badly(draws) and explore_further(search)):
            break
    keys = search.labels.keys if search.labels else []
    return Solution(
        draws,
        weighted,
        sample.weights,
        sample.log_evidence,
        sample.error,
        sample.method,
        sample.doubt,
        [[priors.names[place] for place in key] for key in keys],
    )


def _resampled(weights: Array, rng: np.random.Generator) -> np.ndarray:
    """Choose rows at evenly spaced steps of the summed weights, which repeats the fewest."""
    steps = (rng.random() + np.arange(DRAWS)) / DRAWS
    return rng.permutation(np.searchsorted(np.cumsum(weights) / weights.sum(), steps * (1 - 1e-12)))
