"""Say whether a fit can be believed, and name the one change to try next."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bayeskit.fitting.checks.influence import Influence
from bayeskit.fitting.checks.residuals import Residuals
from bayeskit.fitting.data import Data
from bayeskit.fitting.options import Options
from bayeskit.fitting.wording import between
from bayeskit.formatting import listed

FINDINGS = {
    "pattern": "the residuals follow a pattern{along}",
    "scatter": "the data scatter {rms:.2g} times as much as the noise allows",
    "outlier": "y[{worst}] = {y:g} lies too far out",
    "uneven": "the noise {trend} as the signal grows",
}


class Fault(NamedTuple):
    finding: str
    advice: str


def misfit(found: Residuals, data: Data, options: Options) -> Fault | None:
    """Return what is wrong with the residuals, if anything."""
    failed = [name for name in FINDINGS if name in found.failed]
    if options.noise == "correlated" and "pattern" in failed:
        failed.remove("pattern")  # That noise already stands for any pattern.
    if not failed:
        return None
    details = {
        "along": f" along {found.pattern_along}" if len(data.columns) > 1 else "",
        "trend": "grows" if found.growth > 0 else "shrinks",
        "y": data.y[found.worst],
        **found._asdict(),
    }
    finding = "; ".join(FINDINGS[name].format(**details) for name in failed)
    return Fault(
        f"The model does not describe the data: {finding}.", _remedy(failed, found, data, options)
    )


def _remedy(failed: list[str], found: Residuals, data: Data, options: Options) -> str:
    """Choose a change that `fit` accepts, and that has not been made already."""
    matrix = data.errors is not None and data.errors.ndim == 2
    may_change = options.x_errors is None and not matrix
    plain = may_change and options.noise == "gaussian"
    even = may_change and options.noise in ("gaussian", "student-t")
    may_scatter = not options.scatter and (
        data.errors is not None or options.noise in ("poisson", "proportional")
    )
    physics = "Look in fit.plot() for what the model leaves out"
    if "pattern" in failed and even and data.columns:
        along = f', along="{found.pattern_along}"' if len(data.columns) > 1 else ""
        return f'{physics}. If it is a drift or other noise, try noise="correlated"{along}.'
    if "pattern" in failed:
        otherwise = " If it is noise, try scatter=True." * (may_scatter and "scatter" in failed)
        return f"{physics}, and add it to the model.{otherwise}"
    lone_outlier = plain and "outlier" in failed and found.typical <= 1.3
    if may_scatter and "scatter" in failed and not lone_outlier:
        return "Try scatter=True, which fits the missing noise."
    # A negative y is as often a logarithm, whose size means nothing, so a wild point comes first.
    wild_first = plain and "outlier" in failed and data.y.mean() < 0
    if "uneven" in failed and found.growth > 0 and even and not wild_first:
        counts = bool((data.y % 1 == 0).all() and data.y.min() >= 0)
        return 'Try noise="proportional".' + ' For counts, use noise="poisson".' * counts
    if "outlier" in failed and plain:
        return f'Check y[{found.worst}]. If wild points are real, try noise="student-t".'
    if failed == ["outlier"] and options.noise == "proportional":
        heavy = 'fit the logarithms of y and of the model, with noise="student-t"'
        return f"Check y[{found.worst}]. If wild points are real, {heavy}."
    if may_scatter:
        return "Try scatter=True, which adds a noise of the same size to every point."
    if "uneven" in failed and found.growth > 0:
        return "Try fitting the square root or the logarithm of y, with that of the model."
    if "outlier" in failed:
        return f"Check y[{found.worst}]. If it is sound, report that the noise has heavy tails."
    return "Try errors= with a separate error for each point, larger where the residuals are."


def strain(priors: Mapping[str, Influence]) -> Fault | None:
    """Return the first prior that the data contradict."""
    for name, each in priors.items():
        if each.strained and not each.default:
            where = (
                "in the far tail of" if each.edge is None else f"against the bound {each.edge:g} of"
            )
            hint = ": stats.uniform takes the start and the width" * each.prior.startswith(
                "uniform"
            )
            finding = f"The data push {name} {where} its prior, which therefore decides the result."
            return Fault(finding, f"Try a wider prior for {name}{hint}.")
    return None


def prior_remarks(priors: Mapping[str, Influence]) -> list[str]:
    """Say which results the priors set or sway. None of these is a failure."""
    own = {name: each for name, each in priors.items() if not each.default}
    remarks = []
    if by_prior := [name for name, each in own.items() if each.set_by_prior]:
        remarks.append(f"The prior, and not the data, sets {listed(by_prior)}.")
    for name, each in own.items():
        if each.edge is not None and not each.strained:
            remarks.append(f"The prior's bound at {each.edge:g} cuts off some of {name}.")
    swayed = [name for name, each in own.items() if each.other_interval]
    for name in swayed[:2]:
        span = between(*own[name].other_interval)
        remarks.append(f"With {own[name].other_prior}, {name} would lie from {span} (90%).")
    return remarks + [f"Other priors would also move {listed(swayed[2:])}."] * (len(swayed) > 2)


def error_remarks(found: Residuals, data: Data, options: Options, free: int) -> list[str]:
    """Say what it would matter if errors that passed their test were wrong all the same."""
    dof = data.y.size - free
    if options.noise == "correlated":
        return ["Correlated noise can also hide missing physics, or a group of wild points."]
    if data.errors is None or options.scatter or options.noise != "gaussian" or dof < 1:
        return []
    ratio = f"The data scatter {found.rms:.2g} times as much as their errors"
    if found.p_values["scatter"] > 0.995:
        return [f"{ratio}, which may be too large."]
    # The posterior of the scatter, in units of the errors, if they are alike and the model linear.
    scatter = np.geomspace(1e-3, 30 * (1 + found.rms), 300)
    variance = 1 + scatter**2
    log_weights = -dof / 2 * (np.log(variance) + found.rms**2 / variance) + np.log(
        scatter / (1 + scatter)
    )
    growth = np.average(np.sqrt(variance), weights=np.exp(log_weights - log_weights.max()))
    if growth < 1.15 or found.rms < 1:
        return []
    effect = f"With scatter=True the intervals would grow by about {growth - 1:.0%}."
    return [f"{ratio}, which may be chance. {effect}"]
