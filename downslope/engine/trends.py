"""What a run did in its second half, and what the ground is like where it ended.

Every length here is the run's own. The domain plays no part. Points are columns, one for each run.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from downslope.engine.recorder import Recording, window_edges
from downslope.optimizers import Array
from downslope.surfaces import (
    ROUNDING,
    Kind,
    Problem,
    is_in_pit,
    kind_at,
    length,
    newton_step,
    settle,
)

SWINGING = 3  # the path is this many times as long as the way that it has come
SHRINKING = 0.75  # the last quarter's path beside the one before, allowing for chance
STEADILY_SHRINKING = 0.999  # each eighth's beside the one before
GROWING = 1.5

# "At" a point: as shares of the loss and of the distance that the start had above and from it.
AT_LOSS = 1e-3
AT_DISTANCE = 1e-3
CLOSING_IN = 0.05  # this will do, if it has halved the distance since the first eighth

STALLED = 0.25  # the last quarter's path, beside the length over which the slope changes
STEEPENING = 20  # the drop ahead, beside what the slope and the curvature here would give
LITTLE_LEFT = 1e-3  # the drop that those give, beside the drop so far
NO_GRADIENT = 1e-10
OVERFLOW = 1e100


def only_where(is_candidate: Array, test: Callable[..., Array], *columns: Array) -> Array:
    """A costly `test`, of the candidates alone."""
    passes = is_candidate.copy()
    if is_candidate.any():
        passes[is_candidate] = test(*(each[..., is_candidate] for each in columns))
    return passes


def scale_of(recording: Recording) -> Array:
    """How far each run has come. One that has not moved gets a length to suit its place."""
    come = np.maximum(
        length(recording.end - recording.start), length(recording.early - recording.start)
    )
    size = length(recording.end)
    return np.where(come > 1e-6 * size, come, 0.01 * np.maximum(size, 1))


@dataclass(frozen=True)
class Trend:
    is_growing: Array  # the loss, past the one at the start
    is_oscillating: Array
    swing: Array  # the mean length of a step in the last quarter

    @staticmethod
    def of(problem: Problem, recording: Recording, steps: int) -> "Trend":
        edges = window_edges(steps)
        travel = recording.travel
        earlier, later = travel[:2].sum(axis=0), travel[2:].sum(axis=0)
        losses = problem.value(recording.checkpoints.swapaxes(0, 1))

        rises = np.diff(losses, axis=0)
        climbs = (rises[np.diff(edges) > 0] > 0).all(axis=0) & (steps > 1)
        climbs &= rises[2:].sum(axis=0) >= 0.9 * rises[:2].sum(axis=0)  # and is not levelling off
        recent_peak = losses[3:].max(axis=0)
        spirals_out = (later > GROWING * earlier) & (recent_peak > losses[:3].max(axis=0))
        spirals_out &= edges[2] > 1
        is_above_start = recent_peak > problem.value(recording.start)

        progress = length(recording.checkpoints[-1] - recording.checkpoints[0])
        swings = earlier + later > SWINGING * progress
        shrinks = (later < SHRINKING * earlier) | (travel[-1] == 0)
        shrinks |= (travel[1:] < STEADILY_SHRINKING * travel[:-1]).all(axis=0)
        swing = later / (edges[-1] - edges[2])
        return Trend((climbs | spirals_out) & is_above_start, swings & ~shrinks, swing)


def critical_points_reached(
    problem: Problem, recording: Recording, is_open: Array
) -> tuple[Array, Array]:
    """The `Kind` of point that each open run has ended at, if any, and that point."""
    end = recording.end
    scale = scale_of(recording)
    kinds = np.full(scale.size, Kind.NONE)
    points = end.copy()

    near = np.flatnonzero(is_open & (length(newton_step(problem, end)) <= 2 * CLOSING_IN * scale))
    if near.size:
        found, is_at_rest = settle(problem, end[:, near], scale[near], longest_step=CLOSING_IN)
        path = (each[:, near] for each in (recording.start, recording.early, end))
        is_at = is_at_rest & _is_close(problem, found, *path)
        reached = near[is_at]
        if reached.size:
            points[:, reached] = found[:, is_at]
            kinds[reached] = kind_at(problem, points[:, reached], scale[reached])[0]

    if problem.dimension <= 2:  # a kink
        for share in (AT_DISTANCE, AT_DISTANCE**2):
            is_unexplained = is_open & (kinds == Kind.NONE)
            in_pit = only_where(is_unexplained, partial(is_in_pit, problem), end, share * scale)
            kinds[in_pit] = Kind.MINIMUM
            points[:, in_pit] = end[:, in_pit]
    return kinds, points


def _is_close(problem: Problem, point: Array, start: Array, early: Array, end: Array) -> Array:
    value = problem.value(point)
    gap = np.abs(problem.value(end) - value)
    distance = length(end - point)
    first_distance = length(start - point)
    is_near = distance <= AT_DISTANCE * first_distance
    is_near |= distance <= np.minimum(CLOSING_IN * first_distance, length(early - point) / 2)
    # Near a saddle, the start may happen to be level with it.
    first_gap = np.maximum(*(np.abs(problem.value(each) - value) for each in (start, early)))
    is_near &= gap <= AT_LOSS * first_gap

    # From very far off, a whole other hill can lie within those shares.
    here, there = problem.hess(end), problem.hess(point)
    size_here, size_there, change = (
        np.abs(each).max(axis=(0, 1)) for each in (here, there, here - there)
    )
    is_near &= (change <= size_there / 2) | (size_there <= 1e-3 * size_here)
    is_within_rounding = (distance <= 1e-9 * length(point)) | (gap <= ROUNDING * np.abs(value))
    return np.asarray(is_near | is_within_rounding)


def is_on_the_flat(
    problem: Problem, start: Array, end: Array, travel: Array, scale: Array
) -> Array:
    """Stalled where the slope is tiny beside the relief around, with no critical point to blame."""
    g = problem.grad(end)
    slope = length(g)
    downhill = -g / slope
    curvature = np.abs((downhill * (problem.hess(end) * downhill).sum(axis=1)).sum(axis=0))
    reach = np.where(curvature > 0, slope / curvature, np.nan)  # over which the slope changes
    is_level = slope <= NO_GRADIENT
    is_stalled = (travel <= STALLED * reach) | (is_level & (travel <= AT_DISTANCE * scale))
    last = problem.value(end)

    def steepens(end: Array, downhill: Array, reach: Array, slope: Array, last: Array) -> Array:
        ahead = np.array([4, 8, 12, 16])[:, None]
        drops = last - problem.value(end[:, None] + ahead * reach * downhill[:, None])
        expected = slope * reach * (ahead + ahead**2 / 2)
        return np.asarray((drops > STEEPENING * expected + ROUNDING * np.abs(last)).any(axis=0))

    def leads_nowhere(end: Array, scale: Array) -> Array:
        found, is_at_rest = settle(problem, end, scale, longest_step=np.inf)
        return np.asarray(
            ~is_at_rest | np.isin(kind_at(problem, found, scale)[0], [Kind.NONE, Kind.LEVEL])
        )

    is_plateau = only_where(is_stalled, steepens, end, downhill, reach, slope, last)
    has_little_left = is_level | (
        slope * reach <= LITTLE_LEFT * np.abs(problem.value(start) - last)
    )
    is_tail = only_where(is_stalled & has_little_left & ~is_plateau, leads_nowhere, end, scale)
    return np.asarray(is_plateau | is_tail)


def falls_without_bound(problem: Problem, start: Array, p: Array) -> Array:
    """Whether the loss keeps falling, and does not level off, far along some ray from `p`."""
    onward = p - start
    main_axis = np.abs(onward) == np.abs(onward).max(axis=0)
    falls = np.zeros(p.shape[1], bool)
    for ray in (-problem.grad(p), onward, onward * main_axis):
        unit = ray / length(ray) * length(onward)
        losses = np.array([problem.value(p + far * unit) for far in (0, 10, 100, 1e4, 1e5, 1e6)])
        drops = -np.diff(np.maximum(losses, -1e300), axis=0)
        keeps_falling = (drops[-1] > 0.5 * drops[-2]) | (losses[-1] == -np.inf)
        falls |= (drops >= 0).all(axis=0) & keeps_falling
    return falls


def is_hole(problem: Problem, good: Array, bad: Array) -> Array:
    """Whether the loss ends between two points with no value, rather than by overflowing."""
    for _ in range(30):
        middle = (good + bad) / 2
        has_value = np.isfinite(problem.value(middle))
        good = np.where(has_value, middle, good)
        bad = np.where(has_value, bad, middle)
    return ~(np.abs(problem.value(good)) > OVERFLOW)
