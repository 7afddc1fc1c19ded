"""Guess at the twins of a peak: other labellings of its components, and its mirror images.

A wrong guess here only wastes a climb.
"""

from itertools import combinations, islice, permutations

import numpy as np
import scipy

from bayeskit.fitting.engine.climbing import Peaks, climb
from bayeskit.fitting.engine.labels import same
from bayeskit.fitting.engine.search import Search
from bayeskit.fitting.engine.stepping import ascend
from bayeskit.fitting.engine.target import Target
from bayeskit.inputs import Array

RANGE = np.array([-3.0, 3.0])  # In z: where a prior has enough probability to hold a peak.
MOST_PAIRINGS = 120  # Of two components' parameters: all of them, for five besides the amplitude.
MAIN_PEAKS, NOTABLE = 3, 0.05  # Relatives are sought of so many, and of any with this probability.
FEWEST_FOR_TWO = 4  # Parameters in two components: an amplitude and a shape for each.
FEW_STEPS = 10  # Enough for amplitudes and widths to follow a change.
MOST_RELATIVES = 120  # All the labellings of five components.


def find_twins(search: Search, peaks: Peaks, folded: set[int], rng: np.random.Generator) -> Peaks:
    """Climb from the relatives of the main peaks. The `folded` parameters need none."""
    target, (best,) = search.target, peaks.highest().z
    groups = [[place] for place in search.places]
    if len(set(search.places) - folded) >= FEWEST_FOR_TWO:
        groups += [each.amplitudes + each.members for each in search.components(best)]
    groups = [group for group in groups if folded.isdisjoint(group)]
    swaps = _swaps(target, target.theta(best), groups, rng)
    count = max(MAIN_PEAKS, np.count_nonzero(scipy.special.softmax(peaks.log_mass) > NOTABLE))
    main = peaks.z[np.argsort(-peaks.log_mass)[:count]]
    sharp = [place for place in search.sharp if place not in folded]
    starts = [_labellings(target, z, swaps) for z in main]
    signed = [place for place in search.places if place not in search.linear]
    starts += [_mirrored(target, z, sharp, signed) for z in main]
    # A labelling that was moved inside its priors may have far to climb, so none stops early.
    return ascend(target, np.vstack(starts), np.nan if swaps else float(target.height(best)), rng)


def _swaps(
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


def _labellings(target: Target, z: Array, swaps: list[np.ndarray]) -> Array:
    """Return the other labellings of one point, each moved inside the priors if need be."""
    found = [tuple(range(target.size))]
    for order in found:
        new = {tuple(np.take(order, swap).tolist()) for swap in swaps} - set(found)
        found += sorted(new)[: MOST_RELATIVES - len(found)]
    return _inside(target, target.theta(z)[np.array(found)[1:]])


def _mirrored(target: Target, z: Array, sharp: list[int], places: list[int]) -> Array:
    """Return a point with one sign changed, or two sharp values exchanged, and the rest to suit.

    That finds the twin of ``a * (line(x1) + ratio * line(x2))``, where the ratio must change too.
    """
    theta, bounds = target.theta(z), [(x.low, x.high) for x in target.priors.each.values()]
    points = [np.where(np.arange(target.size) == place, -theta, theta) for place in places]
    for pair in combinations(sharp, 2):
        points.append(theta.copy())
        points[-1][list(pair)] = theta[list(pair[::-1])]
    low, high = np.transpose(bounds)
    others = np.reshape([x for x in points if ((low < x) & (x < high)).all()], (-1, target.size))
    held = (others != theta) | np.isin(np.arange(target.size), sharp)
    return climb(target, _inside(target, others), np.nan, held, FEW_STEPS).z


def _inside(target: Target, theta: Array) -> Array:
    """Return z, after moving any value that is outside its prior to somewhere well inside."""
    for column, prior in zip(theta.T, target.priors.each.values(), strict=True):
        outside = (column <= prior.low) | (column >= prior.high)
        column[outside] = column[outside].clip(*prior.from_z(RANGE))
    return target.sort(target.z(theta))
