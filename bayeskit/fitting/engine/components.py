"""Divide a model's sharp parameters among its components, such as its lines or its planets.

A component has an amplitude, to which the effect of each of its other parameters is proportional.
"""

from typing import NamedTuple

import numpy as np

from bayeskit.fitting.engine.target import Target
from bayeskit.fitting.prior import Prior
from bayeskit.inputs import Array

SMALL = 1e-4  # Of its typical size: an amplitude at which any smooth likelihood is linear.
LEAST_RATIO = 1.2  # Between the two amplitudes that are compared, or they show nothing.
PROPORTIONAL = 0.2  # The largest departure from proportion, as a share of the expected change.
EXACT = 0.02  # A true amplitude departs by less. A narrow line's width only comes close.


class Component(NamedTuple):
    """Parameters that are searched together. With no amplitude, they are all that were left."""

    sharp: list[int]
    shapes: list[int]  # Its other parameters, such as a phase or a width.
    amplitudes: list[int]  # Two, for a sine and a cosine.

    @property
    def members(self) -> list[int]:
        return self.sharp + self.shapes


def find_components(
    target: Target, theta: Array, places: list[int], sharp: list[int]
) -> list[Component]:
    """Return the components that hold `sharp`, from probes `theta` of the parameters `places`."""
    candidates = [
        k for k in places if k not in sharp + target.wraps and two_small_values(target.priors[k])
    ]
    errors = {k: departures(target, theta, k, places) for k in candidates}
    owners: dict[int, tuple[int, ...]] = {}
    for j in sharp:
        if found := [k for k in candidates if errors[k][j] < PROPORTIONAL]:
            # An overall scale multiplies every component, so prefer the one with fewest members.
            ranks = {k: (errors[k][j] > EXACT, np.sum(errors[k] < PROPORTIONAL)) for k in found}
            owners[j] = (min(found, key=ranks.__getitem__),)

    # A sum, such as a sine and a cosine, is proportional to each when the others are zero.
    signed = [k for k in candidates if np.prod(target.priors[k].from_z(np.array([-2.0, 2]))) < 0]
    if len(owners) < len(sharp) and len(signed) > 1:
        summed = _when_alone(target, theta, signed, places)
        for j in set(sharp) - set(owners):
            if terms := [k for k in signed if summed[k][j] < PROPORTIONAL]:
                owners[j] = tuple(terms)
                errors |= _when_alone(target, theta, terms, places)

    components = []
    for amplitudes in sorted(set(owners.values())):
        members = [j for j in places if any(errors[k][j] < PROPORTIONAL for k in amplitudes)]
        own = [j for j in sharp if owners.get(j) == amplitudes]
        shapes = [j for j in members if j not in [*sharp, *amplitudes]]
        components.append(Component(own, shapes, list(amplitudes)))
    if left := [j for j in sharp if j not in owners]:
        taken = sharp + [j for each in components for j in each.shapes]
        components.append(Component(left, [j for j in target.wraps if j not in taken], []))
    return components


def _when_alone(
    target: Target, theta: Array, amplitudes: list[int], places: list[int]
) -> dict[int, Array]:
    """Return the `departures` for each amplitude, with the others at zero."""
    quiet = np.where(np.isin(np.arange(target.size), amplitudes), 0, theta)
    return {k: departures(target, quiet, k, places) for k in amplitudes}


def two_small_values(prior: Prior) -> tuple[float, float] | None:
    """Return two values of one sign, as near to zero as the prior allows."""
    ends = prior.from_z(np.array([-1.0, 1.0]))
    far = float(ends[np.abs(ends).argmax()])
    near = float(np.clip(SMALL * far, prior.low, prior.high))
    return (near, near * min(2, far / near)) if far / near > LEAST_RATIO else None


def departures(target: Target, theta: Array, amplitude: int, places: list[int]) -> Array:
    """Return how far the effect of each parameter is from being proportional to `amplitude`."""
    pair = two_small_values(target.priors[amplitude])
    assert pair is not None
    moves = np.vstack([np.zeros(target.size), np.eye(target.size)[places]]).astype(bool)
    points = np.where(moves[:, None], np.roll(theta, 1, axis=0), theta)
    points = np.array([points, points])
    points[..., amplitude] = np.reshape(pair, (2, 1, 1))
    found = np.full(target.size, np.inf)
    with np.errstate(all="ignore"):
        parts = target.likelihood.sketch(points)
        weak, strong = parts[:, 1:] - parts[:, :1]
        ratio = pair[1] / pair[0]
        errors = np.linalg.norm(strong - ratio * weak, axis=2) / np.linalg.norm(weak, axis=2)
    for place, each in zip(places, errors / (ratio - 1), strict=True):
        if np.isfinite(each).any():
            found[place] = np.median(each[np.isfinite(each)])
    return found
