"""Find parameters that wrap round, and like components whose labels can be swapped."""

import re
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
import scipy

from bayeskit.fitting.engine.descent import Peaks
from bayeskit.fitting.likelihood import Likelihood, ModelLikelihood
from bayeskit.inputs import Array

MOST_LABELLINGS = 5040  # Seven like components.


def mark_angles(likelihood: Likelihood, theta: Array) -> None:
    """Mark each parameter whose uniform prior spans one period of the likelihood at `theta`."""
    here = likelihood(theta)
    for place, prior in enumerate(likelihood.priors.each.values()):
        if prior.family == "uniform" and not prior.is_angle:
            turn = (prior.high - prior.low) * (np.arange(theta.shape[1]) == place)
            back, on, part = (likelihood(theta + share * turn) for share in (-1, 1, 0.381966))
            prior.is_angle = bool(_same([back, on], here).all() and not _same(part, here).any())


class Labels:
    """The permutations of the parameters that change no prediction, and the one to report.

    Of all the labellings of a point, the posterior is folded on to the one in which a key
    parameter, such as each peak's centre, is in order.
    """

    def __init__(self, likelihood: Likelihood, best: Peaks, most_trials: int) -> None:
        self.priors = priors = likelihood.priors
        self.each = list(priors.each.values())
        # Points near the best fit, where every component counts, but not within round-off of it.
        spread = best.axes[0] / np.sqrt(best.curvatures[0].clip(max=1e8))
        cloud = priors.from_z(
            best.z[0] + np.random.default_rng(0).normal(size=(8, priors.size)) @ spread.T
        )
        theta = priors.from_z(best.z[:1])
        self.group = _closure(self._swaps(likelihood, theta, cloud, most_trials), priors.size)
        self.alike = all(self._equal_priors(swap) for swap in self.group[:50])
        self.keys: list[list[int]] = []
        self.scoring = np.zeros((priors.size, len(self.group)))
        orbits = {tuple(np.unique(places)) for places in self.group.T if np.ptp(places)}

        def separation(orbit: tuple[int, ...]) -> tuple[bool, float]:
            """A peak's centre, or a decay's time, makes a better key than its amplitude."""
            pairs = np.array([*combinations(orbit, 2)]).T
            gaps = cloud[:, pairs[0]] - cloud[:, pairs[1]]
            least = float(np.min(np.abs(gaps.mean(axis=0)) / gaps.std(axis=0)))
            three = theta * (1 + np.outer([-0.01, 0, 0.01], np.arange(priors.size) == orbit[0]))
            low, middle, high = likelihood.caller(priors.named(three))
            bends = np.abs(high + low - 2 * middle).max() > 1e-6 * np.abs(high - low).max()
            return bool(bends and least > 2), least

        for orbit in sorted(sorted(orbits), key=separation, reverse=True):
            # A sum of values times ranks is largest when they are in the same order.
            key, scoring = sorted(orbit, key=lambda i: self.each[i].median), self.scoring.copy()
            for rank, place in enumerate(key, 1):
                scoring[self.group[:, place], np.arange(len(self.group))] += rank / np.ptp(
                    cloud[:, key]
                )
            if np.unique(scoring, axis=1).shape > np.unique(self.scoring, axis=1).shape:
                self.scoring, self.keys = scoring, [*self.keys, key]

    def fold(self, z: Array) -> Array:
        """Return each point in the labelling to report, if the priors allow that labelling."""
        if not self.keys:
            return z
        theta = self.priors.from_z(z)
        chosen = self.group[(theta @ self.scoring).argmax(axis=1)]
        folded = self.priors.to_z(np.take_along_axis(theta, chosen, 1))
        changed = np.isfinite(folded).all(axis=1) & (chosen != self.group[0]).any(axis=1)
        return np.where(changed[:, None], folded, z)

    def log_count(self, z: Array, theta: Array) -> Array | float:
        """Return the logarithm of how many labellings each point stands for."""
        if not self.keys:
            return 0.0
        first = (theta @ self.scoring).argmax(axis=1) == 0
        if self.alike:
            return np.where(first, np.log(len(self.group)), -np.inf)
        every = np.array([self._log_prior(theta[:, order]) for order in self.group])
        stays = (self.fold(z) == z).all(axis=1)
        return np.where(
            first, scipy.special.logsumexp(every, axis=0) - every[0], np.where(stays, 0, -np.inf)
        )

    def _swaps(
        self, likelihood: Likelihood, theta: Array, cloud: Array, most: int
    ) -> list[np.ndarray]:
        priors, each = self.priors, self.each
        free = [
            i
            for i, name in enumerate(priors.names)
            if priors.alone[i] and name in likelihood.caller.names
        ]
        free = [i for i in free if not any(i in group for group in priors.ordered)]

        def allowed(i: int, j: int) -> bool:
            return (
                each[j].low < theta[0, i] < each[j].high
                and each[i].low < theta[0, j] < each[i].high
                or each[i].is_angle
                and each[j].is_angle
            )

        pairs = [pair for pair in combinations(free, 2) if allowed(*pair)]
        swaps = np.tile(np.arange(priors.size), (most, 1))
        trials = list(islice(_sets_of_pairs(priors.names, pairs), most))
        for swap, chosen in zip(swaps, trials, strict=False):
            for i, j in chosen:
                swap[i], swap[j] = j, i
        swaps = swaps[: len(trials)]
        swaps = (
            swaps[_same(likelihood(cloud[0, swaps]), likelihood(cloud[:1]))] if trials else swaps
        )
        exact = [
            swap
            for swap in np.unique(swaps, axis=0)
            if _same(likelihood(cloud[:, swap]), likelihood(cloud)).all()
        ]
        # A lone pair whose values overlap, like the axes of a round spot, has no labels to fix.
        gaps = cloud[:, :, None] - cloud[:, None]
        apart = np.abs(theta.T - theta) > 5 * gaps.std(axis=0)
        if not isinstance(likelihood, ModelLikelihood):  # Then only like names suggest components.
            stems = np.array([re.split(r"[\d_]", name)[0] for name in priors.names])
            apart &= stems[:, None] == stems
        moved = [np.flatnonzero(swap != np.sort(swap)) for swap in exact]
        axes = [i for pair in moved if pair.size == 2 and not apart[*pair] for i in pair]
        return [
            swap
            for swap, places in zip(exact, moved, strict=True)
            if not np.isin(places, axes).any()
            # Priors that tell two components apart give their labels a meaning. So do different
            # priors on a lone pair, such as a signal and a background that only add.
            and (
                self._equal_priors(swap)
                or (places.size > 2 and _same(*map(self._log_prior, (theta[:, swap], theta))).all())
            )
        ]

    def _equal_priors(self, order: np.ndarray) -> bool:
        marks = [(p.family, p.low, p.median, p.sd, p.high) for p in self.each]
        return marks == [marks[place] for place in order]

    def _log_prior(self, theta: Array) -> Array:
        return np.sum([p.log_density(x) for p, x in zip(self.each, theta.T, strict=True)], axis=0)


