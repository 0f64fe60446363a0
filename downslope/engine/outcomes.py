"""Where a run ended, and whether it met the goal. Points are columns, one for each run."""

from enum import StrEnum

import numpy as np

from downslope.engine.loop import LIMIT
from downslope.optimizers import Array
from downslope.scene import Goal
from downslope.surfaces import Kind, Surface, inside, length, newton_step, settle

NEAR = 0.01  # “at” a point means within this share of the domain's diagonal


class Outcome(StrEnum):
    MINIMUM = "minimum"
    SADDLE = "saddle"
    MAXIMUM = "maximum"
    FLAT = "flat"
    MOVING = "moving"
    ESCAPED = "escaped"
    DIVERGED = "diverged"
    UNDEFINED = "undefined"


OUTCOMES = list(Outcome)  # arrays of outcomes hold indices into this


def is_sound(surface: Surface, p: Array) -> Array:
    """Whether a run may stand on each point."""
    sound: Array = (np.abs(p) <= LIMIT).all(axis=0) & np.isfinite(surface.loss.value(p))
    return sound


def meets_goal(surface: Surface, goal: Goal, p: Array) -> Array:
    if goal.kind == "leave":
        return ~inside(p, surface.domain)
    if goal.kind == "loss":
        return surface.loss.value(p) <= goal.loss
    met = np.zeros(p.shape[1:], bool)
    for target in surface.best_minima:
        met |= sum((row - at) ** 2 for row, at in zip(p, target.at, strict=False)) <= goal.radius**2
    return met


@np.errstate(all="ignore")
def classify(surface: Surface, start: Array, before: Array, end: Array, beyond: Array) -> Array:
    """`end` is the last good point and `before` the one before it.

    `beyond` is the point that stopped the run, or equals `end` if the run took all its steps.
    """
    loss = surface.loss
    lowest, highest = surface.samples[[0, -1]]
    first, last, fatal = loss.value(start), loss.value(end), loss.value(beyond)
    stopped, is_out = ~is_sound(surface, beyond), ~inside(end, surface.domain)

    # NaN is a hole in the surface, unless it comes of overflow on the way to infinity.
    is_hole = np.isnan(fatal) | np.isnan(beyond).any(axis=0) | inside(beyond, surface.domain)
    undefined = stopped & is_hole & ~(np.abs(last) > 1e100) & ~(np.abs(beyond) > LIMIT).any(axis=0)
    farthest = np.where(np.isfinite(fatal), beyond, end)
    escaped = ~inside(farthest, surface.domain) & (loss.value(farthest) < first)
    if escaped.any():
        escaped[escaped] = _falls_without_bound(surface, start[:, escaped], farthest[:, escaped])
    excess = (last - lowest) / (np.maximum(highest, first) - lowest)  # in heights of the whole picture
    is_exploding = is_out & (excess > np.where(last > loss.value(before), 100, 1000))
    # Flat: at this slope, crossing the whole domain would shed under 1% of the height left to lose.
    is_level = length(loss.grad(end)) * surface.diagonal <= 0.01 * np.maximum(abs(last - lowest), (first - last) / 100)
    is_slow = length(end - before) < 1e-4 * surface.diagonal
    kind = np.full(last.shape, Kind.NONE)
    kind[~stopped] = _critical_kind(surface, end[:, ~stopped])

    verdicts = {
        Outcome.UNDEFINED: undefined,
        Outcome.MINIMUM: kind == Kind.MINIMUM,
        Outcome.SADDLE: kind == Kind.SADDLE,
        Outcome.MAXIMUM: kind == Kind.MAXIMUM,
        Outcome.ESCAPED: escaped | (fatal == -np.inf),
        Outcome.DIVERGED: stopped | is_exploding,
        Outcome.FLAT: is_level & is_slow,
    }
    return np.select(
        list(verdicts.values()), [OUTCOMES.index(each) for each in verdicts], OUTCOMES.index(Outcome.MOVING)
    )


def _critical_kind(surface: Surface, p: Array) -> Array:
    """The kind of critical point that each column is at. The size of the gradient plays no part."""
    reach = NEAR * surface.diagonal
    kind, nearest = np.full(p.shape[1], Kind.NONE), np.full(p.shape[1], reach)
    for point, at in zip(surface.critical_points, surface.columns(surface.critical_points).T, strict=True):
        distance = length(p - at[:, None])
        kind[distance <= nearest] = point.kind
        nearest = np.minimum(nearest, distance)
    # Points outside the domain are not known. A short Newton step hints at one; following it makes sure.
    unsure = (kind == Kind.NONE) & (length(newton_step(surface.loss, p)) <= reach)
    if unsure.any():
        found, found_kind = settle(surface.loss, p[:, unsure], surface.diagonal)
        kind[unsure] = np.where(length(found - p[:, unsure]) <= reach, found_kind, Kind.NONE)
    return kind


def _falls_without_bound(surface: Surface, start: Array, p: Array) -> Array:
    """Whether the loss keeps falling, and does not level off, far along some ray from `p`."""
    downhill, onward = -surface.loss.grad(p), p - start
    main_axis = np.abs(onward) == np.abs(onward).max(axis=0)
    falls = np.zeros(p.shape[1], bool)
    for ray in (downhill, onward, onward * main_axis):
        unit = ray / length(ray) * (surface.diagonal + length(onward))
        losses = np.array([surface.loss.value(p + far * unit) for far in (0, 10, 100, 1e3, 1e4)])
        drops = -np.diff(np.maximum(losses, -1e300), axis=0)
        falls |= (drops >= 0).all(axis=0) & ((drops[-1] > 0.5 * drops[-2]) | (losses[-1] == -np.inf))
    return falls
