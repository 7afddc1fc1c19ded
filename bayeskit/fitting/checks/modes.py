"""Whether the draws fall into separate solutions."""

from collections.abc import Mapping

import numpy as np

from bayeskit.inputs import Array

SLICE = 20  # Draws. Two slices make a peak, so a solution needs about 1% of the 4,000.
DEPTH = 15  # A valley is this many times less dense than the peaks on both sides of it.
EMPTY = 0.75  # A gap with no draws takes up at least this much of the slice that spans it.


def modes(pooled: Mapping[str, Array]) -> list[tuple[float, dict[str, float]]]:
    """Return each separate solution's share of the draws and its medians, the largest first."""
    draws = np.array([*pooled.values()])
    groups = sorted(_divided(draws), key=lambda group: -group.shape[1])
    return [
        (
            group.shape[1] / draws.shape[1],
            dict(zip(pooled, np.median(group, 1).tolist(), strict=True)),
        )
        for group in groups
    ]


def separate(draws: Array) -> Array:
    """Return the values that divide one quantity's draws into well separated groups."""
    edges = np.sort(draws)[::SLICE]
    room = np.diff(edges)  # The inverse of the density.
    if room.size < 2:
        return np.zeros(0)
    dense = np.maximum(room[1:], room[:-1])  # Two in a row, so that noise makes no peak.
    left = np.concatenate([[np.inf, np.inf], np.minimum.accumulate(dense)[:-1]])
    right = np.concatenate([np.minimum.accumulate(dense[::-1])[::-1][1:], [np.inf, np.inf]])
    (valleys,) = np.nonzero(room > DEPTH * np.maximum(left, right))
    runs = np.split(valleys, np.flatnonzero(np.diff(valleys) > 2) + 1) if valleys.size else []
    deepest = np.array([run[room[run].argmax()] for run in runs], int)
    return (edges[deepest] + edges[deepest + 1]) / 2


def _divided(draws: Array) -> list[Array]:
    """Cut draws shaped (parameter, draw) where they separate most, and then each part again."""
    cuts, values = max(((separate(x), x) for x in draws), key=lambda pair: pair[0].size)
    if not cuts.size and len(draws) > 1:
        cuts, values = _slanting_gaps(draws)
    if not cuts.size:
        return [draws]
    groups = np.searchsorted(cuts, values)
    return [part for k in range(cuts.size + 1) for part in _divided(draws[:, groups == k])]


def _slanting_gaps(draws: Array) -> tuple[Array, Array]:
    """Look along the principal axes, for solutions that overlap in every parameter.

    A bent ridge piles up where it is seen end on, so here only an empty gap counts.
    """
    centred = draws - draws.mean(axis=1, keepdims=True)
    unit = centred / np.abs(centred).max(axis=1, keepdims=True).clip(np.finfo(float).tiny)
    for values in np.linalg.eigh(unit @ unit.T).eigenvectors.T @ unit:
        cuts = separate(values)
        if cuts.size:
            ordered = np.sort(values)
            after = np.searchsorted(ordered, cuts)
            first = (after - 1) // SLICE * SLICE
            room = ordered[first + SLICE] - ordered[first]
            cuts = cuts[ordered[after] - ordered[after - 1] > EMPTY * room]
        if cuts.size:
            break
    return cuts, values
