"""What a fit can say about its data afterwards: predictions, a picture, and leave-one-out terms.

These need the model, which a saved file does not hold. So saving stores the last two.
"""

import contextlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy

from bayeskit.draws import Draws
from bayeskit.errors import InputError, refusal
from bayeskit.fitting.calling import Caller, Columns, Named
from bayeskit.fitting.data import Data, as_errors, as_x, columns_of
from bayeskit.fitting.engine.pareto import smoothed
from bayeskit.fitting.likelihood import Likelihood
from bayeskit.fitting.noise import Noise, Options, noise_class
from bayeskit.inputs import Array, check_choice

MOST_VALUES = 20_000_000  # Held at once. With many data, fewer draws are used.


@dataclass(frozen=True)
class Curves:
    """`stored` holds the model's first draw at the data, and whatever has been worked out."""

    model: Any
    arguments: list[str]
    fixed: Mapping[str, float]
    data: Data | None  # None for `infer`.
    options: Options | None
    stored: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, likelihood: Likelihood, first: Array) -> Self:
        """Keep what is needed of a fit whose first draw is `first`, shaped (1, parameter)."""
        caller, priors, noise = likelihood.caller, likelihood.priors, likelihood.noise
        data, options = (noise.data, noise.options) if noise else (None, None)
        stored = {"first": caller(priors.named(first))[0]}
        return cls(caller.function, caller.names, priors.fixed, data, options, stored)

    @cached_property
    def caller(self) -> Caller:
        """The function at the data, with no pool: that may have been closed since the fit."""
        return Caller(self.model, () if self.data is None else (self.data.x,), self.arguments)

    @cached_property
    def noise(self) -> Noise | None:
        """The noise model, or None for `infer`."""
        if self.data is None or self.options is None:
            return None
        return noise_class(self.data, self.options)(self.data, self.options, self.caller)

    def at(
        self, x: Any, draws: Draws, *, noise: bool = False, errors: Any = None, most: int = 4000
    ) -> Array:
        """Return the model, or new measurements, at x: shaped (draw, point)."""
        if self.data is None or self.noise is None:
            raise refusal(
                "a fit with a model", "one from bk.infer", "fit.draws.derive for predictions"
            )
        self._check_model(draws)
        x = self.data.x if x is None else as_x(x)
        caller = Caller(
            self.model, (np.atleast_1d(x) if isinstance(x, np.ndarray) else x,), self.arguments
        )
        caller.prepare(
            self._named(draws, 16),
            len(x) if getattr(x, "ndim", 0) == 1 and isinstance(x, np.ndarray) else None,
        )
        named = self._named(
            draws, min(most if caller.at_once else 400, max(MOST_VALUES // caller.width, 50))
        )
        curves = caller(named)
        if not noise:
            return curves
        rng, stated = np.random.default_rng(0), self.data.sd
        if errors is not None:
            stated = as_errors(errors, caller.width, "errors")
        elif stated is not None and x is not self.data.x:
            if np.ptp(stated):
                raise refusal("the errors of the new measurements", "none", "errors=")
            stated = stated[:1]
        return self.noise.simulate(curves, stated, named, rng)

    def picture(self, draws: Draws, along: str | None) -> tuple[Any, ...]:
        """Return the axis's name, then the arguments of `plot_fit`."""
        if self.data is None or self.noise is None:
            raise refusal("a fit with data to plot", "one from bk.infer", "bk.corner(fit.draws)")
        data, options = self.data, self.noise.options
        axes = data.columns or {"Point": np.arange(float(data.y.size))}
        along = along or options.column or next(iter(axes))
        check_choice(along, "column of x", axes)
        if "band" not in self.stored:
            self.stored.update(self._bands(draws, data))
        band, medians = (
            self.stored["band"],
            {k: np.median(x) for k, x in draws.items()} | dict(self.fixed),
        )
        sd = self.noise.sd(band[1], data.sd, medians)[0]
        x_errors = options.x_errors if along == options.column else None
        return (
            along,
            axes[along],
            data.y,
            np.broadcast_to(sd, data.y.shape),
            x_errors,
            band,
            self.stored.get("smooth"),
            _groups(data, along),
        )

    def left_out(self, draws: Draws) -> Array | None:
        """Return each datum's log-density given the others, and its Pareto k: (2, datum)."""
        width = self.stored["first"].size
        if "left_out" not in self.stored and (self.data or width > 1):
            self._check_model(draws)
            count = min(4000 if self.caller.at_once else 1000, max(MOST_VALUES // width, 100))
            named = self._named(draws, count)
            if self.noise:
                self.noise.refine(self._named(draws, 6))
            with np.errstate(all="ignore"):
                terms = (self.noise.left_out(named) if self.noise else self.caller(named)).T
            self.stored["left_out"] = np.hstack(
                [_psis(part) for part in np.array_split(terms, 1 + width // 200)]
            )
        return self.stored.get("left_out")

    def packed(self, draws: Draws) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return plain values and arrays, for a file."""
        self.left_out(draws)
        header: dict[str, Any] = {"arguments": self.arguments, "fixed": self.fixed}
        arrays: dict[str, Any] = {}
        if self.data is not None and self.options is not None:
            self.picture(draws, None)
            header |= {
                "options": asdict(self.options) | {"x_errors": None},
                "columns": list(self.data.columns),
            }
            x = self.data.x
            parts = {key: np.asarray(x[key]) for key in x} if hasattr(x, "keys") else {}
            parts = parts or {None: np.asarray(x)}
            header["x"] = list(parts)
            # Labels in a data frame are objects, which only a pickle could hold.
            arrays = {
                f"x_{i}": part.astype(str) if part.dtype == object else part
                for i, part in enumerate(parts.values())
            }
            arrays |= {
                "y": self.data.y,
                "errors": self.data.errors,
                "x_errors": self.options.x_errors,
            }
        arrays |= {f"stored_{key}": self.stored[key] for key in sorted(self.stored)}
        return header, {key: array for key, array in arrays.items() if array is not None}

    @classmethod
    def unpacked(cls, header: dict[str, Any], arrays: Mapping[str, Any], model: Any) -> Self:
        stored = {
            key.removeprefix("stored_"): x for key, x in arrays.items() if key.startswith("stored_")
        }
        data = options = None
        if "options" in header:
            parts = {key: arrays[f"x_{index}"] for index, key in enumerate(header["x"])}
            x = parts.get(None, Columns(parts))
            data = Data(x, columns_of(x, arrays["y"].size), arrays["y"], arrays.get("errors"))
            options = Options(**header["options"] | {"x_errors": arrays.get("x_errors")})
        return cls(model, header["arguments"], header["fixed"], data, options, stored)

    def _check_model(self, draws: Draws) -> None:
        if self.model is None:
            raise refusal(
                "the model", "a saved fit, which holds no code", "bk.load(path, model=model)"
            )
        first = self.stored["first"]
        self.caller.prepare(self._named(draws, 16), first.size)
        if not np.allclose(self.caller(self._named(draws, 1))[0], first, rtol=1e-6, atol=0):
            got = "one that now gives other numbers"
            raise refusal(
                "the model that was fitted",
                got,
                "restoring the constants that it uses, or fitting again",
            )

    def _named(self, draws: Draws, count: int) -> Named:
        return {name: x[:count, None] for name, x in draws.pooled().items() if x.ndim == 1} | dict(
            self.fixed
        )

    def _bands(self, draws: Draws, data: Data) -> dict[str, Array]:
        """Return the band at the data, and on a fine grid if the model can be drawn on one."""
        levels = [0.05, 0.5, 0.95]
        curves = self.at(None, draws, most=1000)
        bands = {"band": np.quantile(curves, levels, axis=0)}
        if isinstance(data.x, np.ndarray) and list(data.columns) == ["x"]:
            some = slice(None, None, 1 + data.y.size // 500)
            x = data.columns["x"][some]
            fine = np.unique(
                np.r_[
                    x,
                    np.linspace(data.x.min(), data.x.max(), 600),
                    np.quantile(x, np.linspace(0, 1, 200)),
                ]
            )
            with contextlib.suppress(InputError):  # It may use other arrays as long as the data.
                smooth = self.at(fine, draws, most=1000)
                same = smooth[:50, np.searchsorted(fine, x)] - curves[:50, some]
                # Or it may depend on the spacing.
                if np.abs(same).max() < 1e-3 * np.abs(curves).max():
                    bands["smooth"] = np.vstack([fine, np.quantile(smooth, levels, axis=0)])
        return bands


def _groups(data: Data, along: str) -> dict[str, np.ndarray]:
    """Return the rows that share all their other columns, if there are only a few such sets."""
    others = (
        {key: np.asarray(data.x[key]) for key in data.x if key != along}
        if hasattr(data.x, "keys")
        else {}
    )
    columns = [
        [f"{key} = {value}" for value in x] for key, x in others.items() if x.shape == data.y.shape
    ]
    labels = np.array([*map(", ".join, zip(*columns, strict=True))])
    names = np.unique(labels)
    return {str(name): labels == name for name in names} if len(names) <= 4 else {}


def _psis(terms: Array) -> Array:
    """Weigh each draw by 1 / p(datum), which takes that datum out of the posterior."""
    log_weights, k = smoothed(-terms)
    return np.array(
        [scipy.special.logsumexp(terms + scipy.special.log_softmax(log_weights, axis=1), axis=1), k]
    )
