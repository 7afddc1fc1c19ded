"""bk.fit beside three nested samplers, each at its default accuracy and vectorised if it can be."""

import contextlib
import logging
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dynesty
import nautilus
import numpy as np
import ultranest
import ultranest.popstepsampler
from scipy import special

import bayeskit as bk
from bayeskit.blas import one_blas_thread
from benchmarks.problems import LU, U, decay, problems
from benchmarks.timing import peak_bytes, print_table, timed

HEADINGS = ["Problem", "`bk.fit` (s)", "Peer (s)", "Fastest peer", "Ratio", "ln Z", "Its ln Z"]
Function = Callable[[np.ndarray], Any]


def with_ultranest(
    log_likelihood: Function, transform: Function, names: list[str], wraps: list[bool]
) -> float:
    logging.disable()
    sampler = ultranest.ReactiveNestedSampler(
        names, log_likelihood, transform, vectorized=True, wrapped_params=wraps
    )
    if len(names) > 5:  # Its documentation advises a step sampler for many parameters.
        steps = ultranest.popstepsampler
        sampler.stepsampler = steps.PopulationSimpleSliceSampler(
            100, 2 * len(names), steps.generate_mixture_random_direction
        )
    return sampler.run(show_status=False, viz_callback=False)["logz"]


def with_dynesty(
    log_likelihood: Function, transform: Function, names: list[str], wraps: list[bool]
) -> float:
    periodic = np.flatnonzero(wraps).tolist() or None
    sampler = dynesty.NestedSampler(
        log_likelihood, transform, len(names), periodic=periodic, rstate=np.random.default_rng(1)
    )
    sampler.run_nested(print_progress=False)
    return sampler.results.logz[-1]


def with_nautilus(
    log_likelihood: Function, transform: Function, names: list[str], wraps: list[bool]
) -> float:
    periodic = np.flatnonzero(wraps) if any(wraps) else None
    sampler = nautilus.Sampler(
        transform, log_likelihood, len(names), vectorized=True, periodic=periodic, seed=1
    )
    sampler.run()
    return sampler.log_z


def race(
    peer: Any, log_likelihood: Function, priors: dict[str, Any], limit: float
) -> tuple[float, float] | None:
    """Return a peer's ln Z and CPU seconds, or None if it needs more than `limit`."""
    kinds = np.array([prior.dist.name for prior in priors.values()])
    logged, normal = kinds == "loguniform", kinds == "norm"
    # For a Gaussian, the two ends are its mean and the mean plus one standard deviation.
    levels = np.where(normal[:, None], special.ndtr([0, 1]), [0, 1])
    low, high = np.transpose([x.ppf(q) for x, q in zip(priors.values(), levels, strict=True)])
    low[logged], high[logged] = np.log(low[logged]), np.log(high[logged])
    deadline = time.process_time() + limit

    def transform(unit: np.ndarray) -> np.ndarray:
        unit = np.where(normal, special.ndtri(unit), unit) if normal.any() else unit
        theta = low + (high - low) * unit
        return np.exp(theta, out=theta, where=logged)

    def guarded(theta: np.ndarray) -> Any:
        if time.process_time() > deadline:
            raise TimeoutError
        return np.fmax(log_likelihood(theta), -1e100)

    wraps = np.isclose(high - low, 2 * np.pi).tolist()
    with (
        contextlib.suppress(TimeoutError),
        contextlib.redirect_stdout(None),
        contextlib.redirect_stderr(None),
        warnings.catch_warnings(action="ignore"),
    ):
        return timed(partial(peer, guarded, transform, list(priors), wraps))
    return None


def against_peers(
    fit: Callable[[int], bk.Fit], log_likelihood: Function, priors: dict[str, Any], most: float
) -> list[Any]:
    """Return a row for `HEADINGS`. A peer is stopped at `most` times our time, or the best yet."""
    runs = [timed(partial(fit, seed)) for seed in range(3)]
    assert all(each.converged for each, _ in runs)
    ours = float(np.median([seconds for _, seconds in runs]))
    best, limit = ["None finished", ""], ours * most
    for peer in (with_ultranest, with_dynesty, with_nautilus):
        if (result := race(peer, log_likelihood, priors, limit)) and result[1] < limit:
            best, limit = [peer.__name__.removeprefix("with_"), f"{result[0]:.2f}"], result[1]
    ratio = f"{'' if best[1] else 'Over '}{limit / ours:.0f}"
    return [ours, limit, best[0], ratio, f"{runs[0][0].log_evidence:.2f}", best[1]]


def rows() -> Iterator[list[Any]]:
    for name, problem in problems().items():
        yield [name, *against_peers(problem.fit, problem.log_likelihood, problem.priors, 110)]


def size_rows() -> Iterator[list[Any]]:
    priors = {"amplitude": U(0, 100), "tau": LU(0.1, 100), "floor": U(-10, 20)}
    cases: list[tuple[int, dict[str, Any]]] = [
        *((size, {}) for size in (200, 10_000, 100_000)),
        (200, {"noise": "student-t"}),
        (200, {"noise": "correlated"}),
        (200, {"errors": 0.5, "x_errors": 0.1}),
    ]
    for size, options in cases:
        rng, t = np.random.default_rng(size), np.linspace(0, 10, size)
        y = decay(rng.normal(t, options.get("x_errors", 0)), 20, 3, 1) + rng.normal(0, 0.5, size)
        call = partial(bk.fit, decay, t, y, priors=priors, progress=False, **options)
        yield [size, f"`{options}`", timed(call)[1], peak_bytes(call) / 1e6]


def main() -> None:
    with one_blas_thread():
        print_table(HEADINGS, rows())
    print_table(["Points", "Options", "CPU (s)", "Peak memory (MB)"], size_rows())
