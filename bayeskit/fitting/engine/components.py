"""Divide a model's parameters among its components, such as its lines or its planets.

A component has an amplitude, to which the effect of each of its other parameters is proportional.
"""

from typing import NamedTuple

import numpy as np
import scipy

from bayeskit.fitting.engine.scales import OTHERS, PLAIN, Scale
from bayeskit.fitting.engine.target import Target
from bayeskit.fitting.prior import Prior
from bayeskit.inputs import Array

ROUND_OFF = 1e-6  # Of an effect, even on Julian dates.
UNFELT = 1e-12  # Of the parts: an effect as small as this is lost in round-off.
SMALL = 1e-6  # Of its typical size: an amplitude at which any smooth likelihood is linear.
LEAST_RATIO = 1.2  # Between the two amplitudes that are compared, or they show nothing.
PROPORTIONAL = 0.2  # The largest departure from proportion, as a share of the expected change.
EXACT = 0.02  # A true amplitude departs by less. A narrow line's width only comes close.


class Component(NamedTuple):
    """Parameters that are searched together. With no amplitude, they are all that were left."""

    sharp: list[int]
    shapes: list[int]  # Its other parameters, such as a phase or a width.
    amplitudes: list[int]  # Two, for a sine and a cosine.
    scale: Scale = PLAIN

    def is_plain(self, wraps: list[int]) -> bool:
        """Say whether a sweep can be relied on to rank its places, whatever its shapes are."""
        return bool(self.amplitudes) and len(set(self.shapes) - set(wraps)) <= 1

    @property
    def members(self) -> list[int]:
        return self.sharp + self.shapes


def find_components(
    target: Target, theta: Array, places: list[int], sharp: list[int], linear: list[int]
) -> list[Component]:
    """Return the components among the parameters `places`, from probes `theta`.

    A component that has no `sharp` parameter needs an amplitude that is exactly `linear`.
    """
    priors = target.priors
    free = [k for k in places if k not in sharp + target.wraps]
    candidates = [k for k in free if _small_values(priors[k], PLAIN)]
    wanted = [j for j in places if j in sharp or j not in linear]
    errors = {k: _departures(target, theta, k, places) for k in candidates if sharp or k in linear}
    scales = {}
    for k in free if sharp else []:
        plain = k in linear or (k in errors and errors[k][sharp].min() < EXACT)
        if not plain and (scale := _other_scale(target, theta, k, sharp)):
            scales[k], errors[k] = scale, _departures(target, theta, k, places, scale)
    allowed = {j: [k for k in errors if j in sharp or k in linear] for j in places}
    owners: dict[int, tuple[int, ...]] = {}
    for j in wanted:
        if found := [k for k in allowed[j] if errors[k][j] < PROPORTIONAL]:
            # An overall scale multiplies every component, so prefer the one with fewest members.
            ranks = {k: (errors[k][j] > EXACT, np.sum(errors[k] < PROPORTIONAL)) for k in found}
            owners[j] = (min(found, key=ranks.__getitem__),)

    # A sum, such as a sine and a cosine, is proportional to each term when the others are zero.
    terms = [k for k in errors if k not in scales and _may_vanish(priors[k], k in linear)]
    if set(sharp) - set(owners) and len(terms) > 1:
        summed = _when_alone(target, theta, terms, places)
        for j in set(sharp) - set(owners):
            if own := [k for k in terms if summed[k][j] < PROPORTIONAL]:
                owners[j] = tuple(own)
                errors |= _when_alone(target, theta, own, places)

    components = []
    for amplitudes in sorted(set(owners.values())):
        members = [j for j in places if any(errors[k][j] < PROPORTIONAL for k in amplitudes)]
        own = [j for j in owners if owners[j] == amplitudes]
        if own_sharp := [j for j in own if j in sharp]:
            shapes = [j for j in members if j not in [*sharp, *amplitudes]]
            components.append(
                Component(own_sharp, shapes, list(amplitudes), scales.get(amplitudes[0], PLAIN))
            )
        else:
            components.append(Component([], own, list(amplitudes)))
    taken = sharp + [j for each in components for j in each.shapes]
    left = [j for j in sharp if j not in owners]
    angles = [j for j in target.wraps if j not in taken]
    for group in _interacting(target, theta, left + angles) if left else []:
        if own_sharp := [j for j in group if j in sharp]:
            components.append(Component(own_sharp, [j for j in group if j not in sharp], []))
    return components


