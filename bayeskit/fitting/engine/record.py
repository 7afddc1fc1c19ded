"""What the searches have found so far, and whether they agree."""

from dataclasses import replace

import numpy as np
import scipy

from bayeskit.fitting.engine.climbing import Peaks
from bayeskit.fitting.engine.importance import Sample, integrate
from bayeskit.fitting.engine.labels import Family, choose_orders
from bayeskit.fitting.engine.mixture import Mixture
from bayeskit.fitting.engine.proposal import Proposal
from bayeskit.fitting.engine.relatives import find_swaps, mirrored, relatives
from bayeskit.fitting.engine.search import SAME_HEIGHT, Search
from bayeskit.fitting.engine.starts import PLAIN
from bayeskit.fitting.engine.stepping import ascend
from bayeskit.inputs import Array

AGREEING = 2  # Searches that must reach the best peak, if each swept every basin.
# Otherwise each may miss a twin of that peak half the time. More are then needed, unless a good
# share of plain climbs reach it, or the searches have already used a good share of the budget.
AGREEING_IF_COMMON, AGREEING_IF_RARE, COMMON, DEAR = 3, 8, 0.15, 0.4
MOST_EXTRA = 2  # One more is needed for each search that went astray, up to this many.
MOST_SEARCHES = 24  # With a default budget. If as many cannot agree, more seldom do.
NEGLIGIBLE = 1e-7  # Of the best peak's probability: such a peak is forgotten.
LEFT_OUT = 5e-4  # Of the probability. The least peaks are left to the broad components.
MOST_PEAKS = 250  # In a proposal. Any more are left to them too.
EVENING = 0.05  # A peak's share of the draws has this much of its square root added.
BACKGROUND_SHARES = (0.02, 0.4)  # The least and the most of the first draws.
FAINT_BACKGROUND = 1e-5  # Beside the peaks. Cancelling amplitudes may hold 100 times as much.
LOUDER = 2.5  # Every other background is this many times wider in all that is not loose.
RAGGED = 4  # The width of the skirt round a peak made of steps, beside its own.
THINLY_COVERED = 30  # Times the mean weight. At a peak that has its own component, it is 2 or 3.
SECOND_THOUGHTS = 2  # Further searches, after a fit that describes the data badly.
MAIN_PEAKS = 3  # Whose other labellings are sought.
MISSED = 0.005  # Of the probability. Less than this in new peaks is not worth drawing again for.
HITS = 3  # A region that expects this many draws gets at least one, 95 times in 100.


