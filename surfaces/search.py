"""Looks for the critical points of one or two variables. No such search is complete."""

import numpy as np

from .base import Array, Box
from .critical import CriticalPoint, Kind, close_in, is_in_pit, kind_at, settle
from .geometry import compass, diagonal, grid, inside, length
from .problem import Problem

MOST_DIPS = 300  # the lowest, that are followed down
MOST_KINKS = 60
ZOOMS = 3
ZOOM_FACTOR = 12
SAME_POINT = 1e-7  # as a share of the diagonal
VALLEY_SPACING = 1 / 250  # of the points that stand for a valley, likewise


@np.errstate(all="ignore")
def critical_points(problem: Problem, box: Box) -> list[CriticalPoint]:
    """Those in the box, lowest first. A valley of minima comes back as a row of points."""
    size = diagonal(box, problem.dimension)
    dips = _dips_at_several_scales(problem, box)
    seeds = grid(box, problem.dimension, _side(problem, 3 if problem.is_convex else 47))
    seeds = np.hstack([seeds.reshape(problem.dimension, -1), dips])

    smooth, is_at_rest = settle(problem, seeds, np.full(seeds.shape[1], size))
    smooth = _distinct(smooth[:, is_at_rest & inside(smooth, box)], size)
    kinds, is_clear = kind_at(problem, smooth, np.full(smooth.shape[1], size))
    kinks = _kinks(problem, dips[:, :MOST_KINKS], size)

    points = np.round(np.hstack([smooth, kinks]), 12 - int(np.log10(size))) + 0.0
    kinds = np.append(kinds, np.full(kinks.shape[1], Kind.MINIMUM))
    is_clear = np.append(is_clear, np.zeros(kinks.shape[1], bool))
    values = problem.value(points)
    is_found = (kinds != Kind.NONE) & inside(points, box) & np.isfinite(values)
    is_lowest = values <= values[is_found].min(initial=np.inf)
    is_found &= (kinds != Kind.LEVEL) | is_lowest
    kinds[kinds == Kind.LEVEL] = Kind.MINIMUM

    left = np.flatnonzero(is_found)
    left = left[np.lexsort([~is_clear[left], values[left]])]
    found = []
    while left.size:
        first = left[0]
        at = tuple(points[:, first].tolist())
        found.append(
            CriticalPoint(at, Kind(kinds[first]), float(values[first]), bool(is_clear[first]))
        )
        spacing = np.where(is_clear[first] & is_clear[left], SAME_POINT, VALLEY_SPACING)
        left = left[length(points[:, left] - points[:, [first]]) > spacing * size]
    return found


def _side(problem: Problem, usual: int) -> int:
    """Of a grid: odd, so that it holds the centre, and smaller for a costly problem."""
    side = max(usual * problem.resolution // Problem.resolution, 3)
    return (side if problem.dimension == 2 else 9 * side) | 1


def _dips_at_several_scales(problem: Problem, box: Box) -> Array:
    """Lowest first. On a wide domain, all that matters may lie within one cell of a grid."""
    if problem.is_convex:
        return _dips(problem, box, 31)
    found = [_dips(problem, box, _side(problem, 301))]
    spans = np.array(box[: problem.dimension], dtype=float)
    reach = np.ptp(spans, axis=1) / 2
    for _ in range(ZOOMS):
        reach /= ZOOM_FACTOR
        origin = np.clip(0, spans[:, 0], spans[:, 1])
        for centre in (origin, *_lowest(problem, np.hstack(found), 2).T):
            window = np.clip([centre - reach, centre + reach], spans[:, 0], spans[:, 1])
            found.append(_dips(problem, tuple(window.T), _side(problem, 81)))
    return _lowest(problem, np.hstack(found), MOST_DIPS)


def _dips(problem: Problem, box: Box, side: int) -> Array:
    """The points of a grid that no neighbour lies below."""
    points = grid(box, problem.dimension, side)
    values = np.nan_to_num(problem.value(points), nan=np.inf)
    padded = np.pad(values, 1, mode="edge")
    is_lowest = np.ones(values.shape, bool)
    has_higher = np.zeros(values.shape, bool)
    for corner in np.ndindex((3,) * values.ndim):
        neighbour = padded[tuple(slice(first, first + side) for first in corner)]
        is_lowest &= values <= neighbour
        has_higher |= values < neighbour
    return _lowest(problem, points[:, is_lowest & has_higher], MOST_DIPS)


def _lowest(problem: Problem, points: Array, count: int) -> Array:
    return points[:, np.argsort(problem.value(points), kind="stable")[:count]]


def _distinct(points: Array, size: float) -> Array:
    _, firsts = np.unique(np.round(points / (SAME_POINT * size)), axis=1, return_index=True)
    return points[:, firsts]


def _kinks(problem: Problem, dips: Array, size: float) -> Array:
    """The minima below these dips that are not smooth."""
    p = close_in(problem, dips, size / (15 if problem.is_convex else 150))

    def depth(radius: float) -> Array:
        ring = p[:, None] + radius * size * compass(len(p))[..., None]
        rise: Array = problem.value(ring).max(axis=0) - problem.value(p)
        return rise

    near, far = depth(1e-9), depth(1e-5)
    is_sharp = near > 1e-6 * far + 1e-14 * np.abs(problem.value(p))
    is_pole = near > 0.5 * far
    p = p[:, is_sharp & ~is_pole]
    return p[:, is_in_pit(problem, p, np.full(p.shape[1], 1e-7 * size))]