def _sets_of_pairs(
    names: list[str], pairs: list[tuple[int, int]]
) -> Iterator[list[tuple[int, int]]]:
    """Yield pairs to swap together: first those that the names suggest, then all, fewest first."""
    suggested: dict[tuple[str, ...], list[tuple[int, int]]] = {}
    for i, j in pairs:
        one, other = (re.findall(r"\d+|[^\d_]+", names[k]) for k in (i, j))
        if (
            len(
                differing := [
                    sorted(two) for two in zip(one, other, strict=False) if two[0] != two[1]
                ]
            )
            == 1
        ):
            suggested.setdefault(tuple(differing[0]), []).append((i, j))
    yield from (each for each in suggested.values() if len(set(np.ravel(each))) == 2 * len(each))
    level: list[list[tuple[int, int]]] = [[]]
    while level:
        smaller, level = level, []
        for chosen in smaller:
            used = {place for pair in chosen for place in pair}
            for pair in pairs:
                if (not chosen or pair > chosen[-1]) and used.isdisjoint(pair):
                    level.append([*chosen, pair])
                    yield level[-1]


def _closure(swaps: list[np.ndarray], size: int) -> np.ndarray:
    """Return every permutation that the swaps can make, starting with none."""
    found = [tuple(range(size))]
    seen = set(found)
    for order in found:
        new = {tuple(order[place] for place in swap) for swap in swaps} - seen
        found += sorted(new)
        seen |= new
        if len(found) > MOST_LABELLINGS:
            return np.array(found[:1])
    return np.array(found)


def _same(one: Array | list[Array], other: Array) -> np.ndarray:
    return np.isclose(one, other, rtol=1e-9, atol=1e-7)
