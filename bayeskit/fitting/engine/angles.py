"""Find the parameters that wrap round, and choose where each has its zero.

Turning a uniform prior round on itself leaves it uniform. So a wrong guess here costs time, but
cannot change the posterior.
"""

import numpy as np

from bayeskit.fitting.engine.target import Target, Tie
from bayeskit.fitting.likelihood import Likelihood
from bayeskit.inputs import Array

INSIDE = 0.381966  # Of the range: the golden section, which no harmonic brings back to the start.
SAME = 1e-6  # The ends agree if they differ this little beside the inside. It allows for round-off.
NUDGE = 1e-4  # Of a turn: small enough for a slope, and far above round-off on Julian dates.
FIRST_NUDGE = 1e-12  # Of a rate's own value, before anything is known of its effect.
STEADY = 0.2  # A tie is real if its factor varies by less than this share across the prior.
FEWEST_TURNS = 3  # A tie that winds the angle less than this across the prior does no harm.
GAP = 0.02  # Of a turn. Draws with no gap as wide as this go all the way round.
FEW, UNCHANGED = 4, 1e-4  # At so many draws, a turn may change the log-likelihood by this much.
MOST_CYCLES = 8  # Across its prior, for a phase. A frequency makes one for each datum.
FAST_SHARE = 0.1  # Of a phase's power that may lie in faster cycles. A frequency has half there.


def find_wraps(likelihood: Likelihood, theta: Array) -> list[int]:
    """Return the parameters for which the two ends of a uniform prior are the same point."""
    priors = likelihood.priors
    uniform = [place for place in range(priors.size) if priors[place].family == "uniform"]
    if not uniform:
        return []
    fractions = np.array([0, NUDGE, INSIDE, 1 - NUDGE, 1])
    low, after, inside, before, high = _along(likelihood, theta, uniform, fractions)
    with np.errstate(invalid="ignore"):
        ends, middle = np.abs(high - low), np.abs(inside - low)
        meet = (ends <= SAME * middle).all(axis=1) & (middle > 0).any(axis=1)
        # The ends of a symmetric peak meet too, but in a corner.
        meet &= np.mean((after - low) * (high - before) < 0, axis=1) < 0.5
    return [
        place for place, met in zip(uniform, meet, strict=True) if met or priors[place].is_angle
    ]


def find_ties(target: Target, theta: Array) -> list[Tie]:
    """Find each frequency or period whose effect a phase can almost undo.

    That is so when time is counted from long before the data, as on Julian dates. The posterior
    then winds round the phase hundreds of times, unless its zero moves to the middle of the data.
    """
    priors, ties = target.priors, []
    others = [place for place in range(target.size) if place not in target.wraps]
    rates = [place for place in others if priors.names[place] in target.likelihood.caller.names]
    if not (target.wraps and rates):
        return []
    turns = {place: priors[place].high - priors[place].low for place in target.wraps}
    steps = np.full((len(theta), 1), NUDGE) * list(turns.values())
    of_angles = _changes(target.likelihood, theta, target.wraps, steps)
    with np.errstate(all="ignore"):
        # Make each rate's step about as large, in its effect, as those of the angles.
        steps = FIRST_NUDGE * np.abs(theta[:, rates])
        first = np.linalg.norm(_changes(target.likelihood, theta, rates, steps), axis=2)
        growth = np.linalg.norm(of_angles, axis=2).mean(axis=1, keepdims=True) / first
        steps *= np.fmin(growth, NUDGE / FIRST_NUDGE)
        of_rates = _changes(target.likelihood, theta, rates, steps)
        # The turns of each angle that undo a unit of each rate: (probe, rate, angle).
        undoing = -(of_rates @ of_angles.mT) / np.sum(of_angles**2, axis=2)[:, None]
        undoing *= NUDGE / steps[..., None]
        for rate, slopes in zip(rates, undoing.swapaxes(0, 1), strict=True):
            ties += _steadiest(rate, theta[:, rate], dict(zip(target.wraps, slopes.T, strict=True)))
    return ties


def unwrap(target: Target, draws: Array) -> tuple[Array, list[int], list[int]]:
    """Return the draws with each angle's kept together, the angles, and others that are cut in two.

    This does change a result, so it is done only for a named angle, or for a true phase.
    """
    draws, angles, seams = draws.copy(), [], []
    for place in target.wraps:
        prior = target.priors[place]
        turn, values = prior.high - prior.low, np.sort(draws[:, place])
        gaps = np.diff(values, append=values[0] + turn)
        is_cut = gaps[-1] < GAP * np.std(values) and gaps.max() > GAP * turn
        if not (prior.is_angle or _repeats(target, place, draws[:FEW])):
            continue
        if prior.is_angle or is_phase(target, place, draws[0]):
            angles.append(place)
            if is_cut:
                above = draws[:, place] > values[gaps.argmax()]
                draws[:, place] += turn * (~above if above.mean() > 0.5 else -1 * above)
        elif is_cut:
            seams.append(place)
    return draws, angles, seams


def is_phase(target: Target, place: int, theta: Array) -> bool:
    """Say whether the likelihood goes round a few times at most, as this parameter goes once."""
    fractions = np.linspace(0, 1, 4 * MOST_CYCLES, endpoint=False)
    values = _along(target.likelihood, theta[None], [place], fractions).ravel()
    with np.errstate(invalid="ignore"):
        power = np.abs(np.fft.rfft(values)[1:]) ** 2
    return bool(power[MOST_CYCLES:].sum() < FAST_SHARE * power.sum())


def _repeats(target: Target, place: int, theta: Array) -> bool:
    """Say whether the likelihood goes on beyond its prior, the same for each turn."""
    prior = target.priors[place]
    turns = np.outer([0, -1, 1], np.arange(target.size) == place) * (prior.high - prior.low)
    try:
        values = target.likelihood((theta + turns[:, None]).reshape(-1, target.size))
    except Exception:  # No function has to work outside its prior.
        return False
    return bool(np.ptp(values.reshape(3, -1), axis=0).max() < UNCHANGED)


def _along(likelihood: Likelihood, theta: Array, places: list[int], fractions: Array) -> Array:
    """Return the log-likelihood at fractions of each uniform prior: (fraction, place, probe)."""
    points = np.tile(theta, (len(fractions), len(places), 1, 1))
    for index, place in enumerate(places):
        prior = likelihood.priors[place]
        points[:, index, :, place] = prior.low + (prior.high - prior.low) * fractions[:, None]
    return likelihood(points.reshape(-1, theta.shape[1])).reshape(points.shape[:3])


def _changes(likelihood: Likelihood, theta: Array, places: list[int], steps: Array) -> Array:
    """Return central differences of the likelihood's parts: (probe, place, part)."""
    moves = np.nan_to_num(steps)[..., None] * np.eye(theta.shape[1])[places]
    return likelihood.sketch(theta[:, None] + moves) - likelihood.sketch(theta[:, None] - moves)


def _steadiest(rate: int, values: Array, slopes: dict[int, Array]) -> list[Tie]:
    """Return the tie, if any, that explains these slopes: as a frequency's, or as a period's."""
    found = {}
    for angle, slope in slopes.items():
        for power in (1, -1) if values.min() > 0 else (1,):
            factors = slope / (power * values ** (power - 1))
            factor = np.median(factors)
            variation = np.median(np.abs(factors / factor - 1))
            if variation < STEADY and abs(factor) * np.ptp(values**power) > FEWEST_TURNS:
                found[variation] = Tie(angle, rate, power, float(factor))
    return [found[min(found)]] if found else []
