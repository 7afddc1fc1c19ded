"""A product of mixtures, for blocks of parameters that are nearly independent.

Ten parameters with two modes each have a thousand modes together. A product covers them all with
twenty components.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from bayeskit.fitting.engine.mixture import Mixture
from bayeskit.fitting.engine.target import shortest
from bayeskit.inputs import Array

LINKED = 0.25  # Parameters whose ranks, or whose spreads, correlate this much share a block.
CHANCE = 3  # Standard errors by which a correlation must pass that.
FEWEST_PARAMETERS = 5  # With fewer, one mixture does as well.
LARGEST_BLOCK = 0.7  # Of the parameters. With more in one block, splitting gains nothing.


@dataclass(frozen=True)
class Product:
    """Each block is the places of some parameters, and a mixture for them."""

    blocks: list[tuple[list[int], Mixture]]

    @classmethod
    def fitted(cls, joint: Mixture, z: Array, weights: Array) -> Self | None:
        """Return a product for these weighted draws, if they fall into blocks."""
        if joint.size < FEWEST_PARAMETERS:
            return None
        blocks = _blocks(joint, z, weights)
        if max(map(len, blocks)) > LARGEST_BLOCK * joint.size:
            return None
        return cls([(each, joint.marginal(each).fitted(z[:, each], weights)) for each in blocks])

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        z = np.empty((count, sum(len(places) for places, _ in self.blocks)))
        for places, mixture in self.blocks:
            z[:, places] = rng.permutation(mixture.draw(count, rng))
        return z

    def log_density(self, z: Array) -> Array:
        return np.sum([mixture.log_density(z[:, places]) for places, mixture in self.blocks], 0)


def _blocks(joint: Mixture, z: Array, weights: Array) -> list[list[int]]:
    """Divide the parameters into groups that are nearly independent of each other."""
    offsets = z - joint.centres[joint.shares.argmax()]
    offsets[:, joint.wraps] = shortest(offsets[:, joint.wraps])
    ranks = np.empty_like(z)
    for rank, column in zip(ranks.T, offsets.T, strict=True):
        order = column.argsort()
        rank[order] = weights[order].cumsum() / weights.sum()
    cov = np.cov(np.hstack([ranks, np.abs(ranks - 0.5)]).T, aweights=weights)
    sd = np.sqrt(np.diag(cov)) + np.finfo(float).eps
    strength = np.abs(cov / np.outer(sd, sd)).reshape(2, joint.size, 2, -1).max(axis=(0, 2))
    count, labels = scipy.sparse.csgraph.connected_components(
        strength > LINKED + CHANCE / np.sqrt(weights.sum())
    )
    return [np.flatnonzero(labels == label).tolist() for label in range(count)]
