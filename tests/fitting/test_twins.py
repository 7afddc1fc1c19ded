"""Models with several solutions that no swap of labels relates, against each peak's own mass."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import bayeskit as bk
from tests.fitting.cases import LU, U

X = np.linspace(0, 20, 150)
UNEVEN = np.sort(np.random.default_rng(2).uniform(0, 100, 50))


def line(x, centre):
    return np.exp(-0.5 * ((x - centre) / 0.2) ** 2)


def with_a_ratio(x, size, ratio, first, second):
    return size * (line(x, first) + ratio * line(x, second))


def with_a_separation(x, a, b, centre, separation):
    return a * line(x, centre) + b * line(x, centre + separation)


def with_a_share(t, share, first, second):
    return share * np.cos(first * t) + (1 - share) * np.cos(second * t)


def sawtooth(t, size, period, epoch):
    return size * ((t - epoch) / period % 1)


def modulated(t, size, carrier, depth, rate, phase):
    return size * np.sin(np.pi * carrier * t + depth * np.sin(np.pi * rate * t) + phase)


# Each has its x, its noise, its priors in the model's order, and a guess at every peak.
CASES = {
    with_a_ratio: (
        X,
        0.05,
        {"size": LU(0.01, 100), "ratio": LU(0.01, 100), "first": U(0, 20), "second": U(0, 20)},
        [[2, 0.3, 5, 15], [0.6, 1 / 0.3, 15, 5]],
    ),
    with_a_separation: (
        X,
        0.005,
        {"a": U(0, 5), "b": U(0, 5), "centre": U(0, 20), "separation": U(-15, 30)},
        [[2, 0.6, 8, 5], [0.6, 2, 13, -5]],
    ),
    with_a_share: (
        X,
        0.05,
        {"share": U(0, 1), "first": U(0, 10), "second": U(0, 10)},
        [[0.75, 2, 5], [0.25, 5, 2]],
    ),
    sawtooth: (
        UNEVEN,
        0.003,
        {"size": U(0, 5), "period": LU(1, 30), "epoch": U(0, 30)},
        [[1, 2.794, 2.19 + 2.794 * cycle] for cycle in range(10)],
    ),
    modulated: (
        X,
        0.3,
        {"size": U(0, 3), "carrier": U(0, 6), "depth": U(0, 10), "rate": U(0, 2)}
        | {"phase": U(0, 2 * np.pi)},
        [[1, 2.9, 4.5, 0.55, 1]],
    ),
}


def log_mass(model, x, y, noise, priors, guess):
    """Integrate over the one peak near `guess`, by importance sampling."""
    errors = np.full(y.size, noise)
    best, cov = optimize.curve_fit(model, x, y, guess, errors, absolute_sigma=True)
    sd = np.sqrt(np.diag(cov))
    proposal = stats.multivariate_t(0 * best, cov / np.outer(sd, sd), df=5, seed=0)
    z = proposal.rvs(10_000)
    columns = (best + z * sd).T
    logs = stats.norm.logpdf(y, model(x, *columns[..., None]), noise).sum(axis=1)
    logs += sum(prior.logpdf(each) for prior, each in zip(priors.values(), columns, strict=True))
    return special.logsumexp(logs - proposal.logpdf(z)) + np.log(sd).sum() - np.log(len(z))


@pytest.mark.parametrize("model", CASES)
def test_every_solution_is_counted(model):
    x, noise, priors, peaks = CASES[model]
    y = model(x, *peaks[0]) + np.random.default_rng(0).normal(0, noise, x.size)
    exact = special.logsumexp([log_mass(model, x, y, noise, priors, peak) for peak in peaks])
    fit = bk.fit(model, x, y, priors=priors, errors=noise, progress=False)
    assert fit.converged and fit.log_evidence == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("seed", [0, 4])
def test_each_arm_of_a_cross_is_found_for_two_decays_that_look_like_one(seed):
    """Either decay can be the faint one, and then be either far faster or far slower."""
    t, noise, lifetime = np.linspace(0, 10, 40), 0.1, LU(0.03, 100)
    y = 1 + 10 * np.exp(-t) + 5 * np.exp(-t / 1.5) + np.random.default_rng(3).normal(0, noise, 40)

    def terms(first, second, level, a, b):
        mean = level + a * np.exp(-t / first) + b * np.exp(-t / second)
        return -0.5 * ((y - mean) / noise) ** 2 - np.log(noise * np.sqrt(2 * np.pi))

    priors = {"first": lifetime, "second": lifetime, "level": stats.norm(0, 5)}
    priors |= {"a": stats.norm(0, 20), "b": U(0, 50)}
    fit = bk.infer(terms, priors=priors, rng=seed)

    grid = lifetime.ppf((np.arange(600) + 0.5) / 600)
    decays, logs = np.exp(-t / grid[:, None]), []
    for decay in decays:  # The level and a join the noise, and b is integrated over its range.
        cov = noise**2 * np.eye(40) + 5**2 + 20**2 * np.outer(decay, decay)
        weighed = np.linalg.solve(cov, decays.T).T
        sd = np.vecdot(weighed, decays) ** -0.5
        b = weighed @ y * sd**2
        inside = stats.norm.sf(0, b, sd) - stats.norm.sf(50, b, sd) + 1e-300
        gain = (b / sd) ** 2 / 2 + np.log(inside * sd * np.sqrt(2 * np.pi) / 50)
        logs.append(stats.multivariate_normal.logpdf(y, cov=cov) + gain)
    exact = special.logsumexp(logs) - 2 * np.log(grid.size)
    assert fit.converged and fit.log_evidence == pytest.approx(exact, abs=0.05)
    share = special.softmax(logs)[:, grid < 0.15].sum()
    assert np.mean(fit.draws["second"] < 0.15) == pytest.approx(share, abs=0.025)
