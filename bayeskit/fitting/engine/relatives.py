"""Swap like components whose priors differ. Each such labelling is a separate peak to be found.

A wrong guess here only wastes a climb.
"""

from itertools import combinations, islice, permutations

import numpy as np

from bayeskit.fitting.engine.labels import same
from bayeskit.fitting.engine.target import Target
from bayeskit.inputs import Array

RANGE = np.array([-3.0, 3.0])  # In z: where a prior has enough probability to hold a peak.
MOST_PAIRINGS = 120  # Of two components' parameters: all of them, for five besides the amplitude.
MOST_RELATIVES = 120  # All the labellings of five components.


def find_swaps(
    target: Target, theta: Array, groups: list[list[int]], rng: np.random.Generator
) -> list[np.ndarray]:
    """Return permutations that swap two groups, first for first, and keep the likelihood."""
    ranges = np.array([target.priors[place].from_z(RANGE) for place in range(target.size)])
    swaps, points = [], []
    for one, other in combinations(groups, 2):
        if len(one) != len(other) or set(one) & set(other):
            continue
        for rest in islice(permutations(other[1:]), MOST_PAIRINGS):
            partners = [other[0], *rest]
            low = np.maximum(ranges[one, 0], ranges[partners, 0])
            high = np.minimum(ranges[one, 1], ranges[partners, 1])
            if (low < high).all():
                swap, point = np.arange(target.size), theta.copy()
                swap[one], swap[partners] = partners, one
                point[one], point[partners] = rng.uniform(low, high, (2, len(one)))
                swaps.append(swap)
                points += [point, point[swap]]
    values = target.likelihood(np.reshape(points, (-1, target.size)))
    exact = same(values[::2], values[1::2]) & np.isfinite(values[::2])
    return [swap for swap, is_exact in zip(swaps, exact, strict=True) if is_exact]


def relatives(target: Target, z: Array, swaps: list[np.ndarray]) -> Array:
    """Return the other labellings of one point, each moved inside the priors if need be."""
    found = [tuple(range(target.size))]
    for order in found:
        new = {tuple(np.take(order, swap).tolist()) for swap in swaps} - set(found)
        found += sorted(new)[: MOST_RELATIVES - len(found)]
    theta = target.theta(z)[np.array(found)[1:]]
    inside = [target.priors[place].from_z(RANGE) for place in range(target.size)]
    low, high = np.transpose(inside)
    outside = (theta <= [x.low for x in target.priors.each.values()]) | (
        theta >= [x.high for x in target.priors.each.values()]
    )
    return target.sort(target.z(np.where(outside, theta.clip(low, high), theta)))