def entangled(target: Target, theta: Array, components: list[Component]) -> list[Component]:
    """Join any sharp components that depend on each other, as a tone does on its modulation.

    An amplitude that only scales a part of the whole is then one of its shapes.
    """
    sharp = [each for each in components if each.sharp]
    groups = [set(each.members + each.amplitudes) for each in sharp]
    if len(sharp) < 2:
        return []
    linked = np.array([[bool(one & other) for one in groups] for other in groups])
    interacting = _interacting(target, theta, sorted(set().union(*groups)))
    for index, each in enumerate(sharp):
        if target.likelihood.noise or not each.amplitudes:
            (own,) = [group for group in interacting if each.sharp[0] in group]
            linked[index] |= [not group.isdisjoint(own) for group in groups]
    joined = []
    for rows in _connected(linked):
        parts = [sharp[row] for row in rows]
        places = sorted(set().union(*(groups[row] for row in rows)))
        own = [j for j in places if any(j in each.sharp for each in parts)]
        inner = own + [j for each in parts for j in each.shapes]
        outer = [j for j in places if j not in inner and all(each.amplitudes for each in parts)]
        scales = [each.scale for each in parts if set(each.amplitudes) & set(outer)]
        if len(outer) > 1 and set(scales) != {PLAIN}:  # Only one such amplitude can be solved for.
            outer, scales = [], []
        if len(parts) > 1:
            shapes = [j for j in places if j not in own + outer]
            joined.append(Component(own, shapes, outer, *scales[:1]))
    return joined


def _connected(linked: np.ndarray) -> list[np.ndarray]:
    count, labels = scipy.sparse.csgraph.connected_components(linked, directed=False)
    return [np.flatnonzero(labels == label) for label in range(count)]


def _may_vanish(prior: Prior, is_linear: bool) -> bool:
    """Say whether zero is a value at which the model is likely to make sense."""
    low, high = prior.from_z(np.array([-2.0, 2.0]))
    return bool(low < 0 < high or (is_linear and prior.low <= 0 <= prior.high))


def _interacting(target: Target, theta: Array, places: list[int]) -> list[list[int]]:
    """Divide parameters into groups whose effects just add. Only residuals can show that."""
    if target.likelihood.noise is None:
        return [places]
    moves = np.eye(target.size, dtype=bool)[places]
    points = np.where((moves[:, None] | moves)[:, :, None], np.roll(theta, 1, axis=0), theta)
    effects = target.likelihood.sketch(points) - target.likelihood.sketch(theta)
    alone = np.einsum("iipd->ipd", effects)
    mixed = np.linalg.norm(np.nan_to_num(effects - alone - alone[:, None]), axis=(2, 3))
    linked = mixed > ROUND_OFF * np.linalg.norm(np.nan_to_num(alone), axis=(1, 2))
    return [np.take(places, rows).tolist() for rows in _connected(linked)]


def _when_alone(
    target: Target, theta: Array, amplitudes: list[int], places: list[int]
) -> dict[int, Array]:
    """Return the departures for each amplitude, with the others at zero."""
    quiet = np.where(np.isin(np.arange(target.size), amplitudes), 0, theta)
    return {k: _departures(target, quiet, k, places) for k in amplitudes}


def _other_scale(target: Target, theta: Array, place: int, sharp: list[int]) -> Scale | None:
    """Return the scale, if any, on which a parameter is the amplitude of a sharp one."""
    prior = target.priors[place]
    errors = {
        scale: _departures(target, theta[::2], place, sharp, scale).min()
        for scale in OTHERS
        if scale.suits(prior) and _small_values(prior, scale)
    }
    best = min(errors, key=errors.__getitem__, default=None)
    return best if best and errors[best] < PROPORTIONAL / 2 else None


def _small_values(prior: Prior, scale: Scale) -> tuple[float, float] | None:
    """Return two sizes of one sign, as near to zero as the prior allows."""
    far = scale.typical(prior)
    bounds = np.sort(scale.size(np.array([prior.low, prior.high])))
    near = float(np.clip(SMALL * far, *bounds))
    return (near, near * min(2, far / near)) if near and far / near > LEAST_RATIO else None


def _departures(
    target: Target, theta: Array, amplitude: int, places: list[int], scale: Scale = PLAIN
) -> Array:
    """Return how far the effect of each parameter is from being proportional to `amplitude`."""
    pair = _small_values(target.priors[amplitude], scale)
    assert pair is not None
    moves = np.vstack([np.zeros(target.size), np.eye(target.size)[places]]).astype(bool)
    points = np.where(moves[:, None], np.roll(theta, 1, axis=0), theta)
    points = np.array([points, points])
    points[..., amplitude] = scale.value(np.reshape(pair, (2, 1, 1)))
    found = np.full(target.size, np.inf)
    with np.errstate(all="ignore"):
        parts = target.likelihood.sketch(points)
        weak, strong = parts[:, 1:] - parts[:, :1]
        ratio = pair[1] / pair[0]
        sizes = np.linalg.norm(weak, axis=2)
        errors = np.linalg.norm(strong - ratio * weak, axis=2) / sizes
        errors[sizes < UNFELT * np.linalg.norm(parts[0, 0], axis=1)] = np.nan
    # Residuals must be proportional at every probe. A log-likelihood may bend at a few.
    level = 1 if target.likelihood.noise else 0.7
    for place, each in zip(places, errors / (ratio - 1), strict=True):
        if np.isfinite(each).any():
            found[place] = np.quantile(each[np.isfinite(each)], level)
    return found
