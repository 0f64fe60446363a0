"""Critical points: reaching one from nearby, and telling its kind right there.

Points are columns, so that many are handled at once. `scale` holds a length for each, against
which "near" is measured.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .base import Array
from .geometry import compass, grid, length
from .problem import Problem

NEWTON_ROUNDS = 70
SETTLED = 1e-13  # a Newton step this short, as a share of the scale, changes nothing
AT_REST = 1e-7  # where rounding keeps the steps longer, this will do
SINGULAR = 1e-14  # a curvature this small beside the largest counts as none
RINGS = (1e-6, 1e-4, 1e-2)  # the radii at which slopes are looked at, as shares of the scale
NO_SLOPE = 1e-9  # beside the steepest on its ring
ROUNDING = 1e-14  # of a loss


class Kind(IntEnum):
    NONE = 0
    MINIMUM = 1
    SADDLE = 2
    MAXIMUM = 3
    LEVEL = 4  # nothing nearby is lower, but that may be underflow


class CriticalPoint(NamedTuple):
    at: tuple[float, ...]
    kind: Kind
    value: float
    is_isolated: bool = True  # False where it may be one of a whole valley of them


def eigen(hessian: Array) -> tuple[Array, Array]:
    """Curvatures (D, B), and for each its direction (D, D, B): `directions[:, i]` is the i-th."""
    hessian = np.nan_to_num(hessian, posinf=0, neginf=0)
    if len(hessian) != 2:
        curvatures, directions = np.linalg.eigh(np.moveaxis(hessian, -1, 0))
        return curvatures.T, np.moveaxis(directions, 0, -1)
    # Written out, this is many times faster. One rotation makes the matrix diagonal.
    (a, b), (_, c) = hessian
    tangent = np.nan_to_num(2 * b / (a - c + np.copysign(np.hypot(a - c, 2 * b), a - c)))
    cos = 1 / np.sqrt(1 + tangent * tangent)
    sin = tangent * cos
    return np.array([a + tangent * b, c - tangent * b]), np.array([[cos, -sin], [sin, cos]])


def newton_step(problem: Problem, p: Array) -> Array:
    """−H⁻¹g, leaving out directions with no curvature."""
    curvatures, directions = eigen(problem.hess(p))
    slopes = (directions * problem.grad(p)[:, None]).sum(axis=0)
    is_curved = np.abs(curvatures) > SINGULAR * np.abs(curvatures).max(axis=0)
    step: Array = (directions * np.where(is_curved, -slopes / curvatures, 0)).sum(axis=1)
    return step


def settle(
    problem: Problem, starts: Array, scale: Array, longest_step: float = 0.1
) -> tuple[Array, Array]:
    """Follow Newton's method from each start. Returns where it ends, and whether it is at rest."""
    points = starts.astype(float)
    last_step = np.zeros(scale.size)
    moving = np.arange(scale.size)
    for _ in range(NEWTON_ROUNDS):
        if not moving.size:
            break
        step = newton_step(problem, points[:, moving])
        stride = last_step[moving] = length(step) / scale[moving]
        points[:, moving] += step * np.fmin(1, longest_step / stride)
        moving = moving[stride > SETTLED]
    return points, last_step < AT_REST


def kind_at(problem: Problem, p: Array, scale: Array) -> tuple[Array, Array]:
    """The `Kind` of each point at which Newton's method rests, and whether the Hessian told it.

    It does where its curvatures are the same a little way off. At x⁴, the monkey saddle, a pole or
    a valley's floor they are not, and the slopes all around decide.
    """
    curvatures, directions = eigen(problem.hess(p))
    columns = np.arange(scale.size)
    weakest = np.abs(curvatures).argmin(axis=0)
    beside = p + RINGS[0] * scale * directions[:, weakest, columns]
    here = np.abs(curvatures).min(axis=0)
    there = np.abs(eigen(problem.hess(beside))[0]).min(axis=0)
    is_clear = np.abs(there - here) < here / 2
    is_clear &= here > 100 * SINGULAR * np.abs(curvatures).max(axis=0)
    for curvature, direction in zip(curvatures, directions.swapaxes(0, 1), strict=True):
        hessian = problem.hess(p + RINGS[0] * scale * direction)
        along = (direction * (hessian * direction).sum(axis=1)).sum(axis=0)
        is_clear &= np.abs(along - curvature) < np.abs(curvature) / 2

    kinds = _kind_by_signs(curvatures)
    if not is_clear.all():
        rest = ~is_clear
        kinds[rest] = _kind_by_slopes(problem, p[:, rest], directions[..., rest], scale[rest])
    return kinds, is_clear


