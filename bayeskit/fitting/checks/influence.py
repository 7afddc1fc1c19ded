"""What the priors contributed to each result, and whether it has several solutions."""

from dataclasses import dataclass, field

import numpy as np

from bayeskit.fitting.priors import Prior
from bayeskit.inputs import Array

LEVELS = np.array([0.05, 0.5, 0.95])


@dataclass
class Influence:
    """What is to be said of one parameter's prior. It is stored with a fit, as plain values."""

    prior: str
    default: bool = False
    angle: bool = False
    set_by_prior: bool = False
    limit: bool = False  # It is consistent with zero, and is quoted as an upper limit.
    edge: float | None = None  # Another bound that the posterior reaches.
    strained: bool = False  # The data would have it outside its prior.
    other_prior: str = ""
    other_interval: list[float] = field(default_factory=list)


def influence(
    prior: Prior, draws: Array, weighted: Array, weights: Array, *, default: bool
) -> Influence:
    """Judge a prior from equally weighted `draws`, and from a larger `weighted` sample."""
    found = Influence(str(prior), default, prior.is_angle)
    z = prior.to_z(draws[:: 1 if prior.family in ("norm", "uniform") else 2]).clip(-40, 40)
    found.set_by_prior = bool(z.std() > 0.75 and abs(z.mean()) < 0.75 and not separate(z).size)
    if prior.is_angle or found.set_by_prior:
        return found
    flat = np.log(draws) if prior.family == "loguniform" else draws
    quantiles = np.quantile(flat, np.linspace(0.02, 0.98, 49))
    for bound, sign, nearest in [(prior.low, -1, quantiles[0]), (prior.high, 1, quantiles[-1])]:
        if np.isinf(bound):
            found.strained |= bool(sign * z.mean() > 3.5)
            continue
        edge = np.log(bound) if prior.family == "loguniform" else bound
        # The last 2% of the draws take up little more room than any other 2%.
        if abs(nearest - edge) < 7 * np.quantile(np.diff(quantiles), 0.1):
            vanishes = sign < 0 and prior.family == "loguniform" and np.ptp(quantiles) > 3
            found.limit |= bool((bound == 0 and sign < 0) or vanishes)
            if not found.limit:
                found.edge = bound
                # Mean / sd is 1.32 for half a Gaussian, and 1.1 for one centred two sd outside.
                natural = bound == 0 or (
                    abs(bound) == 1 and prior.low in (-1, 0) and prior.high == 1
                )
                found.strained |= bool(
                    abs(flat.mean() - edge) < 1.1 * flat.std() and not natural and z.std() < 0.6
                )
    found.other_prior, log_ratio = _another_kind(prior, weighted)
    ratio = np.exp(log_ratio - log_ratio[weights > 0].max())
    order = np.argsort(weighted)
    before, after = (
        np.interp(LEVELS, np.cumsum(w[order]) / w.sum(), weighted[order])
        for w in (weights, weights * ratio)
    )
    if np.abs(after - before).max() > 0.15 * np.ptp(before):
        found.other_interval = after[::2].tolist()
    return found


def _another_kind(prior: Prior, theta: Array) -> tuple[str, Array]:
    """Return a prior of another kind, and the logarithm of its ratio to this one."""
    if prior.family == "loguniform":
        return "a uniform prior", np.log(theta)
    if prior.family == "uniform" and prior.low >= 0:
        return "a log-uniform prior", -np.log(
            np.maximum(theta, prior.low or 1e-3 * np.median(theta))
        )
    if prior.family == "uniform":
        return "a Gaussian prior", -6 * ((theta - prior.median) / (prior.high - prior.low)) ** 2
    return "a prior twice as wide", 3 / 8 * prior.to_z(theta).clip(-40, 40) ** 2


def separate(draws: Array) -> Array:
    """Return the values that divide one quantity's draws into well separated groups."""
    edges = np.sort(draws)[:: max(len(draws) // 200, 1)]
    room = np.diff(edges)  # The inverse of the density.
    dense = np.maximum(room[1:], room[:-1])  # Two in a row, so that noise makes no peak.
    left = np.r_[np.inf, np.inf, np.minimum.accumulate(dense)[:-1]]
    right = np.r_[np.minimum.accumulate(dense[::-1])[::-1][1:], np.inf, np.inf]
    (valleys,) = np.nonzero(room > 15 * np.maximum(left, right))
    runs = np.split(valleys, np.flatnonzero(np.diff(valleys) > 2) + 1) if valleys.size else []
    deepest = np.array([run[room[run].argmax()] for run in runs], int)
    return (edges[deepest] + edges[deepest + 1]) / 2
