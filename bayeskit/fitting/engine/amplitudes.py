"""Solve for a component's amplitudes at each trial, which takes a call or two and no climb."""

import numpy as np

from bayeskit.fitting.engine.components import Component
from bayeskit.fitting.engine.target import Target
from bayeskit.fitting.likelihood import ModelLikelihood
from bayeskit.inputs import Array

FAINTEST = 1e-2  # Of its typical size: an amplitude whose effect is far above round-off.
JITTER = 1e-9  # Of the diagonal, for a sine and a cosine that the data cannot tell apart.
NUDGE = 1e-7  # In z, for the slopes of the other parameters.


def loud(target: Target, component: Component, base: Array) -> Array:
    """Return the parameters at `base`, with amplitudes that are not close to zero."""
    theta = target.theta(base)
    for place in component.amplitudes:
        prior, scale = target.priors[place], component.scale
        faintest = FAINTEST * scale.typical(prior)
        if abs(scale.size(theta[place])) < abs(faintest):
            theta[place] = np.clip(scale.value(faintest), prior.low, prior.high)
    return theta


def best_amplitudes(
    target: Target, component: Component, base: Array, trials: Array
) -> tuple[Array, Array, Array]:
    """Return the trials with their best amplitudes, the log-likelihood, and the log-evidence.

    The last two are estimates, each up to a constant.
    """
    places = component.amplitudes
    if not places:
        values = target.likelihood(trials)
        return trials, values, values.copy()
    scale, priors = component.scale, [target.priors[place] for place in places]
    sizes = scale.size(loud(target, component, base)[places])
    expand = _by_residuals if isinstance(target.likelihood, ModelLikelihood) else _by_values
    with np.errstate(all="ignore"):
        centre, value, slope, curvature = expand(target, component, base, trials, sizes)
        usable = np.isfinite(value + slope.sum(axis=1) + curvature.sum(axis=(1, 2)))
        slope[~usable], curvature[~usable] = 0, 0
        # The prior's width stands in for the prior, where the data say little.
        widths = np.array([scale.typical(prior) for prior in priors])
        held = curvature + np.diag(widths**-2.0)
        held += JITTER * held * np.eye(len(places))
        best = centre + np.linalg.solve(held, (slope - centre / widths**2)[..., None])[..., 0]
        best = np.clip(best, *np.transpose([scale.ends(prior) for prior in priors]))
        move = best - centre
        value = value + np.sum(move * (slope - np.matvec(curvature, move) / 2), axis=1)
        value[~usable] = -np.inf
        trials[:, places] = scale.value(best)
        return trials, value, value - np.linalg.slogdet(held)[1] / 2


def _by_residuals(
    target: Target, component: Component, base: Array, trials: Array, sizes: Array
) -> tuple[Array, Array, Array, Array]:
    """Expand about zero amplitude, by least squares, with the other parameters free to follow."""
    likelihood, places = target.likelihood, component.amplitudes
    assert isinstance(likelihood, ModelLikelihood)
    theta = target.theta(base)
    weights = likelihood.weights(theta)
    silent = np.where(np.isin(np.arange(target.size), places), component.scale.value(0), theta)
    (residual,) = likelihood.in_chunks(likelihood.parts, silent[None]) * weights

    own = component.members + places + list(target.stepped)
    others = [place for place in range(target.size) if place not in own]
    nudged = target.theta(base + NUDGE * np.eye(target.size)[others])
    nudged[:, places] = silent[places]
    slopes = likelihood.in_chunks(likelihood.parts, np.vstack([silent, nudged]))
    slopes = np.nan_to_num((slopes[1:] - slopes[0]) * weights / NUDGE, posinf=0, neginf=0)
    # The patterns that the others can absorb, as far as their priors let them.
    _, strengths, patterns = np.linalg.svd(slopes, full_matrices=False)
    patterns *= (strengths / np.hypot(strengths, 1))[:, None]
    left = residual - patterns @ residual @ patterns
    count = len(places)

    def products(rows: Array) -> Array:
        points = np.repeat(rows[:, None], count, axis=1)
        points[..., places] = component.scale.value(np.diag(sizes))
        signals = residual - likelihood.parts(points.reshape(-1, target.size)) * weights
        absorbed = (signals @ patterns.T).reshape(len(rows), count, -1)
        matches = (signals @ left).reshape(len(rows), count, 1)
        signals = signals.reshape(len(rows), count, -1)
        overlaps = np.vecdot(signals[:, None], signals[:, :, None])
        overlaps -= np.vecdot(absorbed[:, None], absorbed[:, :, None])
        return np.concatenate([matches, overlaps], axis=2)

    found = likelihood.in_chunks(products, trials, count)
    slope, curvature = found[..., 0] / sizes, found[..., 1:] / np.outer(sizes, sizes)
    return np.zeros(count), np.zeros(len(trials)), slope, curvature


def _by_values(
    target: Target, component: Component, base: Array, trials: Array, sizes: Array
) -> tuple[Array, Array, Array, Array]:
    """Expand a likelihood that has no residuals, about amplitudes like those at `base`."""
    places, likelihood = component.amplitudes, target.likelihood
    low, high = np.transpose([component.scale.ends(target.priors[place]) for place in places])
    steps = np.minimum(np.abs(sizes), high - low) / 2
    centre = np.clip(sizes, low + steps, high - steps)
    stencil = likelihood.stencil(len(places))
    points = np.repeat(trials[:, None], len(stencil), axis=1)
    points[..., places] = component.scale.value(centre + steps * stencil)
    value, slope, curvature = likelihood.expand(points, len(places))
    return centre, value, slope / steps, curvature / np.outer(steps, steps)
