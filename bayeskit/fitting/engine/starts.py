"""Where to start climbing: at draws from the prior, or beside the best peak so far."""

import numpy as np
import scipy

from bayeskit.fitting.engine.climbing import Peaks
from bayeskit.fitting.engine.effort import Effort
from bayeskit.fitting.engine.target import Target
from bayeskit.inputs import Array

PLAIN = 3  # Every third start is any draw that works, so as not to favour one kind of basin.
MOST_DRAWS = 200_000  # From the prior, in looking for starts where the likelihood is finite.
WIDEST_NOISE = 2.5  # In z. A first guess further out would be slow to come back.
FEW_DIMENSIONS = 5  # With more parameters, a draw's nearest neighbours are not near it.
NEIGHBOURS = 4  # For each dimension. With fewer, a draw on a plain slope often beats them all.
HITS = 3  # A region that expects this many draws gets at least one, 95 times in 100.
HOP_TRIES = 4  # A hop is the best of this many times fewer draws than a fresh start.
FEW = 4  # Parameters that a hop redraws, at most, with a quarter of them all.
LOOSE = (0.1, 1.5)  # Or each is redrawn with the first chance, plus the second times its width.


def fresh(
    target: Target, effort: Effort, known: Array, rng: np.random.Generator, *, summits: bool
) -> Array:
    """Return draws from the prior at which the likelihood is finite, most the best of several.

    `known` holds parameters at which it is, for when such draws are too rare to find. `summits`
    adds any draw that is higher than its neighbours, however low they all are.
    """
    count, z, height, drawn = effort.starts, np.zeros((0, target.size)), np.zeros(0), 0
    while drawn < min(MOST_DRAWS, effort.budget / 2) and len(z) < count:
        new = target.draw(max(drawn, count * effort.tries), rng)
        new = target.sort(with_wide_noise(target, new))
        heights, drawn = target.height(new), drawn + len(new)
        finite = heights > -np.inf
        z, height = np.vstack([z, new[finite]]), np.r_[height, heights[finite]]
    if len(z) < count:
        return np.vstack([z, target.sort(target.z(known))])
    groups = np.arange(len(z) // count * count).reshape(count, -1)
    chosen = height[groups].argmax(axis=1)
    chosen[::PLAIN] = 0
    rows = groups[np.arange(count), chosen]
    if summits and target.size <= FEW_DIMENSIONS:
        rows = np.r_[rows, np.setdiff1d(_summits(target, z, height), rows)[:count]]
    return z[rows]


def smallest_basin(effort: Effort, searches: int) -> float:
    """Return the share of the prior in which the starts of so many searches seldom miss a peak."""
    return HITS / (searches * effort.starts * effort.tries * (1 - 1 / PLAIN))


def hops(target: Target, effort: Effort, best: Peaks, rng: np.random.Generator) -> Array:
    """Return the best peak with some parameters drawn afresh: any few, or the loose ones."""
    size, count, tries = target.size, effort.starts, effort.tries // HOP_TRIES
    few = rng.integers(1, min(size, FEW + size // 4), (count, 1))
    redrawn = rng.random((count, size)).argsort() < few
    widths = np.linalg.norm(best.roots[0], axis=1)
    redrawn[::2] = (rng.random((count, size)) < LOOSE[0] + LOOSE[1] * widths)[::2]
    drawn = target.draw(count * tries, rng).reshape(count, tries, size)
    z = target.sort(with_wide_noise(target, np.where(redrawn[:, None], drawn, best.z)))
    heights = target.height(z)
    heights[::PLAIN] = np.isfinite(heights[::PLAIN])
    return z[np.arange(count), heights.argmax(axis=1)][redrawn.any(axis=1)]


def with_wide_noise(target: Target, z: Array) -> Array:
    """Give every start the same large noise, so that only their predictions differ."""
    priors = target.priors
    for name, value in target.likelihood.first_guess.items():
        guess = priors.each[name].to_z(np.array(value))
        z[..., priors.names.index(name)] = guess.clip(-WIDEST_NOISE, WIDEST_NOISE)
    return z


def _summits(target: Target, z: Array, height: Array) -> np.ndarray:
    """Return the draws that are higher than all their nearest neighbours."""
    places = np.transpose([target.fraction(place, z[:, place]) for place in range(target.size)])
    count = min(2 + NEIGHBOURS * target.size, len(z))
    _, nearest = scipy.spatial.KDTree(places).query(places, count)
    values = height + 0.5 * (z * z) @ target.gaussian  # There the prior is flat.
    return np.flatnonzero(values > values[nearest[:, 1:]].max(axis=1))
