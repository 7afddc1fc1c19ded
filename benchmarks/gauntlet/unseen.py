"""The held-out families. Do not read them while working on the fitter, or tune it to them."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from benchmarks.gauntlet.exact.answers import Answer, Array
from benchmarks.gauntlet.exact.lattice import Axis, integrate
from benchmarks.gauntlet.problems import (
    LOG_STEP,
    Problem,
    between,
    how_many,
    log_uniform,
    measure,
)


def arrival(stations: Array, east: Any, north: Any, speed: Any, origin: Any) -> Array:
    return origin + np.sqrt((stations[:, 0] - east) ** 2 + (stations[:, 1] - north) ** 2) / speed


def epicentre(rng: Generator) -> Problem:
    """Arrival times at stations along a road: a mirror image, and ridges that point away."""
    count, angle = how_many(rng, 20, 40), rng.uniform(0, np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    along, across = rng.uniform(-30, 30, count), rng.normal(0, log_uniform(rng, 0.05, 3), count)
    stations = np.c_[along, across] @ turn
    east, north = np.array([rng.uniform(-35, 35), rng.uniform(5, 35)]) @ turn
    speed = log_uniform(rng, 0.8, 6)  # In km for each timing error.
    truth = {"east": east, "north": north, "speed": speed, "origin": rng.normal(0, 10)}
    data = measure(rng, stations, arrival(stations, **truth))

    place = between(-60, 60)
    priors = {"east": place, "north": place, "speed": between(0.75 * speed, 1.3 * speed)}
    priors |= {"origin": stats.norm(0, 100)}
    axes = [Axis("east", place, 2.5), Axis("north", place, 2.5)]
    axes += [Axis("speed", priors["speed"], LOG_STEP / 4, "log")]

    def solve(fineness: float) -> Answer:
        linear = data.linear_model([priors["origin"]], fineness)
        weights = linear.weights

        def log_likelihood(east: Array, north: Array, speed: Array) -> Array:
            rest = data.y - arrival(stations, east, north, speed, 0)
            return linear.from_products([[weights.sum(0)], [rest @ weights, rest**2 @ weights]])

        return integrate(log_likelihood, axes, fineness)

    return data.problem(arrival, priors, truth, solve)


def reflectance(wavelength: Array, thickness: Any, index: Any) -> Array:
    """Airy's formula for a clear film on silicon, with lengths in nm."""
    top, bottom = (1 - index) / (1 + index), (index - 3.9) / (index + 3.9)
    fringe = 2 * top * bottom * np.cos(4 * np.pi * index * thickness / wavelength)
    return (top**2 + bottom**2 + fringe) / (1 + (top * bottom) ** 2 + fringe)


def reflected(wavelength: Array, thickness: Any, index: Any, gain: Any) -> Array:
    return gain * reflectance(wavelength, thickness, index)


def film(rng: Generator) -> Problem:
    """A film seen in a narrow band: a thin, curved ridge for each order of interference."""
    bluest, thickest = rng.uniform(500, 700), rng.choice([1500, 3000])
    wavelength = np.linspace(
        bluest, bluest * (1 + log_uniform(rng, 0.03, 0.3)), how_many(rng, 20, 60)
    )
    gain = log_uniform(rng, 8, 60)
    truth = {"thickness": rng.uniform(200, thickest), "index": rng.uniform(1.35, 1.75)}
    data = measure(rng, wavelength, reflected(wavelength, **truth, gain=gain))

    priors = {"thickness": between(50, thickest), "index": between(1.3, 1.8)}
    priors |= {"gain": stats.norm(gain * rng.normal(1, 0.1), 0.1 * gain)}
    drift = bluest / 2 / 12  # Of index times thickness: a twelfth of a fringe.
    solve = data.solver(
        lambda thickness, index: [reflectance(wavelength, thickness, index)],
        [priors["gain"]],
        [
            Axis("thickness", priors["thickness"], drift / 1.8),
            Axis("index", priors["index"], drift / thickest),
        ],
    )
    return data.problem(reflected, priors, truth | {"gain": gain}, solve)


def contaminated(rng: Generator) -> Problem:
    """A straight line with a share of wild points, some of which lie on a line of their own."""
    count, wild_sd = how_many(rng, 20, 70), 25
    x = rng.uniform(-1, 1, count)
    lines = rng.uniform(-15, 15, (2, 2))
    rival = rng.uniform(0.3, 0.45)
    source = rng.choice(3, count, p=[0.85 - rival, rival, 0.15])
    y = np.choose(source, [*(a + b * x for a, b in lines), rng.normal(0, wild_sd, count)])
    y = rng.normal(y)
    wild = stats.norm.pdf(y, 0, wild_sd)

    def log_terms(intercept: Any, slope: Any, share: Any) -> Array:
        good = np.exp(-0.5 * np.minimum((y - intercept - slope * x) ** 2, 400)) / np.sqrt(2 * np.pi)
        return np.log((1 - share) * good + share * wild)

    free = between(-40, 40)
    priors = {"intercept": free, "slope": free, "share": between(0, 1)}
    axes = [
        Axis("intercept", free, 0.8),
        Axis("slope", free, 1.2),
        Axis("share", priors["share"], 0.15),
    ]
    truth = {"intercept": lines[0, 0], "slope": lines[0, 1], "share": 0.15 + rival}

    def solve(fineness: float) -> Answer:
        return integrate(lambda *values: log_terms(*values).sum(axis=-1), axes, fineness)

    return Problem(log_terms, priors, truth, solve)


def activity(t: Array, initial: Any, lifetime: Any, background: Any) -> Array:
    return background + initial * np.exp(-t / lifetime)


def faint_decay(rng: Generator) -> Problem:
    """Few counts, and priors of many decades: a peak joined to shelves where a term vanishes."""
    t = np.arange(how_many(rng, 20, 100)) + 0.5
    lifetime, background = log_uniform(rng, 1, t.size), log_uniform(rng, 0.1, 5)
    initial = log_uniform(rng, 2, 12) * np.sqrt((2 * background + 1) / lifetime)
    truth = {"initial": initial, "lifetime": lifetime, "background": background}
    counts = rng.poisson(activity(t, **truth))
    log_factorials = special.gammaln(counts + 1)

    def log_terms(initial: Any, lifetime: Any, background: Any) -> Array:
        rate = activity(t, initial, lifetime, background)
        return counts * np.log(rate) - rate - log_factorials

    priors = {
        "initial": stats.loguniform(0.01, 1000),
        "lifetime": stats.loguniform(0.2, 1000),
        "background": stats.loguniform(0.01, 100),
    }
    axes = [Axis(name, prior, LOG_STEP, "log") for name, prior in priors.items()]

    def solve(fineness: float) -> Answer:
        return integrate(lambda *values: log_terms(*values).sum(axis=-1), axes, fineness)

    options = {"model": activity, "x": t, "y": counts, "noise": "poisson"}
    return Problem(log_terms, priors, truth, solve, options)


DRAWS = {
    f"unseen{number}": draw
    for number, draw in enumerate([epicentre, film, contaminated, faint_decay], start=1)
}
