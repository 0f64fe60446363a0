"""Finds minima, saddles and maxima. Points are columns, so every search runs as one batch."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .base import Array, Box, Loss, Point
from .sharing import between_rounds


class Kind(IntEnum):
    NONE = 0
    MINIMUM = 1
    SADDLE = 2
    MAXIMUM = 3


class CriticalPoint(NamedTuple):
    at: Point
    kind: Kind
    value: float


def diagonal(box: Box, dimension: int) -> float:
    return float(np.linalg.norm([high - low for low, high in box[:dimension]]))


def grid(box: Box, dimension: int, size: int) -> Array:
    """Shape (2, size, size) with y down the rows, or (1, size)."""
    return np.array(np.meshgrid(*(np.linspace(low, high, size) for low, high in box[:dimension])))


def inside(p: Array, box: Box) -> Array:
    within: Array = np.all([(low <= row) & (row <= high) for row, (low, high) in zip(p, box, strict=False)], axis=0)
    return within


def length(vectors: Array) -> Array:
    lengths: Array = np.sqrt(np.sum(vectors * vectors, axis=0))
    return lengths


@np.errstate(all="ignore")
def critical_points(loss: Loss, box: Box, starts: int = 47, dips: int = 101) -> list[CriticalPoint]:
    """Those in the box, lowest first. A valley of minima comes back as a row of points.

    `starts` and `dips` are the sides of the grids for the two searches.
    """
    size = diagonal(box, loss.dimension)
    seeds = grid(box, loss.dimension, starts if loss.dimension == 2 else 401).reshape(loss.dimension, -1)
    smooth, kinds = settle(loss, seeds, size)
    kinks = _kinked_minima(loss, box, size, dips)
    points = np.round(np.hstack([smooth, kinks]), 12 - int(np.log10(size))) + 0.0
    kinds = np.append(kinds, np.full(kinks.shape[1], Kind.MINIMUM))
    values = loss.value(points)
    left = np.flatnonzero((kinds != Kind.NONE) & inside(points, box) & np.isfinite(values))
    left = left[np.argsort(values[left], kind="stable")]
    found = []
    while left.size:
        x, y = np.append(points[:, left[0]], 0.0)[:2].tolist()
        found.append(CriticalPoint((x, y), Kind(kinds[left[0]]), float(values[left[0]])))
        left = left[length(points[:, left] - points[:, left[:1]]) > size / 250]
    return found


def settle(loss: Loss, starts: Array, size: float) -> tuple[Array, Array]:
    """Follow Newton's method from each start: where it comes to rest, and on what `Kind` of point."""
    points, moving = starts.astype(float), np.arange(starts.shape[1])
    last_step = np.zeros(moving.size)
    for _ in range(70):
        between_rounds.get()()
        step = newton_step(loss, points[:, moving])
        last_step[moving] = length(step)
        points[:, moving] += step * np.minimum(1, size / 10 / np.maximum(last_step[moving], 1e-300))
        moving = moving[last_step[moving] > 1e-14 * size]
        if not moving.size:
            break
    kinds = np.full(last_step.size, Kind.NONE)
    at_rest = last_step < 1e-6 * size
    kinds[at_rest] = _kind(loss, points[:, at_rest], size / 1000)
    return points, kinds


def newton_step(loss: Loss, p: Array) -> Array:
    """−H⁻¹g, written out for speed. Where H is singular, its pseudo-inverse."""
    g, h = loss.grad(p), loss.hess(p)
    scale = np.maximum(np.abs(h).max(axis=(0, 1)), 1e-300)
    g, h = g / scale, h / scale
    rank_one = np.sum(h * g, axis=1) / np.maximum(np.sum(h * h, axis=(0, 1)), 1)
    if loss.dimension == 1:
        return np.asarray(-rank_one)
    determinant = h[0, 0] * h[1, 1] - h[0, 1] ** 2
    solved = np.array([h[1, 1] * g[0] - h[0, 1] * g[1], h[0, 0] * g[1] - h[0, 1] * g[0]]) / determinant
    return np.asarray(-np.where(np.abs(determinant) > 1e-14, solved, rank_one))


