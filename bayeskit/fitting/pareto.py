"""Pareto-smoothed importance weights: Vehtari, Simpson, Gelman, Yao and Gabry (2024)."""

import numpy as np
import scipy

from bayeskit.inputs import Array


def smoothed(log_weights: Array) -> tuple[Array, Array]:
    """Replace the largest weights of each row by their expected values. Also return each row's k.

    The weights have a variance if k < 0.5, and their mean cannot be trusted if k > 0.7.
    """
    count = log_weights.shape[1]
    size = int(np.ceil(min(0.2 * count, 3 * np.sqrt(count))))
    places = np.argpartition(log_weights, -size - 1)[:, -size - 1 :]
    places = np.take_along_axis(places, np.take_along_axis(log_weights, places, 1).argsort(), 1)
    largest = np.take_along_axis(log_weights, places, 1)
    top = largest[:, -1:]
    with np.errstate(all="ignore"):
        cut = np.exp(largest[:, :1] - top)
        k, scale = _fit_tail(np.exp(largest[:, 1:] - top) - cut)
        tail = scale * np.expm1(-k * np.log1p(-(np.arange(size) + 0.5) / size)) / k
        new = np.log(np.minimum(cut + tail, 1)) + top
    result = log_weights.copy()
    np.put_along_axis(result, places[:, 1:], np.where(np.isfinite(k), new, largest[:, 1:]), 1)
    level = cut[:, 0] > 1 - 1e-9  # Equal weights have no tail at all.
    return result, np.where(level, 0, np.nan_to_num(k[:, 0], nan=np.inf))


def _fit_tail(excess: Array) -> tuple[Array, Array]:
    """Fit a generalised Pareto distribution to sorted rows, as Zhang and Stephens (2009) do."""
    size = excess.shape[1]
    nodes = np.arange(1, 31 + int(np.sqrt(size)))
    quartile = excess[:, int(size / 4 + 0.5) - 1, None]
    theta = 1 / excess[:, -1:] + (1 - np.sqrt(nodes.size / (nodes - 0.5))) / (3 * quartile)
    k = np.log1p(-theta[..., None] * excess[:, None]).mean(axis=2)
    weights = scipy.special.softmax(size * (np.log(-theta / k) - k - 1), axis=1)
    best = np.sum(theta * weights, axis=1, keepdims=True)
    k = np.log1p(-best * excess).mean(axis=1, keepdims=True)
    return (size * k + 5) / (size + 10), -k / best  # k is drawn a little towards 0.5.
