"""Solve a problem, check the answer, and make it a `Fit`."""

import numpy as np

from bayeskit.draws import Draws
from bayeskit.fitting import wording
from bayeskit.fitting.checks import verdict
from bayeskit.fitting.checks.influence import Influence, influence, separate
from bayeskit.fitting.checks.residuals import THRESHOLD, Residuals, examine
from bayeskit.fitting.curves import Curves
from bayeskit.fitting.engine import Solution, solve
from bayeskit.fitting.likelihood import Likelihood, ModelLikelihood
from bayeskit.fitting.result import Fit, modes
from bayeskit.formatting import listed
from bayeskit.inputs import Array

SHAPE = (4, 1000)
ONE_MODE = "To quote one, see fit.modes(), and fit again with a prior that holds only that one."
PASSED = "The computation is sound, and the residuals look like the noise that was assumed."


def analyse(
    likelihood: Likelihood, curves: Curves, defaults: list[str], rng: np.random.Generator
) -> Fit:
    """Return the fit. `defaults` names the parameters whose priors the user did not give."""
    priors, residuals = likelihood.priors, None

    def fits_badly(theta: Array) -> bool:
        nonlocal residuals
        residuals = _residuals(likelihood, theta, curves, rng)
        return residuals is not None and min(residuals.p_values.values()) < THRESHOLD / 10

    sample = solve(likelihood, fits_badly, rng)
    theta, weighted = sample.draws, sample.weighted
    arrays = {name: x.reshape(SHAPE) for name, x in zip(priors.names, theta.T, strict=True)}
    doubts = [f"The computation is not sound: {sample.doubt}."] * bool(sample.doubt)
    draws = Draws(arrays, sampler="fit", sampled=priors.names, doubts=doubts)
    useful = np.flatnonzero(sample.weights > 0)[-20_000:]
    influences = {
        name: influence(
            prior,
            theta[:, i],
            weighted[useful, i],
            sample.weights[useful],
            default=name in defaults,
        )
        for i, (name, prior) in enumerate(priors.each.items())
    }
    fault, remarks = _judge(sample, residuals, influences, curves)
    remarks = _solutions(draws, sample) + remarks
    passed = (
        PASSED
        if residuals
        else "The computation is sound. Checking the likelihood against the data is left to you."
    )
    findings = " ".join([fault.finding if fault else PASSED * bool(residuals), *remarks])
    curves.stored["first"] = curves.first_draw(draws)
    return Fit(
        draws=draws,
        converged=not sample.doubt,
        ok=fault is None,
        verdict=" ".join([*(fault or [passed]), *remarks]),
        log_evidence=sample.log_evidence,
        log_evidence_error=sample.error,
        method=sample.method,
        priors=influences,
        fixed=priors.fixed,
        equation=wording.equation(curves.model),
        findings=findings.replace(f" {ONE_MODE}", "").strip(),
        curves=curves,
    )


def _residuals(
    likelihood: Likelihood, theta: Array, curves: Curves, rng: np.random.Generator
) -> Residuals | None:
    if not isinstance(likelihood, ModelLikelihood) or curves.data is None:
        return None
    named = likelihood.priors.named
    scores = likelihood.in_chunks(
        lambda rows: likelihood.noise.scores(named(rows), rng), theta[:48]
    )
    free = len(set(likelihood.caller.names) & set(likelihood.priors.names))
    return examine(scores, likelihood.predict(named(theta[:1]))[0], curves.data.columns, free)


def _judge(
    sample: Solution, residuals: Residuals | None, priors: dict[str, Influence], curves: Curves
) -> tuple[verdict.Fault | None, list[str]]:
    """Return the most basic fault, and remarks that are no fault."""
    if sample.doubt:
        advice = "Try narrower priors, or fixing one of any two parameters that do the same job."
        return verdict.Fault(f"The computation is not sound: {sample.doubt}.", advice), []
    fault, remarks = verdict.strain(priors), verdict.prior_remarks(priors)
    if residuals and curves.data and curves.options:
        fault = fault or verdict.misfit(residuals, curves.data, curves.options)
        free = sum(name in curves.arguments for name in priors)
        remarks += (
            [] if fault else verdict.error_remarks(residuals, curves.data, curves.options, free)
        )
    return fault, remarks + [f"It needed {sample.method}."] * ("dynesty" in sample.method)


def _solutions(draws: Draws, sample: Solution) -> list[str]:
    remarks = []
    if len(found := modes(draws)) > 1:
        name = max(draws, key=lambda key: separate(draws[key].ravel()).size)
        places = [f"{medians[name]:.5g} ({share:.0%})" for share, medians in found]
        remarks.append(
            f"There are separate solutions, with {name} near {listed(places)}. {ONE_MODE}"
        )
    for names in sample.orders:
        order = " < ".join(names)
        remarks.append(f"Components that can swap their labels are given with {order}.")
    return remarks
