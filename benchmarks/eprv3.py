"""The evidences of the EPRV3 challenge (Nelson and others, 2020), for three of its data sets.

The files are not shipped. Set EPRV3 to a folder that holds rvs_000N.txt and prior_bounds_000N.txt,
from the repository EPRV3EvidenceChallenge/Inputs.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

import bayeskit as bk
from benchmarks.timing import print_table, timed

SETS = (1, 2, 5)
CASES = [(0, "broad"), (1, "narrow"), (1, "broad"), (2, "narrow"), (2, "broad"), (3, "narrow")]
BROAD_DAYS = (1.25, 1e4)
HALLEY_STEPS = 4


def sine_and_cosine(angle: Any) -> tuple[Any, Any]:
    """Return both from one tangent, which NumPy computes many times faster than either."""
    tangent = np.tan(angle / 2)
    scale = 2 / (1 + tangent**2)
    return tangent * scale, scale - 1


def orbit(t: Any, period: Any, speed: Any, e: Any, omega: Any, longitude: Any) -> Any:
    mean = 2 * np.pi * (t - t.mean()) / period + longitude - omega
    anomaly = mean + 0.85 * e * np.sign(sine_and_cosine(mean)[0])
    for _ in range(HALLEY_STEPS):
        sin, cos = sine_and_cosine(anomaly)
        miss, slope = anomaly - e * sin - mean, 1 - e * cos
        anomaly = anomaly - miss / (slope - miss * e * sin / (2 * slope))
    sin, cos = sine_and_cosine(anomaly)
    along = (cos - e) * np.cos(omega) - np.sqrt(1 - e**2) * sin * np.sin(omega)
    return speed * (along / (1 - e * cos) + e * np.cos(omega))


def evidence(folder: Path, number: int, planets: int, periods: str, seed: int) -> bk.Fit:
    """Fit one set, with the challenge's own noise and priors."""
    t, velocity, errors = np.loadtxt(folder / f"rvs_000{number}.txt", unpack=True)
    narrow = np.loadtxt(folder / f"prior_bounds_000{number}.txt", delimiter=",", usecols=(2, 3))
    lag = t[:, None] - t
    star = 3 * np.exp(-2 * np.sin(np.pi * lag / 20) ** 2 - (lag / 50) ** 2 / 2)
    roles = ["period", "speed", "e", "omega", "longitude"]

    def model(t: Any, level: Any, **p: Any) -> Any:
        orbits = (orbit(t, *(p[f"{role}{k}"] for role in roles)) for k in range(planets))
        return level + sum(orbits, np.zeros_like(t))

    turn, scale = stats.uniform(0, 2 * np.pi), 0.2 * np.sqrt(2)
    rayleigh = stats.truncweibull_min(2, 0, 1 / scale, scale=scale)  # Cut off at 1.
    priors = {"level": stats.uniform(-1000, 2000), "scatter": stats.loguniform(1, 100, loc=-1)}
    for k in range(planets):
        period = stats.loguniform(*(narrow[k] if periods == "narrow" else BROAD_DAYS))
        own = [period, stats.loguniform(1, 1000, loc=-1), rayleigh, turn, turn]
        priors |= {f"{role}{k}": prior for role, prior in zip(roles, own, strict=True)}
    cov = star + np.diag(errors**2)
    return bk.fit(
        model, t, velocity, priors=priors, errors=cov, scatter=True, progress=False, rng=seed
    )


def row(folder: Path, number: int, planets: int, periods: str) -> list[Any]:
    runs = [timed(partial(evidence, folder, number, planets, periods, k)) for k in range(3)]
    values = ", ".join(f"{fit.log_evidence / np.log(10):.2f}" for fit, _ in runs)
    converged = sum(fit.converged for fit, _ in runs)
    return [number, planets, periods, values, converged, float(np.median([s for _, s in runs]))]


def rows(folder: Path) -> Iterator[list[Any]]:
    return (row(folder, number, *case) for number in SETS for case in CASES)


def main() -> None:
    if "EPRV3" not in os.environ:
        print(f"\n{__doc__}")
        return
    headings = ["Set", "Planets", "Periods", "log10 Z, for three seeds", "Converged", "CPU (s)"]
    print_table(headings, rows(Path(os.environ["EPRV3"])))
