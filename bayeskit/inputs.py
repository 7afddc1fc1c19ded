"""Check each kind of input in one place. Errors say: expected, got, try."""

from collections.abc import Collection, Mapping
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeskit.errors import refusal

Array = NDArray[np.float64]
FEWEST_DRAWS = 8  # Each half of a split chain then has an autocorrelation to estimate.


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Return `values` in float64, without copying if they already are."""
    try:
        # Converting a quantity or a time would silently drop its unit.
        if values is None or has_unit(values) or np.asarray(values).dtype.kind in "cmM":
            raise TypeError
        if is_masked(values):
            return np.where(np.ma.getmask(values), np.nan, np.asarray(values, float))
        return np.asarray(values, float)
    except (TypeError, ValueError):
        advice = 'draws["name"]' if isinstance(values, Mapping) else "a NumPy array without units"
        raise refusal(f"{name} to be an array of real numbers", brief(values), advice) from None


def has_unit(values: Any) -> bool:
    """Say whether `values` is a quantity, from astropy, unyt or pint."""
    return hasattr(values, "to_value") or hasattr(type(values), "m_as")


def is_masked(values: Any) -> bool:
    """Say whether `values` is a masked array, from NumPy or astropy."""
    return np.ma.isMaskedArray(values) or hasattr(type(values), "unmasked")


def as_finite(values: ArrayLike, name: str) -> Array:
    """Like `as_numbers`, but refuse NaN and infinity."""
    array = as_numbers(values, name)
    if not np.isfinite(array).all():
        raise refusal(
            f"{name} to be finite",
            array[~np.isfinite(array)][0],
            "np.isfinite to find where it comes from",
        )
    return array


def as_draws(draws: ArrayLike, name: str = "draws", *, flat: bool = False) -> Array:
    """Return draws shaped (chain, draw, ...). With `flat`, 1-D input is one chain."""
    array = as_numbers(draws, name)
    if flat and array.ndim == 1:
        array = array[None]
    if array.ndim < 2 or array.shape[0] > 4 * array.shape[1] > 0:
        raise refusal(
            f"{name} shaped (chain, draw, ...)",
            array.shape,
            "bk.from_emcee or bk.from_numpyro, x[None] for a single chain, "
            "or np.swapaxes(x, 0, 1) if the draws come first",
        )
    if array.size == 0 or array.shape[1] < FEWEST_DRAWS:
        raise refusal(
            f"{name} shaped (chain, draw, ...) with at least {FEWEST_DRAWS} draws in a chain",
            array.shape,
            "a longer run",
        )
    return array


def check_named(values: Any, name: str) -> None:
    """Refuse anything but a mapping with at least one entry."""
    if not isinstance(values, Mapping) or not values:
        raise refusal(
            f"{name} to map each parameter's name to its values",
            brief(values),
            'a dictionary such as {"g": values}',
        )


def by_name(values: Mapping[str, Any] | None, name: str) -> Mapping[str, Any]:
    """Return an optional mapping from parameters' names, which is empty if not given."""
    if values is None or (isinstance(values, Mapping) and not values):
        return {}
    check_named(values, name)
    return values


def check_mass(mass: float) -> None:
    """Refuse a probability that is not strictly between 0 and 1."""
    if not (isinstance(mass, Real) and 0 < mass < 1):
        percentage = isinstance(mass, Real) and 1 < mass < 100
        raise refusal(
            "a mass between 0 and 1", repr(mass), f"mass={mass / 100 if percentage else 0.9:g}"
        )


def as_masses(masses: ArrayLike) -> Array:
    """Return probabilities that are each strictly between 0 and 1."""
    array = as_numbers(masses, "the probabilities")
    for mass in array.flat:
        check_mass(float(mass))
    return array


def check_count(count: int, name: str, *, least: int = 1) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if not (isinstance(count, Integral) and count >= least):
        raise refusal(
            f"{name} to be a whole number of at least {least}",
            repr(count),
            "the default, or an int",
        )


def check_choice(choice: Any, name: str, choices: Collection[str]) -> None:
    """Refuse a value that is not one of `choices`."""
    if choice not in list(choices):
        raise refusal(f"a known {name}", repr(choice), f"one of {', '.join(map(repr, choices))}")


def as_rng(rng: np.random.Generator | int | None) -> np.random.Generator:
    """Return a generator as it is, or make one from a seed. None gives a fresh seed."""
    if not isinstance(rng, np.random.Generator | Integral | None):
        raise refusal(
            "rng to be a NumPy generator or a seed", brief(rng), "rng=np.random.default_rng(1)"
        )
    return np.random.default_rng(rng)
