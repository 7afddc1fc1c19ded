"""Call a user's function for many sets of parameters: all at once, if a trial shows that safe."""

import copy
import inspect
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from bayeskit.errors import refusal
from bayeskit.inputs import Array

Named = Mapping[str, Any]  # A column for each free parameter, and a number for each fixed one.


class Columns(dict[str, Any]):
    """A data frame's columns as arrays, which broadcast where its own would not."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Caller:
    """Runs ``function(*given, **parameters)``. A set for which it fails gives NaN."""

    def __init__(
        self, function: Any, given: tuple[Any, ...], names: list[str], pool: Any = None
    ) -> None:
        self.function, self.given, self.names, self.pool = function, given, names, pool
        self.width, self.at_once = 0, False
        if pool is not None and not hasattr(pool, "map"):
            raise refusal("a pool with a map method", type(pool).__name__, "multiprocessing.Pool()")

    def __call__(self, named: Named) -> Array:
        """Return the results, shaped (set, width)."""
        count = max(map(np.size, named.values()))
        chosen = {name: named[name] for name in self.names}
        if self.at_once:
            with np.errstate(all="ignore"):
                result = self.function(*map(_as_arrays, self.given), **copy.deepcopy(chosen))
            result = np.asarray(result).astype(float, casting="same_kind", copy=False)
            summed = self.width == 1 and result.shape == (count,)
            return np.broadcast_to(result[:, None] if summed else result, (count, self.width))
        call = partial(_attempt, self.function, self.given)
        results = (self.pool.map if self.pool else map)(call, _rows(chosen, count))
        values = np.full((count, self.width), np.nan)
        for row, result in zip(values, results, strict=True):
            if isinstance(result, np.ndarray) and result.shape in {(), (1,), row.shape}:
                row[:] = result
        return values

    def at(self, x: Any, width: int) -> "Caller":
        """Return a caller of the same model at another x, where it gives `width` values."""
        other = copy.copy(self)
        other.given, other.width = (x,), width
        return other

    def prepare(self, named: Named, width: int | None = None) -> None:
        """Learn the width of the results, and whether to work at once, by trying `named`."""
        rows = _rows({name: named[name] for name in self.names}, max(map(np.size, named.values())))
        results, good = [], []
        for row in rows:
            results.append(result := _attempt(self.function, self.given, row))
            if (
                isinstance(result, np.ndarray)
                and result.ndim < 2
                and result.size in (width or result.size, 1)
            ):
                good += [result] * bool(np.isfinite(result).all())
            if len(results) >= 7 and len(good) >= 3:
                break
        if not good:
            raise self._complaint(results[0], width) from (
                results[0] if isinstance(results[0], Exception) else None
            )
        self.width = width or good[0].size
        count = len(results) - (len(results) == self.width)  # A square would hide a transposition.
        tried = {name: x[:count] if np.ndim(x) else x for name, x in named.items()}
        self.at_once = True
        self.confirm(tried)

    def confirm(self, named: Named) -> bool:
        """Go on working at once only if that gives what a loop gives here. Say if it stands."""
        if not self.at_once:
            return True
        try:
            together = self(named)
        except Exception:  # Whatever the reason, the loop works.
            together = None
        pool, self.pool, self.at_once = self.pool, None, False
        apart, self.pool = self(named), pool
        if together is not None:
            finite = np.isfinite(apart)
            slack = 1e-13 * np.abs(apart, where=finite, out=np.zeros_like(apart)).max(
                axis=1, keepdims=True
            )
            close = np.isclose(together, apart, rtol=1e-10, atol=slack, equal_nan=True)
            self.at_once = bool(
                close[finite.all(axis=1)].all()
                and not np.isfinite(together[~finite.all(axis=1)]).all(axis=1).any()
            )
        return self.at_once

    def _complaint(self, result: Any, width: int | None) -> Exception:
        if isinstance(result, Exception):
            return refusal(
                "the function to run", repr(result), "calling it yourself with plain numbers"
            )
        if result.ndim > 1 or result.size not in (width or result.size, 1):
            wanted = (
                f"one value for each of the {width} data"
                if width
                else "a number, or one for each datum"
            )
            return refusal(
                f"the function to return {wanted}",
                f"shape {result.shape}",
                "np.ravel on each column",
            )
        advice = "narrower priors, or looking for a NaN in the data, or a division by zero"
        return refusal("finite values somewhere in the prior", "none in hundreds of tries", advice)


def takes(function: Any, name: str) -> bool:
    """Say whether a function has a parameter of this name."""
    return callable(function) and name in inspect.signature(function).parameters


def check_signature(function: Callable[..., Any], names: list[str], leading: int) -> None:
    """Refuse priors whose names are not those that follow the `leading` arguments."""
    if not callable(function):
        raise refusal(
            "a function first", type(function).__name__, "bk.fit(model, x, y, priors=...)"
        )
    signature = inspect.signature(function)
    try:
        signature.bind(*[None] * leading, **dict.fromkeys(names))
    except TypeError:
        expected = (
            f"a prior for each parameter of {getattr(function, '__name__', 'model')}{signature}"
        )
        advice = "the same names in both, after x" if leading else "the same names in both"
        raise refusal(expected, f"priors for {names}", advice) from None


def _rows(named: Named, count: int) -> list[dict[str, Any]]:
    return [
        {name: x[row, 0] if np.ndim(x) else x for name, x in named.items()} for row in range(count)
    ]


def _attempt(function: Any, given: tuple[Any, ...], parameters: dict[str, Any]) -> Any:
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            result = function(*map(_fresh, given), **parameters)
        if (result := np.array(result)).dtype.kind not in "fiub":
            raise TypeError(f"it returned {np.array2string(result, threshold=3)}, not real numbers")
        return result.astype(float)
    except (ArithmeticError, LookupError, NameError, RuntimeError, TypeError, ValueError) as error:
        return error


def _fresh(x: Any) -> Any:
    """Copy x, so that a model which changes it in place does no harm."""
    if type(x) is dict:
        return {key: copy.copy(column) for key, column in x.items()}
    return x.copy() if hasattr(x, "copy") else copy.deepcopy(x)


def _as_arrays(x: Any) -> Any:
    if hasattr(x, "keys"):
        return Columns({key: np.array(x[key]) for key in x.keys()})  # noqa: SIM118
    return _fresh(x)
