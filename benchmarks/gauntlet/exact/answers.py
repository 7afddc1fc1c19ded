"""The evidence of a problem, and the regions that hold its modes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import signal, special

Array = NDArray[Any]
Prior = Any  # A frozen SciPy distribution, which has no public type.

SMALLEST_MODE = 0.05  # The probability from which a fit must find a region.
VALLEY = 4  # Peaks are separate modes if the density between them falls by this factor.
TAIL = 1e-3  # Cut from each end of a mode, so that its region says where it lies.
FLOOR = 1e-9  # As a share of the highest density: below it, peaks are rounding errors.


@dataclass(frozen=True)
class Region:
    """An interval of one parameter, and its posterior probability."""

    name: str
    low: float
    high: float
    probability: float

    def holds(self, values: Array) -> Array:
        return (self.low <= values) & (values <= self.high)


@dataclass(frozen=True)
class Answer:
    """What a fit should find."""

    log_evidence: float
    regions: tuple[Region, ...]


def answer_from_cells(log_mass: Array, bounds: Mapping[str, tuple[Array, Array]]) -> Answer:
    """Add up cells that tile the prior, given each one's lower and upper bound on each name."""
    log_evidence = float(special.logsumexp(log_mass))
    mass = np.exp(log_mass - log_evidence)
    regions = [
        Region(name, *found) for name, ends in bounds.items() for found in _modes(mass, *ends)
    ]
    return Answer(log_evidence, tuple(regions))


def _modes(mass: Array, lows: Array, highs: Array) -> Iterator[tuple[float, float, float]]:
    edges, place = np.unique(np.r_[lows, highs], return_inverse=True)
    height = mass / (highs - lows)
    density = np.cumsum(np.bincount(place, np.r_[height, -height]))[:-1].clip(0)
    below = np.r_[0, np.cumsum(density * np.diff(edges))]
    cuts = _pooled(_valleys(density), below)
    for start, stop in zip(below[cuts[:-1]], below[cuts[1:]], strict=True):
        if stop - start >= SMALLEST_MODE:
            tail = TAIL * (stop - start)
            first = np.searchsorted(below, start + tail) - 1
            last = np.searchsorted(below, stop - tail)
            yield float(edges[first]), float(edges[last]), float(below[last] - below[first])


def _valleys(density: Array) -> Array:
    """Return the indices of the edges that part the modes, and of the two ends."""
    padded = np.r_[0, density, 0].clip(FLOOR * density.max())  # An end can be a peak.
    peaks = signal.find_peaks(np.log(padded), prominence=np.log(VALLEY))[0] - 1
    between = [a + density[a:b].argmin() for a, b in zip(peaks[:-1], peaks[1:], strict=True)]
    return np.array([0, *between, density.size])


def _pooled(cuts: Array, below: Array) -> Array:
    """Join neighbouring small modes: a fit must not lose a whole comb of them either."""
    large = np.diff(below[cuts]) >= SMALLEST_MODE
    return cuts[np.r_[True, large[:-1] | large[1:], True]]
