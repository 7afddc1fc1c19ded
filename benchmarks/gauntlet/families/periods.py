"""Sinusoids at the cadences of real observations."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from benchmarks.gauntlet.exact.answers import Array, Prior
from benchmarks.gauntlet.exact.lattice import Axis
from benchmarks.gauntlet.problems import (
    STRENGTHS,
    Problem,
    between,
    height_for,
    how_many,
    log_uniform,
    measure,
)

TURN = 2 * np.pi
YEAR = 365.25
# First cells for each 1 / baseline of frequency, which is the width of the narrowest fringe.
CELLS_PER_FRINGE = {1: 12, 2: 5, 3: 4}  # By the number of axes.


def sine_and_cosine(turns: Array) -> list[Array]:
    """Return both from one tangent, which NumPy computes many times faster than either."""
    tangent = np.tan(np.pi * (turns - np.rint(turns)))
    scale = 2 / (1 + tangent**2)
    return [tangent * scale, scale - 1]


def frequency_step(t: Array, axes: int) -> float:
    return 1 / (CELLS_PER_FRINGE[axes] * float(np.ptp(t)))


def draw_wave(
    rng: Generator, turns: Array, strengths: tuple[float, float] = STRENGTHS
) -> tuple[float, float, Array]:
    """Return an amplitude, a phase and the wave that they give."""
    phase = rng.uniform(0, TURN)
    shape = np.sin(TURN * turns + phase)
    amplitude = height_for(rng, shape, strengths)
    return amplitude, phase, amplitude * shape


def at_night(rng: Generator, nights: Array, count: int, hours: float) -> Array:
    """Return times in days, each within a window of some hours on one of the nights."""
    return np.sort(rng.choice(nights, count) + rng.uniform(0, hours / 24, count))


def two_terms(t: Array, period: Any, a: Any, b: Any, offset: Any) -> Array:
    return offset + a * np.sin(TURN * t / period) + b * np.cos(TURN * t / period)


def seasons(rng: Generator) -> Problem:
    """A star seen for a few months each year, with daily and yearly aliases."""
    season = np.arange(rng.integers(40, 200))
    nights = np.concatenate([season + round(YEAR * year) for year in range(rng.integers(2, 6))])
    t = at_night(rng, nights, how_many(rng, 20, 120), rng.uniform(1, 6))
    t -= rng.choice([0, t.mean()])
    periods = rng.choice([0.8, 1.2, 2]), rng.choice([100, 1000])
    period, offset = log_uniform(rng, *periods), rng.normal(0, 3)
    amplitude, phase, wave = draw_wave(rng, t / period)
    if rng.random() < 0.3:  # A second planet, which the model leaves out.
        wave += rng.uniform(0.5, 1) * amplitude * np.sin(TURN * t / log_uniform(rng, *periods))
    data = measure(rng, t, offset + wave)

    free = stats.norm(0, rng.choice([10, 30]))
    priors = {"period": stats.loguniform(*periods), "a": free, "b": free, "offset": free}
    a, b = amplitude * np.cos(phase), amplitude * np.sin(phase)
    solve = data.solver(
        lambda period: [np.ones_like(t), *sine_and_cosine(t / period)],
        [free] * 3,
        [Axis("period", priors["period"], frequency_step(t, 1), "reciprocal")],
    )
    truth = {"period": period, "a": a, "b": b, "offset": offset}
    return data.problem(two_terms, priors, truth, solve)


def phased(t: Array, period: Any, amplitude: Any, phase: Any, offset: Any) -> Array:
    return offset + amplitude * np.sin(TURN * t / period + phase)


def runs(rng: Generator) -> Problem:
    """Observing runs of a few nights, weeks apart, and a uniform amplitude and phase."""
    starts = np.cumsum(rng.integers(15, 80, rng.integers(2, 5)))
    nights = np.concatenate([start + np.arange(rng.integers(2, 7)) for start in starts])
    t = at_night(rng, nights, how_many(rng, 20, 70), rng.uniform(2, 8))
    t -= rng.choice([t[0], t.mean()])
    periods = rng.choice([0.7, 1.5]), rng.choice([30, 100])
    period, offset = log_uniform(rng, *periods), rng.normal(0, 3)
    amplitude, phase, wave = draw_wave(rng, t / period)
    data = measure(rng, t, offset + wave)

    priors = {
        "period": stats.loguniform(*periods),
        "amplitude": between(0, rng.choice([20, 50])),
        "phase": between(0, TURN),
        "offset": stats.norm(0, 10),
    }
    # A phase that is uniform at one time is so at any. In the middle it is free of the period.
    centred = t - t.mean()
    solve = data.solver(
        lambda period, phase: [
            np.ones_like(t),
            sine_and_cosine(centred / period + phase / TURN)[0],
        ],
        [priors["offset"], priors["amplitude"]],
        [
            Axis("period", priors["period"], frequency_step(t, 2), "reciprocal"),
            Axis("phase", priors["phase"], TURN / 12, judged=False),
        ],
    )
    truth = {"period": period, "amplitude": amplitude, "phase": phase, "offset": offset}
    return data.problem(phased, priors, truth, solve)


def drifting(t: Array, frequency: Any, amplitude: Any, phase: Any, level: Any, drift: Any) -> Array:
    return level + drift * t + amplitude * np.cos(TURN * frequency * t + phase)


def pulsator(rng: Generator) -> Problem:
    """Many cycles a day, seen for some hours on a few nights, on a drifting baseline."""
    nights = rng.choice(rng.integers(8, 60), rng.integers(2, 8), replace=False)
    t = at_night(rng, nights, how_many(rng, 40, 300), rng.uniform(1.5, 7))
    t -= t.mean()
    band = 0.5, rng.choice([12, 25, 50])
    frequency, level, drift = rng.uniform(*band), rng.normal(0, 3), rng.normal(0, 0.05)
    amplitude, phase, wave = draw_wave(rng, frequency * t)
    data = measure(rng, t, level + drift * t + wave)

    size = rng.choice([3, 10])
    priors = {
        "frequency": between(*band),
        "amplitude": stats.rayleigh(0, size),
        "phase": between(-np.pi, np.pi),
        "level": stats.norm(0, 10),
        "drift": stats.norm(0, 0.5),
    }
    # A Rayleigh amplitude and a uniform phase are two normal coefficients.
    solve = data.solver(
        lambda frequency: [np.ones_like(t), t, *sine_and_cosine(frequency * t)],
        [priors["level"], priors["drift"], *[stats.norm(0, size)] * 2],
        [Axis("frequency", priors["frequency"], frequency_step(t, 1))],
    )
    phase = (phase + np.pi / 2) % TURN - np.pi  # Of the cosine.
    truth = dict(zip(priors, [frequency, amplitude, phase, level, drift], strict=True))
    return data.problem(drifting, priors, truth, solve)


def tone(t: Array, f: Any, a: Any, phase: Any) -> Array:
    return a * np.sin(TURN * f * t + phase)


def two_tones(t: Array, f1: Any, a1: Any, p1: Any, f2: Any, a2: Any, p2: Any) -> Array:
    return tone(t, f1, a1, p1) + tone(t, f2, a2, p2)


def three_tones(
    t: Array, f1: Any, a1: Any, p1: Any, f2: Any, a2: Any, p2: Any, f3: Any, a3: Any, p3: Any
) -> Array:
    return two_tones(t, f1, a1, p1, f2, a2, p2) + tone(t, f3, a3, p3)


def sinusoids(rng: Generator) -> Problem:
    """Two or three tones with the same priors, in data that may hold one more or one fewer."""
    count = int(rng.choice([2, 2, 3]))
    t = np.sort(rng.uniform(-0.5, 0.5, how_many(rng, 30, 80)))
    if count == 2:
        cycles, strengths, present = rng.uniform(15, 32), (4, 20), rng.choice([1, 2, 2, 2, 3])
        frequencies = rng.uniform(1, cycles, 3)
        if rng.random() < 0.5:  # A gap in the middle, which gives each tone aliases.
            t = np.sign(t) * (0.5 - (0.5 - np.abs(t)) * rng.uniform(0.3, 0.7))
    else:  # Distinct tones: a sharp one beside two vague ones needs fine cells over a plane.
        cycles, strengths, present = 12, (7, 15), rng.choice([3, 4])
        frequencies = rng.choice(np.arange(2, cycles, 1.5), 4, replace=False)
        frequencies += rng.uniform(-0.25, 0.25, 4)
    waves = [draw_wave(rng, frequency * t, strengths) for frequency in frequencies]
    signal = np.sum([wave for _, _, wave in waves[:present]], axis=0)
    data = measure(rng, t, signal, fit_noise=count == 2)

    size, band = 4, between(1, cycles)
    priors: dict[str, Prior] = {}
    truth: dict[str, float] = {}
    for i in range(count):
        names = f"f{i + 1}", f"a{i + 1}", f"p{i + 1}"
        priors |= dict(zip(names, [band, stats.rayleigh(0, size), between(0, TURN)], strict=True))
        truth |= dict(zip(names, [frequencies[i], *waves[i][:2]], strict=True))
    alike = ("f1", "f2", "f3")[:count]
    solve = data.solver(
        lambda *frequencies: [column for f in frequencies for column in sine_and_cosine(f * t)],
        [stats.norm(0, size)] * (2 * count),
        [Axis(name, band, frequency_step(t, count)) for name in alike],
        alike=count,
    )
    return data.problem(two_tones if count == 2 else three_tones, priors, truth, solve, alike)


def sweep(t: Array, frequency: Any, rate: Any, a: Any, b: Any) -> Array:
    phase = TURN * (frequency * t + rate * t**2 / 2)
    return a * np.sin(phase) + b * np.cos(phase)


def chirp(rng: Generator) -> Problem:
    """A tone whose frequency changes steadily, over one unit of time."""
    count = how_many(rng, 40, 150)
    t = np.linspace(0, 1, count) if rng.random() < 0.5 else np.sort(rng.uniform(0, 1, count))
    t -= rng.choice([0, 0.5])
    band, fastest = (2, rng.uniform(15, 40)), rng.uniform(10, 40)
    rates = rng.choice([0, -fastest]), fastest
    frequency, rate = rng.uniform(*band), rng.uniform(*rates)
    amplitude, phase, wave = draw_wave(rng, frequency * t + rate * t**2 / 2)
    data = measure(rng, t, wave)

    free = stats.norm(0, 10)
    priors = {"frequency": between(*band), "rate": between(*rates), "a": free, "b": free}
    solve = data.solver(
        lambda frequency, rate: sine_and_cosine(frequency * t + rate * (t**2 / 2)),
        [free] * 2,
        [
            Axis("frequency", priors["frequency"], frequency_step(t, 2)),
            Axis("rate", priors["rate"], frequency_step(t**2 / 2, 2)),
        ],
    )
    a, b = amplitude * np.cos(phase), amplitude * np.sin(phase)
    truth = {"frequency": frequency, "rate": rate, "a": a, "b": b}
    return data.problem(sweep, priors, truth, solve)
