"""NIST's 27 nonlinear regression sets, with no guess, each prior from 0 to ten times the answer.

The files are not shipped. Set NIST to their folder, such as NIST_STRD in lmfit's source archive.
"""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

import bayeskit as bk
from benchmarks.timing import print_table, timed

FUNCTIONS = {name: getattr(np, name) for name in ("exp", "sin", "cos", "arctan", "pi")}


def read(path: Path) -> tuple[Any, Any, np.ndarray, dict[str, tuple[float, float]]]:
    """Return the model, x, y, and each parameter's certified value and error."""
    text = path.read_text()
    rows = re.findall(r"(?m)^\s*(b\d+) =\s+\S+\s+\S+\s+(\S+)\s+(\S+)", text)
    ((left, formula),) = re.findall(r"(?s)\n\s*(y|log\[y\])\s*=(.*?)\+\s*e\s*\n", text)
    code = compile(" ".join(formula.translate({91: "(", 93: ")"}).split()), path.name, "eval")
    y, *x = np.loadtxt(text.splitlines()[60:], unpack=True)

    def model(x: Any, **parameters: Any) -> Any:
        return eval(code, FUNCTIONS | parameters | (x if isinstance(x, dict) else {"x": x}))

    columns = x[0] if len(x) == 1 else {"x1": x[0], "x2": x[1]}
    certified = {name: (float(value), float(error)) for name, value, error in rows}
    return model, columns, y if left == "y" else np.log(y), certified


def rows(folder: Path) -> Iterator[list[Any]]:
    for path in sorted(folder.glob("*.dat")):
        model, x, y, certified = read(path)
        priors = {k: stats.uniform(min(0, 10 * v), abs(10 * v)) for k, (v, _) in certified.items()}
        fit, seconds = timed(partial(bk.fit, model, x, y, priors=priors, progress=False))
        ends = {name: bk.interval(fit.draws[name], 0.99) for name in certified}
        inside = all(
            ends[name][0] < value < ends[name][1] for name, (value, _) in certified.items()
        )
        widths = [
            np.ptp(bk.interval(fit.draws[k], 0.6827)) / 2 / sd for k, (_, sd) in certified.items()
        ]
        yield [path.stem, seconds, fit.converged, inside, float(max(widths))]


def main() -> None:
    if "NIST" not in os.environ:
        print(f"\n{__doc__}")
        return
    headings = [
        "Set",
        "CPU (s)",
        "Converged",
        "Certified within 99%",
        "Widest / NIST's",
    ]
    print_table(headings, rows(Path(os.environ["NIST"])))
