"""The midpoint rule in one to three dimensions, refined where the probability may be.

On an even lattice the rule's error falls exponentially once a smooth peak has about one cell
for each standard deviation. So every cell that matters is halved, along the axes that need it,
until that is so. The first lattice must put several cells across the basin of every peak.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from benchmarks.gauntlet.exact.answers import Answer, Array, Prior, answer_from_cells

# By the number of axes: more can be afforded in fewer.
# The mean of (cell / peak's standard deviation)² at which an axis is fine enough.
CURVATURE = {1: 0.1, 2: 0.8, 3: 1.5}
# The share of the evidence that the cells left unrefined in one round could hold at most.
NEGLIGIBLE = {1: 1e-7, 2: 1e-4, 3: 1e-3}

END_ERROR = 0.003  # Allowed in ln Z, for each axis, where the prior cuts a peak off.
FEWEST_CELLS = 6  # Along an axis: enough to show its curvature away from the ends.
MOST_CELLS = 3_000_000  # More than this means a badly posed family, which must not pass quietly.
BATCH = 256  # Cells in one call, so that arrays of (cell, datum) stay in the processor's cache.

Map = Callable[[Array], Array]
# To the coordinate in which cells are even, back from it, and |d parameter / d coordinate|.
SPACINGS: dict[str, tuple[Map, Map, Map]] = {
    "linear": (np.positive, np.positive, np.ones_like),
    "log": (np.log, np.exp, np.positive),
    "reciprocal": (np.reciprocal, np.reciprocal, np.square),
}


@dataclass(frozen=True)
class Axis:
    """A parameter with a bounded prior, and the first cells' size in the spacing's coordinate."""

    name: str
    prior: Prior
    step: float
    spacing: str = "linear"
    judged: bool = True  # False if the integrand shifts it, so that its modes are not the fit's.

    @property
    def ends(self) -> Array:
        return SPACINGS[self.spacing][0](np.array(self.prior.support(), float))

    @property
    def length(self) -> float:
        return float(np.ptp(self.ends))

    def value(self, fraction: Array) -> Array:
        """Return the parameter at a fraction of the way from the prior's lower end."""
        start, stop = self.ends
        return SPACINGS[self.spacing][1](start + fraction * (stop - start))

    def log_density(self, value: Array) -> Array:
        """Return the prior's density for each unit of that fraction."""
        return self.prior.logpdf(value) + np.log(SPACINGS[self.spacing][2](value) * self.length)


def in_batches(function: Callable[..., Array], *values: Array) -> Array:
    """Call a function on columns shaped (cell, 1), and join the results, shaped (cell,)."""
    starts = range(0, len(values[0]), BATCH)
    parts = [function(*(value[i : i + BATCH, None] for value in values)) for i in starts]
    return np.concatenate([np.empty(0), *parts])


def integrate(
    log_likelihood: Callable[..., Array], axes: Sequence[Axis], fineness: float, alike: int = 0
) -> Answer:
    """Integrate a likelihood, which takes a column for each axis, over the axes' priors.

    The first `alike` axes are interchangeable. Only their increasing order is visited, and
    counted for all, so their regions are those of the lowest, the next lowest and so on.
    `fineness` divides the size of the cells, first and last.
    """
    shape = [int(fineness * max(axis.length / axis.step, FEWEST_CELLS)) for axis in axes]
    lattice = _Lattice(log_likelihood, axes, np.array(shape), alike)
    cells = lattice.distinct(np.indices(shape).reshape(len(axes), -1))
    masses, bounds = [], []
    log_settled = -np.inf
    while cells.size:
        if cells.shape[1] > MOST_CELLS:
            raise RuntimeError(f"Expected at most {MOST_CELLS} cells, got {cells.shape[1]}.")
        log_value, drops = lattice.survey(cells)
        log_mass = log_value + lattice.log_volume(cells)
        rough = _rough_axes(log_mass, drops, lattice.at_an_end(cells), log_settled, fineness)
        rough[:alike] = rough[:alike].any()
        settled = _negligible(log_mass, drops, log_settled, fineness) | ~rough.any()
        masses.append(log_mass[settled])
        bounds.append(np.stack([cells, cells + 1])[..., settled] / lattice.shape[:, None])
        log_settled = special.logsumexp(np.r_[log_settled, masses[-1]])
        lattice, cells = lattice.halved(cells[:, ~settled], rough)
    fractions = np.concatenate(bounds, axis=-1)
    ends = {a.name: tuple(a.value(fractions[:, i])) for i, a in enumerate(axes) if a.judged}
    return answer_from_cells(np.concatenate(masses), ends)


