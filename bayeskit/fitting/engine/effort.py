"""How much work a fit may do. It is counted in calls, and never in seconds, so that fits repeat."""

from dataclasses import dataclass
from typing import Self

from bayeskit.fitting.likelihood import Likelihood

MANY_DATA = 3000  # Beyond this a call costs as much as one in a loop.
HUGE_DATA = 100_000  # And beyond this, a thousand calls take seconds.
# A call costs a few nanoseconds for each datum and parameter, so this many take about a minute.
WORK = 1e10
MOST_COUNTED = 10  # Parameters. More make a call dearer, but also need more calls.
OVERHEAD = 300  # In data: what the engine's own arithmetic adds to a call.
LOOPED_OVERHEAD = 1500  # The same, for a function that Python must call once for each set.
LEAST_BUDGET = 20_000  # Enough for an easy fit, however many data it has.


@dataclass(frozen=True)
class Effort:
    """The size of each step, which is smaller where calls are dear."""

    budget: int
    generosity: float  # The budget over the default one, if it is larger. Other limits grow by it.
    starts: int  # Climbs from the prior, in each search.
    tries: int  # Most starts are the best of this many draws.
    probes: int  # Places at which basins are measured.
    batch: int  # Draws from a proposal, in a round.
    effective: int  # The effective number of draws to aim at.
    error: float  # The error of ln Z to aim at.

    @classmethod
    def of(cls, likelihood: Likelihood, budget: int | None) -> Self:
        caller = likelihood.caller
        cost = caller.width + (OVERHEAD if caller.at_once else LOOPED_OVERHEAD)
        usual = max(int(WORK / cost / min(likelihood.priors.size, MOST_COUNTED)), LEAST_BUDGET)
        budget = usual if budget is None else budget
        more = max(1, budget / usual)
        if caller.width > HUGE_DATA:
            return cls(budget, more, 4, 8, probes=6, batch=600, effective=600, error=0.02)
        if caller.width > MANY_DATA or not caller.at_once:
            return cls(budget, more, 12, 16, probes=12, batch=1000, effective=1300, error=0.012)
        return cls(budget, more, 24, 64, probes=16, batch=2500, effective=3500, error=0.006)
