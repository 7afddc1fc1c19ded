"""Models with sharp edges. Their likelihood is constant until an edge crosses a datum."""

import itertools
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from benchmarks.gauntlet.exact.answers import Answer, Array, answer_from_cells
from benchmarks.gauntlet.exact.lattice import Axis, in_batches, integrate
from benchmarks.gauntlet.exact.linear import LinearModel, log_sum
from benchmarks.gauntlet.problems import (
    Data,
    Problem,
    between,
    height_for,
    how_many,
    log_uniform,
    measure,
)

# From one first cell of period to the next, the last transit moves by 1 / this of its duration.
CELLS_PER_DURATION = 20


def sample_times(rng: Generator, count: int, span: float) -> Array:
    """Return even or random times, strictly inside (0, span)."""
    if rng.random() < 0.5:
        return (np.arange(count) + 0.5) * span / count
    return np.sort(rng.uniform(0, span, count))


def transits(rng: Generator) -> Problem:
    """A box of known duration that repeats, with its period, phase and depth unknown."""
    span, duration = rng.uniform(12, 27), rng.uniform(0.15, 0.35)
    t = sample_times(rng, how_many(rng, 120, 350), span)
    periods = rng.choice([1, 2]), span / 2

    def box(t: Array, period: Any, phase: Any, depth: Any, level: Any) -> Array:
        from_middle = (t / period - phase + 0.5) % 1 - 0.5
        return level - depth * (np.abs(from_middle) * period < duration / 2)

    truth = {"period": log_uniform(rng, *periods), "phase": rng.random()}
    shape = box(t, truth["period"], truth["phase"], 1, 0)
    truth |= {"depth": height_for(rng, shape, strengths=(4, 25)), "level": rng.normal()}
    data = measure(rng, t, box(t, **truth), fit_noise=False)
    priors = {
        "period": stats.loguniform(*periods),
        "phase": between(0, 1),
        "depth": between(0, 30),
        "level": stats.norm(0, 5),
    }

    def solve(fineness: float) -> Answer:
        linear = data.linear_model([priors["level"], priors["depth"]], fineness)
        axis = Axis("period", priors["period"], duration / span / CELLS_PER_DURATION, "log")
        return integrate(lambda p: _over_phase(data, linear, p, duration), [axis], fineness)

    return data.problem(box, priors, truth, solve)


def _over_phase(data: Data, linear: LinearModel, period: Array, duration: float) -> Array:
    """Average the likelihood over phase exactly, by following each datum in and out of the box."""
    enters, leaves = ((data.x + side * duration / 2) / period % 1 for side in (-1, 1))
    events = np.concatenate([enters, leaves], axis=1)
    order = np.argsort(events, axis=1)
    events = np.take_along_axis(events, order, axis=1)
    lengths = np.diff(events, append=events[:, :1] + 1)

    def inside(terms: Array) -> Array:
        at_phase_zero = (enters > leaves) @ terms
        return (at_phase_zero[:, None] + np.r_[terms, -terms][order].cumsum(axis=1))[..., None]

    w, y = data.errors**-2, data.y
    weight = inside(w)
    products = [[w.sum()], [-weight, weight], [w @ y, -inside(w * y), w @ y**2]]
    with np.errstate(divide="ignore"):  # Two events may coincide.
        return log_sum(linear.from_products(products) + np.log(lengths))


def dip(t: Array, start: Any, duration: Any, depth: Any, level: Any) -> Array:
    return level - depth * ((t > start) & (t < start + duration))


