"""The ways in which an amplitude is written: as itself, a root, a logarithm or a magnitude."""

from typing import Any, NamedTuple

import numpy as np

from bayeskit.fitting.prior import Prior
from bayeskit.inputs import Array

RANGE = np.array([-3.5, 3.5])  # In z. An amplitude that starts further out is slow to come back.
SILENT = 1e-30  # Stands for zero, whose logarithm no model can take.


class Scale(NamedTuple):
    """The size is the parameter to a `power`, or with a `rate` the exponential of that times it."""

    power: int = 1
    rate: float = 0

    def size(self, value: Any) -> Any:
        return np.exp(self.rate * value) if self.rate else value**self.power

    def value(self, size: Any) -> Any:
        """Undo `size`."""
        if self.rate:
            return np.log(np.maximum(size, SILENT)) / self.rate
        return size if self.power == 1 else np.abs(size) ** (1 / self.power)

    def suits(self, prior: Prior) -> bool:
        """Say whether each size that the prior allows is finite, and has just one value."""
        with np.errstate(over="ignore"):
            return (self.power == 1 or prior.low >= 0) and bool(np.isfinite(self.ends(prior)).all())

    def ends(self, prior: Prior) -> Array:
        return np.sort(self.size(prior.from_z(RANGE)))

    def typical(self, prior: Prior) -> float:
        """Return a size that is large, but not unusual, under the prior."""
        sizes = self.size(prior.from_z(np.array([1.0, -1.0])))
        return float(sizes[np.abs(sizes).argmax()])


PLAIN = Scale()
DECADE = np.log(10)
# A transit's radius ratio; natural and decimal logarithms; magnitudes; and both kinds of decibel.
OTHERS = [Scale(power=2)]
OTHERS += [Scale(rate=rate) for rate in (1, DECADE, -0.4 * DECADE, DECADE / 10, DECADE / 20)]