@dataclass(frozen=True)
class _Lattice:
    """Cells are whole numbers, shaped (axis, cell)."""

    log_likelihood: Callable[..., Array]
    axes: Sequence[Axis]
    shape: Array
    alike: int

    def keys(self, cells: Array) -> Array:
        ordered = (*np.sort(cells[: self.alike], axis=0), *cells[self.alike :])
        return np.asarray(np.ravel_multi_index(ordered, tuple(self.shape), mode="clip"))

    def cells(self, keys: Array) -> Array:
        return np.array(np.unravel_index(keys, tuple(self.shape)))

    def distinct(self, cells: Array) -> Array:
        keys = np.sort(self.keys(cells))
        return self.cells(keys[np.diff(keys, prepend=-1) > 0])

    def log_value(self, cells: Array) -> Array:
        middles = (cells + 0.5) / self.shape[:, None]
        values = [axis.value(middle) for axis, middle in zip(self.axes, middles, strict=True)]
        log_prior = sum(axis.log_density(v) for axis, v in zip(self.axes, values, strict=True))
        return in_batches(self.log_likelihood, *values) + log_prior

    def log_volume(self, cells: Array) -> Array:
        """Return the share of the lattice in each cell and its relabelled copies."""
        ties = (np.diff(cells[: self.alike], axis=0) == 0).sum(axis=0)  # Of three axes at most.
        copies = special.gammaln(self.alike + 1) - special.gammaln(ties + 2)
        return copies - np.log(self.shape).sum()

    def at_an_end(self, cells: Array) -> Array:
        return (cells == 0) | (cells == self.shape[:, None] - 1)

    def survey(self, cells: Array) -> tuple[Array, Array]:
        """Return ln(integrand), and its drop to each neighbour, shaped (side, axis, cell).

        Beyond an end of the prior, a cell is its own neighbour.
        """
        own, log_value = self.keys(cells), self.log_value(cells)
        moves = np.eye(len(self.axes), dtype=int)[..., None]
        keys = np.array([[self.keys(cells + side * move) for move in moves] for side in (-1, 1)])
        place = np.searchsorted(own, keys).clip(max=own.size - 1)
        neighbours, outside = log_value[place], own[place] != keys
        rim, place = np.unique(keys[outside], return_inverse=True)
        neighbours[outside] = self.log_value(self.cells(rim))[place]
        return log_value, log_value - neighbours

    def halved(self, cells: Array, rough: Array) -> tuple["_Lattice", Array]:
        parts = 1 + rough
        finer = _Lattice(self.log_likelihood, self.axes, self.shape * parts, self.alike)
        corners = np.array(list(itertools.product(*map(range, parts))))[..., None]
        return finer, finer.distinct(np.concatenate(cells * parts[:, None] + corners, axis=1))


def _rough_axes(
    log_mass: Array, drops: Array, at_an_end: Array, log_settled: float, fineness: float
) -> Array:
    """Return, for each axis, whether the cells are too long to trust."""
    curvature = drops.sum(axis=0)
    # The top of a parabola lies at most an eighth of its curvature above the highest cell.
    hidden = np.where((drops >= 0).all(axis=0), curvature / 8, 0).sum(axis=0)
    log_total = np.logaddexp(special.logsumexp(log_mass), log_settled)
    share = np.exp(np.minimum(log_mass + hidden - log_total, 0))
    bends = np.abs(curvature) @ share
    end_error = (np.abs(curvature) * at_an_end) @ share / 24  # Euler and Maclaurin's first term.
    return np.maximum(bends / CURVATURE[len(bends)], end_error / END_ERROR) > fineness**-2


def _negligible(log_mass: Array, drops: Array, log_settled: float, fineness: float) -> Array:
    """Return the cells that could not matter even if they climbed at their steepest slope."""
    climb = np.abs(drops).max(axis=0) / 2
    # A cell on top of a narrow peak overstates the evidence, against which the rest are judged.
    least = np.logaddexp(special.logsumexp(log_mass - np.log1p(climb).sum(axis=0)), log_settled)
    most = np.exp(np.minimum(log_mass + climb.sum(axis=0) - least, 0))
    order = np.argsort(most)
    negligible = np.empty(most.size, bool)
    negligible[order] = np.cumsum(most[order]) < NEGLIGIBLE[len(climb)] / fineness**2
    return negligible
