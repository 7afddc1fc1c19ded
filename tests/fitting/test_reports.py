"""What a fit says: limits, modes, patterns, its draws' summary, and how a notebook shows it."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from scipy import integrate

import bayeskit as bk
from bayeskit.fitting import steps
from tests.fitting.cases import DECAY, LINE, NOISE, U, X, decay, fit_decay, line


@pytest.mark.parametrize("signal", [30, 0.6])
def test_a_detection_with_a_long_tail_is_no_upper_limit(signal):
    priors = {"efficiency": U(0, 1), "flux": U(0, 1e4 * signal / 30)}
    y = np.full(40, signal) + NOISE - NOISE.mean()  # At 190 sd from zero, and at 3.8.
    fit = bk.fit(
        lambda x, efficiency, flux: efficiency * flux + 0 * x, X, y, priors=priors, errors=1
    )
    assert "upper limit" not in repr(fit)


def test_each_element_of_an_array_has_its_own_limit():
    fit = fit_decay().derive(pair=lambda tau: tau * np.array([1, 10]))
    assert fit.upper_limit("pair") == pytest.approx(fit.upper_limit("tau") * np.array([1, 10]))


def test_a_fixed_parameter_can_be_derived_from():
    fit = fit_decay(priors=DECAY | {"amplitude": 20}).derive(
        area=lambda amplitude, tau: amplitude * tau
    )
    assert fit.draws["area"] == pytest.approx(20 * fit.draws["tau"])


def test_modes_are_divided_along_every_parameter():
    def four(a, b):
        return -50 * ((abs(a) - 3) ** 2 + (abs(b) - 5) ** 2)

    fit = bk.infer(four, priors={"a": U(-10, 20), "b": U(-11, 22)})
    found = {(round(at["a"]), round(at["b"])): share for share, at in fit.modes()}
    assert found == pytest.approx({(a, b): 0.25 for a in (-3, 3) for b in (-5, 5)}, abs=0.03)
    assert "with (a, b) near (" in fit.verdict


def test_parallel_ridges_are_two_modes_and_a_bent_one_is_one():
    priors = {"a": U(-10, 20), "b": U(-11, 22)}
    two = bk.infer(lambda a, b: -200 * (abs(a - b) - 0.5) ** 2 - (a + b) ** 2 / 8, priors=priors)
    gaps = sorted(at["a"] - at["b"] for _, at in two.modes())
    assert gaps == pytest.approx([-0.5, 0.5], abs=0.05)
    bent = bk.infer(
        lambda a, b: -200 * (b - a - 0.5 * np.sin(2 * a)) ** 2 - a**2 / 2, priors=priors
    )
    assert len(bent.modes()) == 1


@pytest.mark.parametrize("labels", [[0, 1], ["real", "imaginary"]])
def test_stacked_curves_with_wavy_residuals_never_pass(labels):
    x = {"t": np.r_[X, X], "part": np.repeat(labels, 40)}
    wave = np.sin(3 * X)
    y = line(x["t"], 2, 1) + np.r_[wave, -wave] + 0.2 * np.r_[NOISE, NOISE[::-1]]
    tries = [{}, {"noise": "correlated", "along": "t"}]
    if labels == [0, 1]:
        tries.append({"noise": "correlated", "along": "part"})
    for options in tries:
        fit = bk.fit(lambda x, **p: line(x["t"], **p), x, y, priors=LINE, **options)
        assert not fit.ok and "pattern" in fit.verdict and "correlated" not in fit.verdict


def test_a_drift_that_two_instruments_share_is_still_sent_to_correlated_noise():
    x, y = {"t": X, "run": np.arange(40) % 2}, line(X, 2, 1) + 1.5 * np.sin(X) + 0.5 * NOISE
    first, second = (
        bk.fit(lambda x, **p: line(x["t"], **p), x, y, priors=LINE, errors=0.5, **options)
        for options in ({}, {"noise": "correlated", "along": "t"})
    )
    assert 'noise="correlated", along="t"' in first.verdict and second.ok


def test_a_solver_at_its_default_tolerance_is_remarked_on():
    def loose(t, tau):
        return integrate.solve_ivp(lambda _, y: -y / tau, (0, 1), [20], t_eval=t).y[0]

    def tight(t, tau):
        return integrate.solve_ivp(lambda _, y: -y / tau, (0, 1), [20], t_eval=t, rtol=1e-6).y[0]

    t = X / 10
    y, priors = decay(t, 20, 3) + 0.5 * NOISE, {"tau": U(1, 9)}
    assert "Give it rtol=" in bk.fit(loose, t, y, priors=priors, errors=0.5).verdict
    assert "rtol" not in bk.fit(tight, t, y, priors=priors, errors=0.5).verdict


def test_a_fits_draws_have_their_weights_ess_and_no_rhat(monkeypatch):
    solve, weights = steps.solve, []

    def watched(*arguments, **options):
        solution = solve(*arguments, **options)
        weights.append(solution.weights / solution.weights.sum())
        return solution

    monkeypatch.setattr(steps, "solve", watched)
    fit = fit_decay().derive(rate=lambda tau: 1 / tau)
    fit.save("fit")
    summary, ess = (
        bk.diagnostics.summary(bk.load("fit").draws),
        min(1 / np.sum(weights[0] ** 2), 4000),
    )
    row = summary["rate"]
    assert row["ess_bulk"] == pytest.approx(ess) and np.isnan(row["rhat"])
    assert row["mcse"] == pytest.approx(row["sd"] / np.sqrt(ess))
    assert summary.ok and "R-hat" not in repr(summary).splitlines()[0]


def test_a_cells_last_line_shows_one_figure_or_text_that_can_be_pasted(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(Path(bk.__file__).parents[1]))
    setup = """
import bayeskit as bk, matplotlib.pyplot as plt
from scipy import stats
fit = bk.fit(lambda x, a: a * x, [1, 2, 3], [2, 4, 6.1], priors={"a": stats.norm()}, errors=1)
"""
    figures = [
        "fit.plot()",
        "fig = fit.plot()",
        "fit.plot(); plt.show()",
        "bk.savefig(fit.plot(), 'a')",
    ]
    texts = ["fit.report()", "print(fit.report())", "fit.latex()", "print(fit.latex())"]
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, [setup, *figures, *texts])]
    )
    NotebookClient(notebook, kernel_name="python3").execute()
    outputs = {cell.source: cell.outputs for cell in notebook.cells}
    for source in figures:
        assert sum("image/png" in each.get("data", {}) for each in outputs[source]) == 1, source
    for source in texts[::2]:
        assert outputs[source][0].data["text/plain"] + "\n" == outputs[f"print({source})"][0].text
