"""One problem from one family: fit it, find its answer, and judge the one by the other."""

import hashlib
import inspect
import json
import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import bayeskit as bk
from bayeskit.files import write_whole
from benchmarks.gauntlet.exact.answers import SMALLEST_MODE, Answer, Array, Region
from benchmarks.gauntlet.problems import Problem
from benchmarks.timing import timed

HERE = Path(__file__).parent
DEFAULT_CACHE = HERE.parents[1] / "build" / "gauntlet"

EVIDENCE_TOLERANCE = 0.1  # In ln Z: five times the answers' own error.
REFEREE_FINENESS = 3
LEAST_SHARE = 1 / 3  # Of its probability, which each region must get.
# Through bk.fit, or through bk.infer with a term for each datum or only their sum.
ROUTES = {"fit": 0.55, "terms": 0.35, "sum": 0.1}


@dataclass(frozen=True)
class Family:
    """Call it with a seed for a case. That draws the data, and computes no answer."""

    name: str
    draw: Callable[[np.random.Generator], Problem]

    def __call__(self, seed: int) -> "Case":
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        problem = self.draw(rng)
        routes = [route for route in ROUTES if problem.fit_options or route != "fit"]
        odds = np.array([ROUTES[route] for route in routes])
        return Case(self, seed, problem, str(rng.choice(routes, p=odds / odds.sum())))


@dataclass(frozen=True)
class Case:
    """A problem, and the route by which it goes to the fitter."""

    family: Family
    seed: int
    problem: Problem
    route: str

    def fit(self, **options: Any) -> bk.Fit:
        """Fit as a user would. The options, such as `rng`, go to `bk.fit` or `bk.infer`."""
        options = {"priors": self.problem.priors, "progress": False, **options}
        log_terms = self.problem.log_terms
        if self.route == "fit":
            return bk.fit(**self.problem.fit_options, **options)
        if self.route == "terms":
            return bk.infer(log_terms, **options)
        return bk.infer(lambda **parameters: np.sum(log_terms(**parameters)), **options)

    def answer(self, fineness: int = 1) -> Answer:
        """Return the answer, from disk if the code that makes it has not changed."""
        folder = Path(os.environ.get("GAUNTLET_CACHE", DEFAULT_CACHE))
        path = folder / f"{self.family.name}-{self.seed}-{_source_hash(self.family)}.json"
        path = path if fineness == 1 else path.with_suffix(f".{fineness}.json")
        if not path.exists():
            write_whole(path, json.dumps(asdict(self.problem.solve(fineness))).encode())
        saved = json.loads(path.read_bytes())
        return Answer(saved["log_evidence"], tuple(Region(**r) for r in saved["regions"]))

    def judge(self, fit: bk.Fit, seconds: float = 0.0) -> "Outcome":
        """Compare a fit of this case with the answer."""
        answer = self.answer()
        if abs(fit.log_evidence - answer.log_evidence) > EVIDENCE_TOLERANCE / 2:
            # The first lattice can miss a very thin peak, so a finer one settles any dispute.
            answer = self.answer(REFEREE_FINENESS)
        values = without_labels(fit.draws, self.problem)
        shares = [(r, float(r.holds(values[r.name]).mean())) for r in answer.regions]
        missed = [
            f"{r.name} in ({r.low:.6g}, {r.high:.6g}) got {share:.3f} of {r.probability:.3f}"
            for r, share in shares
            if r.probability >= SMALLEST_MODE and share < LEAST_SHARE * r.probability
        ]
        return Outcome(
            label=f"{self.family.name} {self.seed} {self.route}",
            converged=bool(fit.converged),
            got=float(fit.log_evidence),
            expected=answer.log_evidence,
            missed=tuple(missed),
            seconds=seconds,
            verdict=fit.verdict,
        )

    def run(self, **options: Any) -> "Outcome":
        """Fit, time and judge."""
        return self.judge(*timed(lambda: self.fit(**options)))


@dataclass(frozen=True)
class Outcome:
    """How a fit did. It prints as one line."""

    label: str
    converged: bool
    got: float
    expected: float
    missed: tuple[str, ...]
    seconds: float
    verdict: str

    @property
    def error(self) -> float:
        return abs(self.got - self.expected)

    @property
    def wrong(self) -> bool:
        """Whether the fit claims to have converged, and has not. A NaN is wrong too."""
        return self.converged and (bool(self.missed) or not self.error <= EVIDENCE_TOLERANCE)

    def __str__(self) -> str:
        status = "WRONG" if self.wrong else "right" if self.converged else "unconverged"
        parts = [f"ln Z {self.got:.3f}, expected {self.expected:.3f}", *self.missed]
        parts += [f"{self.seconds:.1f} s", " ".join(self.verdict.split())[:100]]
        return f"{status} {self.label}: " + "; ".join(parts)


def without_labels(draws: Mapping[str, Any], problem: Problem) -> dict[str, Array]:
    """Return flat draws, with interchangeable parameters in increasing order."""
    values = {name: np.ravel(draws[name]) for name in problem.priors}
    ordered = np.sort([values[name] for name in problem.alike], axis=0)
    return values | dict(zip(problem.alike, ordered, strict=True))


@cache
def _source_hash(family: Family) -> str:
    """Hash the family's file, and the shared files that its data and answers rest on."""
    paths = [Path(inspect.getfile(family.draw)), HERE / "problems.py"]
    paths += sorted((HERE / "exact").glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