def _ring(p: Array, radius: float, turn: Array | float = 0.0) -> Array:
    """Points around each column of `p`: shape (D, directions, columns)."""
    if len(p) == 1:
        return np.stack([p - radius, p + radius], axis=1)
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)[:, None] + turn
    ring: Array = p[:, None] + radius * np.array([np.cos(angles), np.sin(angles)])
    return ring


def _kind(loss: Loss, p: Array, radius: float) -> Array:
    """The Hessian decides where it is clear. At x⁴ or the monkey saddle, the values all around do."""
    hessian = np.nan_to_num(loss.hess(p), posinf=0, neginf=0)
    eigenvalues = np.linalg.eigvalsh(np.moveaxis(hessian, -1, 0)).T
    turn = np.arctan2(2 * hessian[0, -1], hessian[0, 0] - hessian[-1, -1]) / 2  # along the eigenvectors
    ring, value = _ring(p, radius, turn), loss.value(p)
    slopes_around = np.abs(loss.grad(ring)).max(axis=1)
    steepest = length(slopes_around)
    rise, rounding = loss.value(ring) - value, 1e-14 * np.abs(value) + 1e-12 * steepest * radius
    is_clear = np.abs(eigenvalues).min(axis=0) * radius > 0.01 * steepest
    rises = np.where(is_clear, eigenvalues[-1] > 0, (rise > rounding).any(axis=0))
    falls = np.where(is_clear, eigenvalues[0] < 0, (rise < -rounding).any(axis=0))
    is_level = (np.abs(loss.grad(p)) <= 1e-3 * slopes_around).all(axis=0) & (steepest > 0)
    return np.select(
        [~is_level, rises & falls, rises, falls], [Kind.NONE, Kind.SADDLE, Kind.MINIMUM, Kind.MAXIMUM], Kind.NONE
    )


def _kinked_minima(loss: Loss, box: Box, size: float, side: int) -> Array:
    """Newton's method cannot see the tip of |x|. So close in on each dip of a grid by values alone."""
    dimension = loss.dimension
    points = grid(box, dimension, side)
    values = np.nan_to_num(loss.value(points), nan=np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, 1, mode="edge"), (3,) * dimension)
    around = windows.reshape(*values.shape, -1)
    is_dip = (values == around.min(axis=-1)) & (values < around.max(axis=-1))
    p = points[:, is_dip][:, np.argsort(values[is_dip])[:100]]
    offsets = grid(((-1, 1), (-1, 1)), dimension, 7).reshape(dimension, -1, 1)
    offsets = offsets[:, np.argsort(length(offsets[..., 0]))]  # a tie stays at the centre
    for reach in 2 * size / side * 0.6 ** np.arange(56):
        between_rounds.get()()
        trials = p[:, None] + reach * offsets
        best = np.nan_to_num(loss.value(trials), nan=np.inf).argmin(axis=0)
        p = trials[:, best, np.arange(best.size)]
    near, far = _ring(p, size * 1e-7), _ring(p, size * 1e-3)
    depth_near, depth_far = (loss.value(ring).max(axis=0) - loss.value(p) for ring in (near, far))
    is_kink = (depth_near > 1e-6 * depth_far) & (depth_near < 0.1 * depth_far)  # not smooth, and no pole
    # It is a minimum if no direction is downhill on all sides: the gradients leave no gap over 180°.
    g = loss.grad(near)
    angles = np.sort(np.arctan2(g[1] if dimension == 2 else 0.0, g[0]), axis=0)
    widest_gap = np.diff(angles, axis=0, append=angles[:1] + 2 * np.pi).max(axis=0)
    is_level = (widest_gap < np.pi + 1e-5) | (length(g) == 0).any(axis=0)
    return p[:, is_kink & is_level]
