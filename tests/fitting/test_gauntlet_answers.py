"""The gauntlet's answers against a second method, and its judge against made-up fits."""

from dataclasses import replace
from math import factorial
from types import SimpleNamespace

import emcee
import numpy as np
import pytest
from scipy import special, stats

from benchmarks.gauntlet import FAMILIES
from benchmarks.gauntlet.cases import without_labels
from benchmarks.gauntlet.exact.lattice import Axis, integrate

# Seeds whose answers are cheap, and whose truth lies in a mode that sampling can measure.
SEEDS = {
    "seasons": 7,
    "runs": 10,
    "pulsator": 4,
    "sinusoids": 1,
    "chirp": 1,
    "transits": 0,
    "eclipse": 12,
    "steps": 6,
    "line": 1,
    "doublet": 0,
    "mixture": 3,
    "odes": 5,
    "unseen1": 0,
    "unseen2": 0,
    "unseen3": 2,
    "unseen4": 1,
}
SAMPLING_TOLERANCE = 0.08  # In ln Z: four times the error of the importance sampling below.


@pytest.fixture(autouse=True)
def with_an_empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GAUNTLET_CACHE", str(tmp_path))


def log_likelihood(problem, values):
    try:
        columns = {name: value[:, None] for name, value in values.items()}
        return problem.log_terms(**columns).sum(axis=-1)
    except (ValueError, TypeError):  # An ODE solver takes one set of parameters at a time.
        rows = (dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True))
        return np.array([problem.log_terms(**row).sum() for row in rows])


def sampled_log_mass(problem, region, steps=200, draws=5000):
    """Return ln Z of a region, from the very likelihood and priors that the fitter is given.

    Walkers spread from the truth, in the cube of the priors' quantiles, and shape an
    importance sampler. They keep the truth's order of labels, which stands for all orders.
    """
    rng, priors = np.random.default_rng(0), problem.priors
    order = sorted(problem.alike, key=problem.truth.get)

    def log_density(cube):
        inside = cube.clip(1e-12, 1 - 1e-12)
        values = {name: priors[name].ppf(u) for name, u in zip(priors, inside.T, strict=True)}
        allowed = (inside == cube).all(axis=1)
        allowed &= region.holds(without_labels(values, problem)[region.name])
        for lower, upper in zip(order, order[1:], strict=False):
            allowed &= values[lower] < values[upper]
        return np.where(allowed, log_likelihood(problem, values), -np.inf)

    truth = np.clip([prior.cdf(problem.truth[name]) for name, prior in priors.items()], 1e-3, 0.999)
    start = rng.normal(truth, 1e-5, (8 * truth.size, truth.size))
    walkers = emcee.EnsembleSampler(*start.shape, log_density, vectorize=True)
    walkers.run_mcmc(emcee.State(start, random_state=np.random.RandomState(0).get_state()), steps)
    points = walkers.get_chain(discard=2 * steps // 3, flat=True)
    proposal = stats.multivariate_t(points.mean(axis=0), 1.2 * np.cov(points.T), df=4)
    points = proposal.rvs(draws, random_state=rng)
    log_weights = log_density(points) - proposal.logpdf(points)
    return special.logsumexp(log_weights) + np.log(factorial(len(order)) / draws)


def region_of_truth(problem, answer):
    truth = without_labels(problem.truth, problem)
    holding = [region for region in answer.regions if region.holds(truth[region.name])]
    return min(holding, key=lambda region: region.probability)


def error_against_sampling(problem, answer):
    region = region_of_truth(problem, answer)
    expected = answer.log_evidence + np.log(region.probability)
    return abs(sampled_log_mass(problem, region) - expected)


def test_every_family_is_checked():
    assert set(SEEDS) == set(FAMILIES)


@pytest.mark.parametrize(("name", "seed"), SEEDS.items())
def test_an_answer_agrees_with_sampling_and_with_a_finer_lattice(name, seed):
    case = FAMILIES[name](seed)
    answer = case.answer()
    assert case.problem.solve(1.5).log_evidence == pytest.approx(answer.log_evidence, abs=0.01)
    assert error_against_sampling(case.problem, answer) < SAMPLING_TOLERANCE


def test_a_prior_of_the_wrong_width_is_detected():
    """Negative control: the comparison with sampling is able to fail."""
    case = FAMILIES["pulsator"](SEEDS["pulsator"])
    wider = replace(case.problem, priors=case.problem.priors | {"drift": stats.norm(0, 0.65)})
    assert error_against_sampling(wider, case.answer()) > SAMPLING_TOLERANCE


def test_the_lattice_weighs_a_needle_between_its_first_cells():
    def needle_and_hill(x, y):
        needle = np.log(0.2) + stats.norm.logpdf(x, 0.2, 1e-4) + stats.norm.logpdf(y, 0.3, 1e-4)
        hill = np.log(0.8) + stats.norm.logpdf(x, 0.7, 3e-4) + stats.norm.logpdf(y, 0.6, 3e-4)
        return np.logaddexp(needle, hill)[:, 0]

    answer = integrate(needle_and_hill, [Axis(name, stats.uniform(), 0.05) for name in "xy"], 1)
    assert answer.log_evidence == pytest.approx(0, abs=1e-3)
    assert [r.probability for r in answer.regions] == pytest.approx([0.2, 0.8] * 2, abs=3e-3)


def test_the_judge_wants_the_evidence_and_every_mode_but_only_of_a_converged_fit():
    case = FAMILIES["seasons"](0)
    answer = case.answer()
    middles = [(region.low + region.high) / 2 for region in answer.regions]
    periods = np.repeat(middles, [round(100 * region.probability) for region in answer.regions])
    all_but_one = periods[periods != middles[0]]
    assert all_but_one.size

    def wrong(periods, error=0.0, converged=True):
        draws = dict.fromkeys(case.problem.priors, periods)
        log_evidence = answer.log_evidence + error
        fit = SimpleNamespace(
            draws=draws, log_evidence=log_evidence, converged=converged, verdict=""
        )
        return case.judge(fit).wrong

    assert not wrong(periods, error=0.09)
    assert wrong(periods, error=-0.11) and wrong(periods, error=np.nan) and wrong(all_but_one)
    assert not wrong(all_but_one, error=5, converged=False)
