"""Whether the draws fall into separate solutions."""

from collections.abc import Mapping

import numpy as np

from bayeskit.inputs import Array

SLICES = 200  # Of equal probability. Two make a peak, so a solution needs about 1% of the draws.
DEPTH = 15  # A valley is this many times less dense than the peaks on both sides of it.


def modes(pooled: Mapping[str, Array]) -> list[tuple[float, dict[str, float]]]:
    """Divide the draws along whichever parameter separates them most."""
    cuts, values = max(((separate(x), x) for x in pooled.values()), key=lambda pair: pair[0].size)
    groups = np.searchsorted(cuts, values)
    found = [
        (
            float(np.mean(groups == k)),
            {name: float(np.median(x[groups == k])) for name, x in pooled.items()},
        )
        for k in range(cuts.size + 1)
    ]
    return sorted(found, key=lambda pair: -pair[0])


def separate(draws: Array) -> Array:
    """Return the values that divide one quantity's draws into well separated groups."""
    edges = np.sort(draws)[:: max(len(draws) // SLICES, 1)]
    room = np.diff(edges)  # The inverse of the density.
    dense = np.maximum(room[1:], room[:-1])  # Two in a row, so that noise makes no peak.
    left = np.r_[np.inf, np.inf, np.minimum.accumulate(dense)[:-1]]
    right = np.r_[np.minimum.accumulate(dense[::-1])[::-1][1:], np.inf, np.inf]
    (valleys,) = np.nonzero(room > DEPTH * np.maximum(left, right))
    runs = np.split(valleys, np.flatnonzero(np.diff(valleys) > 2) + 1) if valleys.size else []
    deepest = np.array([run[room[run].argmax()] for run in runs], int)
    return (edges[deepest] + edges[deepest + 1]) / 2
