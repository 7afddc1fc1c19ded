"""Hand over to dynesty when the fast method cannot settle a posterior."""

import warnings

import numpy as np
import scipy

from bayeskit.fitting.engine.importance import Sample
from bayeskit.fitting.engine.search import Search

CALLS_FOR_EACH_DRAW = 50  # Of a batch: the budget is 150,000 calls, or 50,000 if lean.


def fall_back(search: Search, first: Sample, rng: np.random.Generator) -> Sample:
    """Return dynesty's result, unless it runs out of calls or finds less than `first` did."""
    import dynesty

    budget = CALLS_FOR_EACH_DRAW * search.effort.batch
    with warnings.catch_warnings(action="ignore"):
        sampler = dynesty.NestedSampler(
            lambda z: max(search.log_likelihood(z[None])[0], -1e299),
            scipy.special.ndtri,
            search.priors.size,
            rstate=rng,
        )
        sampler.run_nested(dlogz=0.1, maxcall=budget, print_progress=False)
    results = sampler.results
    evidence, error = float(results.logz[-1]), float(results.logzerr[-1])
    # Importance sampling can miss probability, but cannot find any that is not there.
    if results.ncall.sum() >= budget or evidence < first.log_evidence - 2 * error:
        return first
    method = f"nested sampling with dynesty, because {first.doubt}"
    return Sample(results.samples, results.importance_weights(), evidence, error, method)
