"""The steps of a fit: try the function, solve, check the answer, and make it a `Fit`."""

from collections.abc import Collection
from typing import Any

from bayeskit.blas import one_blas_thread
from bayeskit.draws import Draws
from bayeskit.errors import refusal
from bayeskit.fitting import wording
from bayeskit.fitting.checks.influence import influences
from bayeskit.fitting.checks.residuals import Examiner
from bayeskit.fitting.checks.verdict import judge, unsound
from bayeskit.fitting.curves import Curves
from bayeskit.fitting.engine import Solution, solve
from bayeskit.fitting.likelihood import Likelihood
from bayeskit.fitting.result import Fit
from bayeskit.inputs import as_rng

MOST_PARAMETERS = 50  # Beyond this, importance sampling needs more draws than can be had.
TRIALS = 500  # Draws from the prior, among which the function must work for a few.
CHAINS = 4  # The draws are dealt into rows, to be shaped like any sampler's.


def run(likelihood: Likelihood, defaults: Collection[str], rng: Any) -> Fit:
    """Return the fit. `defaults` names the parameters whose priors the user did not give."""
    priors, caller, noise = likelihood.priors, likelihood.caller, likelihood.noise
    rng = as_rng(rng)
    if priors.size > MOST_PARAMETERS:
        raise refusal(f"at most {MOST_PARAMETERS} parameters", priors.size, "bk.run_nuts")
    trial = priors.from_z(priors.sort(rng.standard_normal((TRIALS, priors.size))))
    caller.prepare(priors.named(trial), noise.data.y.size if noise else None)

    examiner = Examiner(likelihood, rng)
    with one_blas_thread():
        solution = solve(likelihood, examiner.fits_badly, rng)
        residuals = examiner.residuals(solution.draws)

    draws = _as_draws(solution, priors.names)
    influence = influences(priors, solution, defaults)
    verdict = judge(solution, draws, influence, residuals, noise)
    return Fit(
        draws=draws,
        converged=not solution.doubt,
        ok=verdict.ok,
        verdict=verdict.text,
        findings=verdict.findings,
        log_evidence=solution.log_evidence,
        log_evidence_error=solution.error,
        method=solution.method,
        priors=influence,
        fixed=priors.fixed,
        equation=wording.equation(caller.function),
        curves=Curves.of(likelihood, solution.draws[:1]),
    )


def _as_draws(solution: Solution, names: list[str]) -> Draws:
    arrays = {name: x.reshape(CHAINS, -1) for name, x in zip(names, solution.draws.T, strict=True)}
    doubts = [unsound(solution).finding] if solution.doubt else []
    return Draws(arrays, sampler="fit", sampled=names, doubts=doubts)