def _kind_by_signs(signs: Array) -> Array:
    rises = (signs > 0).any(axis=0)
    falls = (signs < 0).any(axis=0)
    return np.where(falls, np.where(rises, Kind.SADDLE, Kind.MAXIMUM), Kind.MINIMUM * rises)


def _kind_by_slopes(problem: Problem, p: Array, directions: Array, scale: Array) -> Array:
    """In each direction, the innermost ring that has a slope says whether it rises or falls."""
    outwards = np.einsum("ijb,jk->ikb", directions, compass(len(p)))
    signs = np.zeros(outwards.shape[1:])
    slopes_around = []
    for radius in RINGS:
        gradients = problem.grad(p[:, None] + radius * scale * outwards)
        slopes = np.nan_to_num((gradients * outwards).sum(axis=0))
        has_slope = np.abs(slopes) > NO_SLOPE * np.abs(slopes).max(axis=0)
        signs = np.where((signs == 0) & has_slope, np.sign(slopes), signs)
        slopes_around.append(np.abs(gradients).max(axis=1))
    kinds = _kind_by_signs(signs)

    # A direction that is level nearby is a valley's floor only if it is level all along.
    is_level = signs == 0
    if is_level.any():
        value = problem.value(p)
        tolerance = NO_SLOPE * (np.abs(value) + length(slopes_around[0]) * scale)
        for distance in (0.1, 1, 2):
            change = problem.value(p[:, None] + distance * scale * outwards) - value
            is_uneven = (is_level & ~(np.abs(change) <= tolerance)).any(axis=0)
            kinds[is_uneven & (kinds == Kind.MINIMUM)] = Kind.LEVEL

    # With no curvature along a slope, Newton's method rests though the ground is not level.
    is_stationary = (np.abs(problem.grad(p)) <= 1e-2 * slopes_around[1]).all(axis=0)
    return np.where(is_stationary, kinds, Kind.NONE)


def is_in_pit(problem: Problem, p: Array, radius: Array) -> Array:
    """Whether a minimum, smooth or not, lies within `radius`. For one or two variables."""
    value = problem.value(p)
    floor = value - ROUNDING * np.abs(value)
    found = np.ones(radius.size, bool)
    for direction in np.hstack([np.eye(len(p)), -np.eye(len(p))]).T:  # this rules out most
        if found.any():
            beside = p[:, found] + radius[found] * direction[:, None]
            found[found] = problem.value(beside) >= floor[found]
    if not found.any():
        return found

    ring = p[:, None, found] + radius[found] * compass(len(p))[..., None]
    heights = problem.value(ring)
    is_lowest = (heights >= floor[found]).all(axis=0) & (heights > value[found]).any(axis=0)
    # A narrow valley can lead out between the ring's points. Then the gradients all lean one way.
    g = problem.grad(ring)
    angles = np.sort(np.arctan2(g[1] if len(p) == 2 else 0.0, g[0]), axis=0)
    widest_gap = np.diff(angles, axis=0, append=angles[:1] + 2 * np.pi).max(axis=0)
    is_closed = (widest_gap < np.pi + 1e-5) | (length(g) == 0).any(axis=0)
    found[found] = is_lowest & is_closed
    return found


def close_in(problem: Problem, p: Array, reach: float) -> Array:
    """Go down by values alone, on ever finer grids. Newton's method cannot see the tip of |x|."""
    offsets = grid(((-1, 1), (-1, 1)), len(p), 7).reshape(len(p), -1, 1)
    offsets = offsets[:, np.argsort(length(offsets[..., 0]))]  # a tie stays at the centre
    for radius in reach * 0.6 ** np.arange(56):
        trials = p[:, None] + radius * offsets
        best = np.nan_to_num(problem.value(trials), nan=np.inf).argmin(axis=0)
        p = trials[:, best, np.arange(best.size)]
    return p
