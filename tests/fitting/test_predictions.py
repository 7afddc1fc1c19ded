"""Predictions and plots, for models that are not a plain formula in x."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import bayeskit as bk
from bayeskit.errors import InputError
from bayeskit.fitting.checks import residuals
from tests.fitting.cases import DECAY, LINE, NOISE, U, X, decay, line

Y = decay(X, 20, 3) + 0.5 * NOISE


def by_steps(t, amplitude, tau):
    """A decay from t[0] that, like an ODE solver, needs its times in order and none twice."""
    if not (np.diff(t) * np.sign(t[-1] - t[0]) > 0).all():
        raise ValueError("The times are not sorted.")
    return amplitude * np.exp(-np.abs(t - t[0]) / tau)


def true_band(fit, t):
    return np.median(decay(np.asarray(t), *(x[:, None] for x in fit.draws.pooled().values())), 0)


@pytest.mark.parametrize("new", [[12, 15], [7.1], [15, 3.3, 3.3, 10]])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_model_that_starts_from_the_first_x_keeps_that_start(new, direction):
    fit = bk.fit(by_steps, direction * X, Y, priors=DECAY, errors=0.5)
    assert fit.predict(direction * np.array(new)).median == pytest.approx(true_band(fit, new))


def test_an_ode_predicts_beyond_its_data_but_not_before_its_start():
    def solved(t, tau):
        return integrate.odeint(lambda y, _: -y / tau, 20, t)[:, 0]

    fit = bk.fit(solved, X, Y, priors={"tau": U(1, 9)}, errors=0.5)
    exact = decay(np.array([12, 15]), 20, np.median(fit.draws["tau"]))
    assert fit.predict([12, 15]).median == pytest.approx(exact, rel=0.02)
    with pytest.raises(InputError, match="stays the same when points are added"):
        fit.predict([-1, 5])


@pytest.mark.parametrize(
    ("form", "times"),
    [
        (lambda t: {"t": t, "gain": 1}, lambda x: x["t"]),
        (lambda t: pd.DataFrame({"run": "a", "t": t}), lambda x: np.asarray(x["t"])),
        (lambda t: np.array([np.ones(len(t)), t]), lambda x: x[1]),
        (lambda t: np.column_stack([t, np.ones(len(t))]), lambda x: x[:, 0]),
        (lambda t: np.array(t, [("t", float)]), lambda x: x["t"]),
    ],
    ids=["dictionary", "data frame", "rows", "columns", "records"],
)
def test_the_start_is_kept_in_any_form_of_x(form, times):
    fit = bk.fit(lambda x, **p: by_steps(times(x), **p), form(X), Y, priors=DECAY, errors=0.5)
    new = np.array([4.4, 12, 15])
    assert fit.predict(form(new)).median == pytest.approx(true_band(fit, new))


@pytest.mark.parametrize(
    "shape",
    [lambda t: t - t.mean(), lambda t: np.cumsum(np.ones(t.size)) / 4, lambda t: t * t.size / 40],
    ids=["centred", "running sum", "size"],
)
@pytest.mark.parametrize("new", [[12, 15], X + 20], ids=["few", "as many"])
def test_a_model_that_new_points_would_change_is_refused(shape, new):
    fit = bk.fit(lambda t, **p: line(shape(t), **p), X, 2 * X + NOISE, priors=LINE, errors=1)
    with pytest.raises(InputError, match="stays the same when points are added"):
        fit.predict(new)
    assert fit.predict(X).median == pytest.approx(fit.predict().median)


def test_models_that_need_nothing_of_the_other_points_still_predict():
    """One holds an array as long as the data, one takes bin edges, and one a frame's index."""
    gains, edges = np.ones(40), {"edges": np.r_[X, 11]}
    for x, times, new, at in [
        (X, lambda x: x * gains, X + 1, X + 1),
        (edges, lambda x: x["edges"][:-1], {"edges": [2, 3, 4]}, [2, 3]),
        (
            pd.DataFrame({"a": gains}, X),
            lambda x: x.index.values,
            pd.DataFrame({"a": 1}, [2.5]),
            [2.5],
        ),
    ]:
        fit = bk.fit(lambda x, t=times, **p: decay(t(x), **p), x, Y, priors=DECAY, errors=0.5)
        assert fit.predict(new).median == pytest.approx(true_band(fit, at), rel=0.01)


