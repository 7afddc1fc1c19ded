"""Modes, ridges, symmetries and awkward functions."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import bayeskit as bk
from tests.fitting.cases import (
    DECAY,
    LINE,
    LU,
    NOISE,
    U,
    X,
    assert_matches_quadrature,
    decay,
    fit_decay,
    line,
    quadrature,
)


def test_modes_of_very_different_widths_get_their_weights():
    shares, centres, widths = (
        np.array([0.6, 0.3, 0.1]),
        np.array([-5, 0, 6]),
        np.array([0.3, 0.03, 0.1]),
    )

    def log_likelihood(a, b):
        parts = zip(shares, centres, widths, strict=True)
        return special.logsumexp(
            [
                np.log(s / (2 * np.pi * w**2)) - ((a - c) ** 2 + b**2) / (2 * w**2)
                for s, c, w in parts
            ],
            axis=0,
        )

    fit = bk.infer(log_likelihood, priors={"a": U(-10, 20), "b": U(-5, 10)})
    assert fit.log_evidence == pytest.approx(-np.log(200), abs=0.02)
    assert [share for share, _ in fit.modes()] == pytest.approx(shares, abs=0.01)
    assert "separate solutions" in fit.verdict


def test_a_sinusoid_on_sparse_nights_has_hundreds_of_modes():
    rng = np.random.default_rng(5)
    t = rng.choice(1000, 30, replace=False) - 500 + rng.uniform(0, 0.2, 30)
    y = 0.9 * np.sin(2 * np.pi * 0.137 * t + 2) + rng.normal(size=30)
    priors = {"f": U(0.002, 0.498), "a": stats.norm(0, 2), "b": stats.norm(0, 2)}

    def model(t, f, a, b):
        return a * np.sin(2 * np.pi * f * t) + b * np.cos(2 * np.pi * f * t)

    fit = bk.fit(model, t, y, priors=priors, errors=1)
    f = np.linspace(0.002, 0.5, 40_000)[:, None]
    waves = np.stack([model(t, f, 1, 0), model(t, f, 0, 1)], axis=1)
    precision, pull = waves @ waves.mT + np.eye(2) / 4, (waves @ y)[..., None]
    logs = (pull.mT @ np.linalg.solve(precision, pull)).ravel() / 2
    logs += stats.norm.logpdf(y).sum() - np.linalg.slogdet(4 * precision)[1] / 2
    assert fit.log_evidence == pytest.approx(special.logsumexp(logs) - np.log(f.size), abs=0.02)
    top = f[logs.argmax()]
    weight = special.softmax(logs)[np.abs(f - top).ravel() < 0.001].sum()
    assert np.mean(np.abs(fit.draws["f"] - top) < 0.001) == pytest.approx(weight, abs=0.01)


def test_the_lighthouse():
    flashes = 1 + 2 * np.random.default_rng(1).standard_cauchy(50)
    priors = {"place": U(-20, 40), "distance": U(0, 20)}

    def terms(place, distance):
        return stats.cauchy.logpdf(flashes, place, distance)

    assert_matches_quadrature(bk.infer(terms, priors=priors), terms, priors)


def test_a_thin_ring_is_followed_all_the_way_round():
    priors = dict.fromkeys("ab", U(-2, 4))
    fit = bk.infer(lambda a, b: -0.5 * ((np.hypot(a, b) - 1) / 0.001) ** 2, priors=priors)
    assert fit.log_evidence == pytest.approx(np.log((2 * np.pi) ** 1.5 * 0.001 / 16), abs=0.02)
    assert np.mean(fit.draws["a"] > fit.draws["b"]) == pytest.approx(0.5, abs=0.05)


def test_the_axes_of_a_round_spot_are_not_labels():
    priors = dict.fromkeys(["x1", "x2", "x3", "x4"], U(-10, 20))
    fit = bk.infer(lambda **x: -sum(each**2 for each in x.values()) / 2, priors=priors)
    assert [x.mean() for x in fit.draws.values()] == pytest.approx([0] * 4, abs=0.1)


@pytest.mark.parametrize("ordered", [(), ["tau1", "tau2"]])
def test_a_lone_pair_is_put_in_order_only_on_request_and_has_one_evidence(ordered):
    def model(t, tau1, tau2):
        return decay(t, 5, tau1) + decay(t, 5, tau2)

    y, priors = model(X, 0.7, 5) + 0.1 * NOISE, dict.fromkeys(["tau1", "tau2"], LU(0.1, 100))
    fit = bk.fit(model, X, y, priors=priors, errors=0.1, ordered=ordered)
    spans = {"tau1": (0.4, 1), "tau2": (4, 6)}
    one, *_ = quadrature(lambda **p: stats.norm.logpdf(y, model(X, **p), 0.1), priors, spans)
    share = np.mean(fit.draws["tau1"] < fit.draws["tau2"])
    assert share == (1 if ordered else pytest.approx(0.5, abs=0.04))
    assert ("try ordered=['tau1', 'tau2']" in fit.verdict) != bool(ordered)
    assert fit.log_evidence == pytest.approx(one + np.log(2), abs=0.02)


def test_a_phase_near_zero_is_an_angle():
    y = np.cos(X) + 0.3 * NOISE
    fit = bk.fit(
        lambda x, phase: np.cos(x + phase), X, y, priors={"phase": U(0, 2 * np.pi)}, errors=0.3
    )
    assert "an angle" in repr(fit)
    assert_matches_quadrature(
        fit,
        lambda phase: stats.norm.logpdf(y, np.cos(X + phase), 0.3),
        {"phase": U(-np.pi, 2 * np.pi)},
    )


def test_a_likelihood_with_a_cliff():
    x = np.random.default_rng(0).uniform(0, 3, 30)
    fit = bk.infer(
        lambda top: np.where(x < top, -np.log(top), -np.inf), priors={"top": LU(0.1, 100)}
    )
    assert fit.log_evidence == pytest.approx(np.log(x.max() ** -30 / 30 / np.log(1000)), abs=0.02)


@pytest.mark.parametrize("sqrt", [np.sqrt, math.sqrt])
def test_a_model_that_is_undefined_over_half_the_prior(sqrt):
    y = 2 * X + NOISE
    fit = bk.fit(lambda x, a: sqrt(a) * x, X, y, priors={"a": U(-10, 20)}, errors=1)
    spans, priors = {"a": (3, 5)}, {"a": U(-10, 20)}
    exact, *_ = quadrature(lambda a: stats.norm.logpdf(y, np.sqrt(a) * X), priors, spans)
    assert fit.log_evidence == pytest.approx(exact, abs=0.04)  # A looped model aims at 0.012.


def test_a_model_that_broadcasts_wrongly_is_run_in_a_loop():
    def model(t, amplitude, tau):
        curve = np.exp(-t / tau)
        return amplitude * curve / curve.max() * len(curve) / 40

    fit = bk.fit(model, X, decay(X, 20, 3) + 0.5 * NOISE, priors=DECAY, errors=0.5)
    assert fit.log_evidence == pytest.approx(fit_decay().log_evidence, abs=0.04)


def test_an_ode_through_a_pool():
    def model(t, amplitude, tau):
        return integrate.odeint(lambda y, t: -y / tau, amplitude, t)[:, 0]

    with ThreadPoolExecutor(1) as pool:
        y = decay(X, 20, 3) + 0.5 * NOISE
        fit = bk.fit(model, X, y, priors=DECAY, errors=0.5, pool=pool, progress=False)
    assert fit.log_evidence == pytest.approx(fit_decay().log_evidence, abs=0.04)
    assert fit.predict().median == pytest.approx(fit_decay().predict().median, abs=0.05)


@pytest.mark.parametrize("kind", [dict, pd.DataFrame])
def test_two_predictors_stay_in_their_rows(kind):
    rng = np.random.default_rng(6)
    x = kind({"x": rng.uniform(0, 10, 40), "T": rng.normal(20, 3, 40)})
    y = 2 * x["x"] + 0.5 * x["T"] + 0.1 * NOISE
    priors = dict.fromkeys("ab", U(-10, 20))
    fit = bk.fit(lambda x, a, b: a * x["x"] + b * x["T"], x, y, priors=priors, errors=0.1)
    assert fit.ok and fit.draws["b"].mean() == pytest.approx(0.5, abs=0.01)


def test_a_model_that_changes_x_does_no_harm():
    def model(x, slope, intercept):
        x -= 5
        return line(x, slope, intercept)

    fit = bk.fit(model, X, 2 * X + 0.1 * NOISE, priors=LINE, errors=0.1)
    assert X[0] == 0 and fit.draws["intercept"].mean() == pytest.approx(10, abs=0.1)


def test_a_seed_repeats_a_fit():
    one, same, other = (fit_decay(rng=seed).draws["tau"] for seed in (1, 1, 2))
    assert (one == same).all() and (one != other).any()


@pytest.mark.parametrize("seed", range(8))
def test_a_daily_alias_is_never_missed(seed):
    rng = np.random.default_rng(1)
    t = rng.choice(1000, 30, replace=False) - 500.0  # Whole days, so f and 1 - f fit alike.
    y = 2 * np.sin(2 * np.pi * 0.137 * t + 2) + rng.normal(size=30)
    priors = {"a": U(0, 10), "f": U(0.002, 0.996), "phase": U(0, 2 * np.pi)}

    def model(t, a, f, phase):
        return a * np.sin(2 * np.pi * f * t + phase)

    fit = bk.fit(model, t, y, priors=priors, errors=1, rng=seed)
    assert np.mean(fit.draws["f"] > 0.5) == pytest.approx(0.5, abs=0.02)


def test_four_points_leave_hundreds_of_modes_that_fill_the_prior():
    t, y = np.array([-410.0, -95, 12, 493]), np.array([5.0, -8, 3, 7])
    priors = {"period": LU(2, 5000), "a": stats.norm(0, 10), "b": stats.norm(0, 10)}

    def model(t, period, a, b):
        return a * np.cos(2 * np.pi * t / period) + b * np.sin(2 * np.pi * t / period)

    fit = bk.fit(model, t, y, priors=priors, errors=3)
    periods = np.geomspace(2, 5000, 100_000)[:, None]
    waves = np.stack([model(t, periods, 10, 0), model(t, periods, 0, 10)], axis=2)
    cov = waves @ waves.mT + 9 * np.eye(4)
    logs = -(np.linalg.solve(cov, y) @ y + np.linalg.slogdet(2 * np.pi * cov)[1]) / 2
    assert fit.converged
    assert fit.log_evidence == pytest.approx(np.log(np.exp(logs).mean()), abs=0.02)
