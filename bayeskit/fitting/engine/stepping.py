"""Climb a likelihood that goes in steps, as for a box or a change point, and so has no slope."""

from dataclasses import replace

import numpy as np

from bayeskit.fitting.engine.climbing import MARGIN, NUDGE, NUDGES, Peaks, climb, survey
from bayeskit.fitting.engine.target import Target
from bayeskit.inputs import Array

PASSES = 4  # Of random moves in the stepped parameters, each followed by a climb in the others.
ROUNDS, TRIES = 5, 8  # In a pass: enough to halve the scale of the moves several times.
DECADES = (-1, 0.6)  # Each move is between these powers of ten times the current scale.
SHORT_CLIMB = 4  # Steps, since the smooth parameters will have to move again.
LOST_GAIN = 1  # Of the range of the first heights, which a start may yet make up after one pass.
FEW, BETWEEN_STEPS, LEAST_SLOPE = 8, 1e-8, 0.1  # Peaks, a nudge and a slope that tell a ramp.
SLIDE = 12  # Newton steps along such a ramp.
LEAST_GAIN = 0.01  # Less than this is only the slope of the prior, on the same step.
RUNG = 3.0  # Coarse, since a proposal is refitted anyway.
WIDTHS = RUNG ** -np.arange(11)  # Of a basin's reach: the moves by which a peak's width is found.
DROP = 2  # In log-density. A Gaussian falls by this much at two standard deviations.


def ascend(target: Target, starts: Array, best: float, rng: np.random.Generator) -> Peaks:
    """Return the peaks that `starts` lead to, whether or not the likelihood is smooth."""
    if not target.stepped:
        ends = climb(target, starts, best)
        return ends.take(np.isfinite(ends.height))
    reach = np.array([target.stepped.get(place, 0) for place in range(target.size)])
    ends, scale = climb(target, starts, most_steps=SHORT_CLIMB), np.ones(len(starts))
    ends, scale = ends.take(kept := np.isfinite(ends.height)), scale[kept]
    if not kept.any():
        return ends
    lowest = np.quantile(ends.height, 0.25)
    for done in range(1, PASSES + 1):
        z, scale = _shaken(target, ends, reach, scale, rng)
        ends = _slid(target, climb(target, z, best))
        best = np.fmax(best, ends.height.max())
        slack = LOST_GAIN / done * (best - lowest) if done < PASSES else 0
        kept = ends.height >= min(ends.height.max(), best - MARGIN - target.size - slack)
        ends, scale = ends.take(kept), np.sqrt(scale[kept])
    return _with_widths(target, ends)


def _shaken(
    target: Target, peaks: Peaks, reach: Array, scale: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Keep the best of some random moves, whose scale follows the ones that succeed."""
    z, height, rows = peaks.z, peaks.height, np.arange(len(scale))
    for _ in range(ROUNDS):
        sizes = scale[:, None] * 10 ** rng.uniform(*DECADES, (len(z), TRIES))
        moves = sizes[..., None] * reach * rng.standard_normal((len(z), TRIES, target.size))
        tried = target.sort(z[:, None] + moves)
        heights = target.height(tried)
        chosen = heights.argmax(axis=1)
        better = heights[rows, chosen] > height + LEAST_GAIN
        z = np.where(better[:, None], tried[rows, chosen], z)
        height = np.where(better, heights[rows, chosen], height)
        scale = np.where(better, np.minimum(sizes[rows, chosen], 1), scale / 2)
    return z, scale


def _slid(target: Target, peaks: Peaks) -> Peaks:
    """Follow any slope that there is between the steps, as on a sawtooth or after a flare."""
    sloping, places = replace(target, stepped={}), list(target.stepped)
    some = survey(sloping, peaks.z[:FEW], BETWEEN_STEPS)
    slopes = (some.gradient + some.z * target.gaussian)[:, places]
    if np.abs(slopes).max() < LEAST_SLOPE:
        return peaks
    ends = climb(sloping, peaks.z, np.nan, most_steps=SLIDE)
    return climb(target, np.where((ends.height > peaks.height)[:, None], ends.z, peaks.z), np.nan)


def _with_widths(target: Target, peaks: Peaks) -> Peaks:
    """Give each stepped parameter the curvature of a Gaussian that falls as soon as the peak."""
    places, curvatures = list(target.stepped), np.zeros_like(peaks.z)
    for place, reach in target.stepped.items():
        moves = np.multiply.outer([reach * WIDTHS, -reach * WIDTHS], np.eye(target.size)[place])
        heights = target.height(peaks.z[:, None, None] + moves)
        level = heights > peaks.height[:, None, None] - DROP
        # The longest move each way that stays near the top, and on average as far again as this.
        across = np.sqrt(RUNG) * reach * np.max(level * WIDTHS, axis=2).clip(WIDTHS[-1]).sum(axis=1)
        curvatures[:, place] = (2 * np.sqrt(2 * DROP) / across) ** 2
    precision = peaks.precision + curvatures[..., None] * np.eye(target.size)
    # Where the slopes between the steps explain those widths, they also give the correlations.
    nudges = (NUDGE / np.sqrt(np.einsum("sii->si", precision))).clip(*NUDGES)
    smooth = survey(replace(target, stepped={}), peaks.z, nudges).precision
    ratios = np.einsum("sii->si", smooth)[:, places] / curvatures[:, places]
    explained = (np.abs(np.log(ratios)) < 2 * np.log(RUNG)).all(axis=1)
    return peaks._replace(precision=np.where(explained[:, None, None], smooth, precision))