def test_a_model_that_needs_even_steps_predicts_on_a_finer_grid():
    def summed(t, slope, intercept):
        return intercept + slope * (t[1] - t[0]) * np.arange(t.size)

    fit, grid = bk.fit(summed, X, 2 * X + NOISE, priors=LINE, errors=1), np.linspace(0, 12, 97)
    exact = np.polyval(np.polyfit(X, 2 * X + NOISE, 1), grid)
    assert fit.predict(grid).median == pytest.approx(exact, abs=0.05)
    with pytest.raises(InputError, match="stays the same when points are added"):
        fit.predict(grid + 1)


def test_one_infinite_prediction_spoils_no_other():
    priors = {"scale": U(0, 50), "index": U(-3, 6)}
    fit = bk.fit(
        lambda x, scale, index: scale * x**index, X + 1, 5 / (X + 1), priors=priors, errors=0.05
    )
    assert fit.predict([0, 1, 2]).median == pytest.approx([np.inf, 5, 2.5], abs=0.02)


def test_a_negative_rate_has_no_counts():
    fit = bk.fit(
        line, X, np.round(50 - 4 * X), priors=LINE | {"intercept": U(0, 99)}, noise="poisson"
    )
    with pytest.raises(InputError, match="rates of zero or more"):
        fit.predict([20], noise=True)


def drawn_curve(fit):
    (curve,) = (each for each in fit.plot().axes[0].lines if each.get_label() == "Fit")
    assert curve.get_linestyle() == "-"
    return curve.get_data()


def test_the_plot_of_a_centred_model_is_the_fitted_line():
    t = X**2 / 10
    fit = bk.fit(lambda t, **p: line(t - t.mean(), **p), t, 2 * t + NOISE, priors=LINE, errors=1)
    x, y = drawn_curve(fit)
    assert y == pytest.approx(np.polyval(np.polyfit(t, 2 * t + NOISE, 1), x), abs=0.05)


def orbits(count):
    def wave(t, size):
        return size * np.sin(2 * np.pi * count * t)

    t = np.r_[0, np.random.default_rng(0).random(38), 1]
    return bk.fit(wave, t, wave(t, 5) + 0.1 * NOISE, priors={"size": U(0, 10)}, errors=0.1)


@pytest.mark.parametrize("count", [517, 599, 20_000])
def test_too_many_cycles_to_draw_become_their_envelope(count):
    (envelope,) = orbits(count).plot().axes[0].patches
    high, _, low = envelope.get_data()
    assert high == pytest.approx(5, abs=0.15) and low == pytest.approx(-5, abs=0.15)


def test_every_narrow_dip_is_drawn():
    def transits(t, depth):
        return 1 - depth * (t % 0.1 > 0.0995)

    t = np.r_[np.linspace(0, 1, 36), 0.0996, 0.0997, 0.0998, 0.0999]
    fit = bk.fit(
        transits, t, transits(t, 0.5) + 0.01 * NOISE, priors={"depth": U(0, 1)}, errors=0.01
    )
    _, y = drawn_curve(fit)
    assert np.sum(np.diff(y) < -0.4) == 10


def test_the_residuals_of_many_points_are_tested_in_little_memory(monkeypatch):
    peaks, examine = [], residuals.examine

    def measured(scores, *others):
        tracemalloc.start()
        found = examine(scores, *others)
        peaks.append(scores.nbytes + tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        return found

    monkeypatch.setattr(residuals, "examine", measured)
    x = np.linspace(0, 1, 200_000)
    y = 2 * x + stats.norm.rvs(size=x.size, random_state=0)
    assert bk.fit(lambda x, slope: slope * x, x, y, priors={"slope": U(0, 9)}, errors=1).ok
    assert 0 < max(peaks) < 100e6  # One copy of 48 draws' residuals would be 77 MB.
