"""From a likelihood to weighted draws: search, sample, and fall back if need be."""

from dataclasses import replace

import numpy as np

from bayeskit.errors import refusal
from bayeskit.fitting.calling import Named
from bayeskit.fitting.engine.importance import Sample, sample, sample_prior
from bayeskit.fitting.engine.mixture import Mixture
from bayeskit.fitting.engine.nested import fall_back
from bayeskit.fitting.engine.search import Search
from bayeskit.fitting.engine.starts import FULL, LEAN
from bayeskit.fitting.likelihood import Likelihood

MANY_DATA = 3000


def searched(likelihood: Likelihood, rng: np.random.Generator) -> Search:
    """Return a finished search."""
    caller = likelihood.caller
    search = Search(likelihood, FULL if caller.at_once and caller.width <= MANY_DATA else LEAN, rng)
    search.run()
    if not len(search.hits):
        advice = "other priors. For counts, the model must not be negative"
        raise refusal("parameters that the data allow", "none in thousands of tries", advice)
    # The first trial was on the prior, where a model may well predict nothing but zeros.
    if caller.at_once and not caller.confirm(_near_peaks(search)):
        return searched(likelihood, rng)
    return search


def sampled(search: Search, rng: np.random.Generator) -> Sample:
    """Return draws from the posterior that `search` found."""
    noise = search.likelihood.noise
    doubt = noise.refine(_near_peaks(search)) if noise and noise.approximate else ""
    if search.broad:
        if plain := sample_prior(search, rng):
            return replace(plain, doubt=doubt)
        search.may_be_broad = False
        search.run()
    result = sample(search, rng)
    if search.unseen > 0.02 and not result.doubt:
        result = replace(result, doubt="the search was still finding new modes when it stopped")
    result = replace(result, error=float(np.hypot(result.error, search.unseen)))
    result = fall_back(search, result, rng) if result.doubt else result
    return replace(result, doubt=result.doubt or doubt)


def explore_further(search: Search) -> bool:
    """Search on, for a fit that describes the data badly. Say if a better peak turned up."""
    before = search.peaks.log_mass.max()
    search.run(suspicious=True)
    return bool(search.peaks.log_mass.max() > before + 1)


def _near_peaks(search: Search) -> Named:
    z = Mixture.around(search.peaks, search.shares).draw(6, search.rng)
    return search.priors.named(search.priors.from_z(z))