def eclipse(rng: Generator) -> Problem:
    """One box of unknown place and duration, sometimes with rivals that the model leaves out."""
    span = 10
    t = sample_times(rng, how_many(rng, 50, 300), span)
    durations = rng.choice([0.02, 0.1]), 2
    dips = []
    for _ in range(rng.choice([1, 1, 2, 3])):
        start, duration = rng.uniform(0, span - 1), log_uniform(rng, 0.1, 1.5)
        dips.append((start, duration, dip(t, start, duration, 1, 0)))
    shapes = [shape / max(np.linalg.norm(shape), 1) for _, _, shape in dips]
    strength, level = height_for(rng, shapes[0], strengths=(4, 25)), rng.normal()
    data = measure(rng, t, level + strength * np.sum(shapes, axis=0))
    priors = {
        "start": between(0, span),
        "duration": stats.loguniform(*durations),
        "depth": between(0, 30),
        "level": stats.norm(0, 5),
    }

    def solve(fineness: float) -> Answer:
        linear = data.linear_model([priors["level"], priors["depth"]], fineness)
        starts, ends = np.r_[0, t, span], np.r_[0, t, span + durations[1]]
        i, j = np.triu_indices(t.size + 1)  # The box holds the data from i up to, but not, j.
        possible = (ends[j] - starts[i + 1] < durations[1]) & (
            ends[j + 1] - starts[i] > durations[0]
        )
        i, j = i[possible], j[possible]
        area = sum(
            (-1) ** (a + b + 1) * _integrated_cdf(ends[j + b] - starts[i + a], *durations)
            for a, b in itertools.product((0, 1), repeat=2)
        )
        index = np.arange(t.size)
        log_likelihood = in_batches(
            lambda i, j: linear([np.ones_like(t), -1.0 * ((index >= i) & (index < j))]), i, j
        )
        log_prior = special.xlogy(1, np.maximum(area, 0) / span)  # Rounding can make it negative.
        return answer_from_cells(log_likelihood + log_prior, {"start": (starts[i], starts[i + 1])})

    start, duration, _ = dips[0]
    depth = max(-strength * shapes[0].min(), 1)
    truth = {"start": start, "duration": duration, "depth": depth, "level": level}
    return data.problem(dip, priors, truth, solve)


def _integrated_cdf(x: Array, low: float, high: float) -> Array:
    """Return the integral, up to x, of a log-uniform prior's cumulative probability."""
    inside = x.clip(low, high)
    area = (inside * np.log(inside / low) - inside + low) / np.log(high / low)
    return area + (x - high).clip(0)


def one_step(t: Array, level: Any, t1: Any, jump1: Any) -> Array:
    return level + jump1 * (t > t1)


def two_steps(t: Array, level: Any, t1: Any, jump1: Any, t2: Any, jump2: Any) -> Array:
    return one_step(t, level, t1, jump1) + jump2 * (t > t2)


def steps(rng: Generator) -> Problem:
    """One or two change points, in data that may hold one more or one fewer."""
    count, span = int(rng.choice([1, 2, 2])), 100
    t = sample_times(rng, how_many(rng, 30, 400 if count == 1 else 160), span)
    times = rng.uniform(0.05 * span, 0.95 * span, count + 1)
    shapes = [(t > time) - np.mean(t > time) for time in times]
    jumps = [rng.choice([-1, 1]) * height_for(rng, shape, strengths=(4, 25)) for shape in shapes]
    present = max(count + rng.choice([-1, 0, 0, 1]), 1)
    truth = {"level": rng.normal(0, 3)}
    data = measure(rng, t, truth["level"] + (t[:, None] > times[:present]) @ jumps[:present])

    free = stats.norm(0, 10)
    priors = {"level": free}
    for i in range(count):
        priors |= {f"t{i + 1}": between(0, span), f"jump{i + 1}": free}
        truth |= {f"t{i + 1}": times[i], f"jump{i + 1}": jumps[i]}
    alike = ("t1", "t2")[:count]

    def solve(fineness: float) -> Answer:
        linear = data.linear_model([free] * (count + 1), fineness)
        edges = np.r_[0, t, span]
        gaps = np.array(list(itertools.combinations_with_replacement(range(t.size + 1), count))).T
        log_likelihood = in_batches(
            lambda *starts: linear([np.ones_like(t), *(1.0 * (t > start) for start in starts)]),
            *edges[gaps],
        )
        copies = np.where(gaps[0] == gaps[-1], 1, 2)
        log_prior = np.log(copies * (np.diff(edges)[gaps] / span).prod(axis=0))
        bounds = {name: (edges[i], edges[i + 1]) for name, i in zip(alike, gaps, strict=True)}
        return answer_from_cells(log_likelihood + log_prior, bounds)

    return data.problem(one_step if count == 1 else two_steps, priors, truth, solve, alike)
