"""The hard problems beside their answers, and three of them beside the nested samplers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import bayeskit as bk
from bayeskit.blas import one_blas_thread
from benchmarks import hard_problems as hard
from benchmarks.fitting import HEADINGS, against_peers
from benchmarks.timing import print_table, timed

PROBLEMS: dict[str, Callable[[], hard.Hard]] = {
    "Eight like peaks": hard.like_peaks,
    "A period on raw Julian dates": hard.julian_dates,
    "Rosenbrock's valley, in ten dimensions": hard.rosenbrock,
    "Cauchy's tails, in ten dimensions": hard.cauchy,
    "Seven subjects, with 128 modes": hard.subjects,
    "Lesson 33's eccentric orbit": hard.eccentric_orbit,
    "Lesson 35's gravitational wave": hard.gravitational_wave,
    "A million points": hard.million_points,
}
RACED = list(PROBLEMS)[:3]


def rows() -> Iterator[list[Any]]:
    for name, make in PROBLEMS.items():
        problem = make()
        exact, runs = problem.log_evidence(), [timed(partial(problem.fit, rng=k)) for k in range(3)]
        seconds = float(np.median([seconds for _, seconds in runs]))
        errors = [f"{fit.log_evidence - exact:+.3f}" for fit, _ in runs]
        yield [name, seconds, all(fit.converged for fit, _ in runs), ", ".join(errors)]


def log_likelihood(problem: hard.Hard, theta: np.ndarray) -> Any:
    """The problem's likelihood as a peer needs it: for one set of parameters, or for many."""
    function, *data = problem.arguments
    columns = theta.T[..., None] if theta.ndim == 2 else theta[:, None]
    values = function(*data[:1], **dict(zip(problem.options["priors"], columns, strict=True)))
    if problem.call is bk.infer:
        return values.sum(axis=-1)
    sd = problem.options["errors"]
    constant = -data[1].size * np.log(sd * np.sqrt(2 * np.pi))
    return constant - 0.5 * np.sum((data[1] - values) ** 2, axis=-1) / sd**2


def race_rows() -> Iterator[list[Any]]:
    for name in RACED:
        problem = PROBLEMS[name]()
        own, priors = partial(log_likelihood, problem), problem.options["priors"]
        yield [name, *against_peers(lambda k: problem.fit(rng=k), own, priors, 32)]  # noqa: B023


def main() -> None:
    with one_blas_thread():
        print_table(["Problem", "CPU (s)", "Converged", "Error of ln Z, for three seeds"], rows())
        print_table(HEADINGS, race_rows())