class Record:
    """The distinct peaks, with their components in order, and the best that each search reached."""

    def __init__(
        self, search: Search, families: list[Family], guesses: Array, rng: np.random.Generator
    ) -> None:
        self.search, self.rng = search, rng
        self.climbed = [search.first.height]  # Where climbs from the prior ended.
        self.news = 0.0  # The share of the probability that the last search added.
        guessed = search.guessed(guesses) if len(guesses) else search.first.take([])
        found = search.improved(search.first)
        top = found.highest()
        if guessed.height.max(initial=-np.inf) > found.height.max() + SAME_HEIGHT:
            guessed = search.improved(guessed)
        found = found.joined(guessed)
        self.asked, self.folds = choose_orders(search.target, families, found.highest(), rng)
        orders = search.target.orders + self.asked + self.folds
        self.target = replace(search.target, orders=orders)
        self.tops = [self._folded(top)]
        self.peaks = self._distinct(self._folded(found))

    @property
    def arrivals(self) -> int:
        """The number of searches that reached the best peak that any of them found."""
        heights = np.array([top.height[0] for top in self.tops])
        masses = np.array([top.log_mass[0] for top in self.tops])
        behind = np.minimum(heights.max() - heights, masses[heights.argmax()] - masses)
        return int(np.sum(behind < SAME_HEIGHT))

    @property
    def agreed(self) -> bool:
        astray = len(self.tops) - self.arrivals
        if self.search.easy and not astray:
            return True
        best = max(top.height[0] for top in self.tops) + self._log_chance
        if self.search.exhaustive:
            needed = AGREEING
        elif (
            np.mean(np.concatenate(self.climbed) > best - SAME_HEIGHT) > COMMON
            or self.target.likelihood.calls > DEAR * self.search.effort.budget
        ):
            needed = AGREEING_IF_COMMON
        else:
            needed = AGREEING_IF_RARE
        return self.arrivals >= needed + min(astray, MOST_EXTRA)

    @property
    def smallest_basin(self) -> float:
        effort = self.search.effort
        return HITS / (len(self.tops) * effort.starts * effort.tries * (1 - 1 / PLAIN))

    def may_go_on(self, calls: float) -> bool:
        """Say whether another search is worth making, if no more than `calls` may be used."""
        effort, search = self.search.effort, self.search
        if search.unswept or search.target.likelihood.calls > calls:
            return False
        return len(self.tops) < MOST_SEARCHES * effort.generosity

    def confirm(self, calls: float) -> None:
        """Search until the searches agree, or have used so many calls."""
        while not self.agreed and self.may_go_on(calls):
            self.search_again()
        if not self.search.easy:
            self._add_relatives()

    def search_again(self) -> Peaks:
        """Make a search that knows nothing of the others, and return what it finds."""
        found, astray = self.search.climbs(), len(self.tops) - self.arrivals
        self.climbed.append(found.height)
        found = self._folded(
            self.search.improved(found if len(found.z) else self.search.first, astray)
        )
        self.tops.append(found.highest())
        before = scipy.special.logsumexp(self.peaks.log_mass)
        self.peaks = self._distinct(self.peaks.joined(found))
        self.news = float(-np.expm1(before - scipy.special.logsumexp(self.peaks.log_mass)))
        return found

    def finds_more(self, sample: Sample) -> bool:
        """Search again, and say whether there may be probability that `sample` did not cover."""
        if not self.may_go_on(self.search.effort.budget):
            return self.news > MISSED
        self.search_again()
        self.confirm(self.search.effort.budget)
        return bool(self._uncovered(sample)[1] > MISSED)

    def finds_better(self, sample: Sample) -> bool:
        """Search harder, for a fit that describes the data badly. Say if that finds anything."""
        self.search.take_apart()
        return any(self.finds_more(sample) for _ in range(SECOND_THOUGHTS))

    def refine(self) -> str:
        """Let a noise model improve its approximations near the peaks. Return any doubt."""
        likelihood = self.target.likelihood
        if likelihood.noise is None or not likelihood.noise.approximate:
            return ""
        z = self._mixture(self.peaks).draw(8, self.rng)
        theta = self.target.theta(np.vstack([z[np.isfinite(z).all(axis=1)], self.peaks.z[:1]]))
        return likelihood.noise.refine(likelihood.priors.named(theta))

    def sample(self, earlier: Sample | None) -> Sample:
        """Return draws from around the peaks, keeping what an earlier sample had learnt."""
        proposal, rugged = self._proposal(earlier), bool(self.search.sharp)
        return integrate(self.target, proposal, self.peaks, rugged, self.search.effort, self.rng)

    def _proposal(self, earlier: Sample | None) -> Proposal:
        if earlier is not None:
            peaks, mass = self._uncovered(earlier)
            if mass < 1:
                share = float(np.clip(mass, *BACKGROUND_SHARES))
                return Proposal(earlier.proposal.joint.joined(self._mixture(peaks), share))
        mixture = self._mixture(self.peaks)
        broad, loose = self.search.backgrounds(self.peaks.highest())
        if not len(broad.z):
            return Proposal(mixture)
        loose = np.take_along_axis(loose, self.target.sorting(self.target.theta(broad.z)), 1)
        broad = self._folded(broad)
        total = scipy.special.logsumexp(self.peaks.log_mass)
        # A background's evidence at one random place is typical of the whole prior's.
        odds = scipy.special.logsumexp(broad.log_mass) - total
        if odds < np.log(FAINT_BACKGROUND):
            return Proposal(mixture)
        share = float(np.clip(scipy.special.expit(odds), *BACKGROUND_SHARES))
        backgrounds = Mixture.around(broad, np.ones(len(broad.z)), self.target.wraps)
        # The minor peaks have larger amplitudes than a place that is chosen at random.
        wider = backgrounds.roots * np.resize([1, LOUDER], len(broad.z))[:, None, None]
        return Proposal(mixture.joined(replace(backgrounds, roots=wider).loosened(loose), share))

    def _add_relatives(self) -> None:
        """Climb from the other labellings of the main peaks."""
        search, orders = self.search, self.asked + self.folds
        folded = {place for order in orders for place in order.places.ravel()}
        groups = [[place] for place in search.places]
        if len(set(search.places) - folded) >= 4:  # Enough for two amplitudes, each with a shape.
            groups += [
                each.amplitudes + each.members for each in search.components(self.peaks.z[0])
            ]
        groups = [group for group in groups if folded.isdisjoint(group)]
        (best,) = search.target.theta(self.peaks.highest().z)
        swaps = find_swaps(search.target, best, groups, self.rng)
        main = self.peaks.z[np.argsort(-self.peaks.log_mass)[:MAIN_PEAKS]]
        starts = [relatives(search.target, z, swaps) for z in main]
        sharp = [place for place in search.sharp if place not in folded]
        starts += [mirrored(search.target, z, sharp, search.places) for z in main]
        ends = ascend(
            search.target,
            np.vstack(starts),
            np.nan if swaps else self.peaks.height[0] + self._log_chance,
            self.rng,
        )
        self.peaks = self._distinct(self.peaks.joined(self._folded(ends)))

    def _uncovered(self, sample: Sample) -> tuple[Peaks, float]:
        """Return the peaks that a sample hardly drew from, and their mass beside its evidence."""
        logs = sample.proposal.points(self.peaks.z, self.peaks.height).log_weight
        peaks = self.peaks.take(logs > sample.log_evidence + np.log(THINLY_COVERED))
        return peaks, float(np.exp(np.minimum(peaks.log_mass - sample.log_evidence, 50)).sum())

    def _mixture(self, peaks: Peaks) -> Mixture:
        shares = scipy.special.softmax(peaks.log_mass)
        order = np.argsort(shares)
        kept = order[np.cumsum(shares[order]) > LEFT_OUT][-MOST_PEAKS:]
        shares = shares[kept] + EVENING * np.sqrt(shares[kept])
        mixture = Mixture.around(peaks.take(kept), shares, self.target.wraps)
        if not self.target.stepped:
            return mixture
        # A peak made of steps is ragged, and has a skirt of lower ones.
        skirt = np.where(np.isin(range(self.target.size), list(self.target.stepped)), RAGGED, 1)
        return mixture.joined(replace(mixture, roots=mixture.roots * skirt[:, None]), 0.5)

    @property
    def _log_chance(self) -> float:
        """That the components of a draw from the prior happen to be in order."""
        return sum(order.log_chance for order in self.asked + self.folds)

    def _folded(self, peaks: Peaks) -> Peaks:
        """Put each peak's components in order. It then stands for all its labellings."""
        if not (self.asked or self.folds):
            return peaks
        places = self.target.sorting(self.target.theta(peaks.z))
        rows = np.arange(len(places))[:, None]
        return Peaks(
            self.target.sort(peaks.z),
            peaks.height - self._log_chance,
            peaks.gradient[rows, places],
            peaks.precision[rows[..., None], places[..., None], places[:, None]],
        )

    def _distinct(self, peaks: Peaks) -> Peaks:
        masses = peaks.log_mass
        peaks = peaks.take(masses > masses.max() + np.log(NEGLIGIBLE))
        peaks = peaks.take(np.argsort(-peaks.height))
        return peaks.take(peaks.distinct(self.target.wraps))
