"""Turn `fit`'s options into a likelihood, with default priors for the noise's own parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy

from bayeskit.errors import refusal
from bayeskit.fitting.data import Data, as_errors
from bayeskit.fitting.likelihood import ModelLikelihood
from bayeskit.fitting.noise.correlated import Correlated, Covariance
from bayeskit.fitting.noise.independent import Counts, Gaussian, StudentT
from bayeskit.fitting.noise.x_errors import XErrors
from bayeskit.inputs import Array, check_choice

NOISES = ["gaussian", "student-t", "poisson", "proportional", "correlated"]
SWITCHES = {  # What brings in each of the noise's own parameters.
    "noise_sd": "no errors",
    "scatter": "errors= with scatter=True",
    "noise_dof": 'noise="student-t"',
    "noise_fraction": 'noise="proportional"',
    "correlated_sd": 'noise="correlated"',
    "correlated_length": 'noise="correlated"',
}


@dataclass(frozen=True)
class Options:
    """What was assumed about the noise. `column` is the one of x that it refers to."""

    noise: str
    scatter: bool
    column: str = ""
    x_errors: Array | None = None
    x_was_set: bool = False


def as_options(
    data: Data, noise: str, scatter: bool, along: str | None, x_errors: Any, x_was_set: bool
) -> Options:
    """Refuse options that contradict each other or the data."""
    check_choice(noise, "noise", NOISES)
    if scatter not in (True, False):
        raise refusal(
            "scatter=True or False", repr(scatter), 'priors={"scatter": 0.1, ...} to fix its size'
        )
    matrix = data.errors is not None and data.errors.ndim == 2
    odd = data.y[(data.y < 0) | (data.y % 1 != 0)]
    if noise == "poisson" and data.errors is not None:
        raise refusal("no errors for counts", "some", "leaving them out")
    if noise == "poisson" and odd.size:
        raise refusal("whole counts", odd[0], "the raw counts, with the exposure in the model")
    if matrix and noise != "gaussian":
        raise refusal("Gaussian noise with a covariance", repr(noise), "one error for each point")
    if x_errors is not None and (matrix or noise != "gaussian"):
        raise refusal("independent Gaussian noise with x_errors", "another kind", "bk.infer")
    if x_was_set and x_errors is None:
        raise refusal("x_errors with x_was_set", "none", "giving them")
    if along is not None and noise != "correlated":
        raise refusal('noise="correlated" with along', repr(noise), "that noise")
    # With no stated errors, the fitted noise level is already a scatter.
    scatter = bool(scatter) and (data.errors is not None or noise in ("poisson", "proportional"))
    if x_errors is None:
        return Options(
            noise, scatter, data.column(along, 'along="t"') if noise == "correlated" else ""
        )
    named = x_errors if isinstance(x_errors, Mapping) else {None: x_errors}
    if len(named) != 1 or getattr(data.x, "ndim", 1) != 1 and isinstance(data.x, np.ndarray):
        raise refusal(
            "errors in one column of x",
            "several columns",
            'x as a dictionary, and x_errors={"t": 0.1}',
        )
    ((name, given),) = named.items()
    column = data.column(name, 'x_errors={"t": 0.1}')
    return Options(noise, scatter, column, as_errors(given, data.y.size, "x_errors"), x_was_set)


def noise_priors(data: Data, options: Options) -> dict[str, tuple[Any, float]]:
    """Return each noise parameter's default prior and first guess. Both scale with the data."""
    log_uniform, y, noise = scipy.stats.loguniform, data.y, options.noise
    spread = float(y.std() or np.abs(y).max() or 1)
    found: dict[str, tuple[Any, float]] = {}
    if noise == "proportional":
        found["noise_fraction"] = log_uniform(1e-6, 10), 0.5
    elif data.errors is None and noise != "poisson":
        found["noise_sd"] = log_uniform(1e-8 * spread, 10 * spread), spread
    if options.scatter:
        # Flat below the noise that is already there, and log-uniform above it.
        size = (
            1.0
            if noise == "poisson"
            else max(spread, float(np.max(data.sd if data.sd is not None else 0)))
        )
        floor = float(np.median(data.sd) if data.sd is not None else 1e-3 * spread)
        floor = (1 + y.mean()) ** -0.5 if noise == "poisson" else floor
        found["scatter"] = log_uniform(floor, 10 * size + floor, loc=-floor), size / 2
    if noise == "student-t":
        found["noise_dof"] = log_uniform(1, 30), 4
    if noise == "correlated":
        gaps = np.diff(np.unique(data.columns[options.column]))
        if not gaps.size:
            raise refusal(f"{options.column} to vary", "one value", "another column for along")
        size = max(spread, float(np.max(data.sd if data.sd is not None else 0)))
        found["correlated_sd"] = log_uniform(1e-6 * size, 10 * size), size / 10
        found["correlated_length"] = log_uniform(np.median(gaps), 3 * gaps.sum()), gaps.sum() / 10
    if options.x_errors is not None and not options.x_was_set:
        x = data.columns[options.column]
        width = float(np.hypot(x.std(), np.median(options.x_errors)))
        found["x_mean"] = scipy.stats.norm(x.mean(), 3 * width), x.mean()
        found["x_sd"] = log_uniform(width / 30, 10 * width), width
    return found


def noise_model(likelihood: ModelLikelihood, data: Data, options: Options) -> Gaussian:
    """Return the noise model that the options ask for."""
    predict = partial(likelihood.predict, column=options.column)
    if options.x_errors is not None:
        return XErrors(data, predict, data.columns[options.column], options.x_errors)
    if options.noise == "correlated":
        return Correlated(data, predict, data.columns[options.column])
    if data.errors is not None and data.errors.ndim == 2:
        return Covariance(data, predict)
    return {"student-t": StudentT, "poisson": Counts}.get(options.noise, Gaussian)(data, predict)
