"""Chooses a first domain and start for a loss that nobody has seen before."""

import math
from collections.abc import Sequence

import numpy as np

from .base import N_, Box, FormulaError, Loss, Point
from .critical import CriticalPoint, Kind, critical_points, grid, length

FARTHEST = 1e8  # of any coordinate
_SEARCHED = (5.0, 50.0, 1000.0, 100_000.0, 0.05)  # half-widths around the origin


@np.errstate(all="ignore")
def first_domain(loss: Loss) -> Box:
    """A square around the nearest of the lowest minima, else around any critical point."""
    fallback = None
    for half in _SEARCHED:
        box = ((-half, half), (-half, half))
        points = grid(box, loss.dimension, 64).reshape(loss.dimension, -1)
        points = points[:, np.isfinite(loss.value(points))]
        if not points.size:
            continue
        if frame := _around(loss, critical_points(loss, box)):
            return frame
        middle = [*((points.min(axis=1) + points.max(axis=1)) / 2), 0.0]
        fallback = fallback or _square(middle[0], middle[1], 0.6 * half)
    if fallback is None:
        raise FormulaError(N_("The loss is nowhere finite: it has no value, or overflows, wherever it was tried."))
    return fallback


@np.errstate(all="ignore")
def first_start(loss: Loss, domain: Box) -> Point:
    """A point well inside the domain, fairly high up, on a slope and off any line of symmetry."""
    (left, right), (bottom, top) = domain
    digits = 2 - math.floor(math.log10(min(right - left, top - bottom)))
    for across, up in (([0.15, 0.25, 0.75, 0.85], [0.19, 0.32, 0.68, 0.81]), (np.linspace(0, 1, 64),) * 2):
        axes = left + (right - left) * np.array(across), bottom + (top - bottom) * np.array(up)
        points = np.round(np.array(np.meshgrid(*axes)).reshape(2, -1), digits)
        values, slopes = loss.value(points[: loss.dimension]), length(loss.grad(points[: loss.dimension]))
        usable = np.isfinite(values) & np.isfinite(slopes)
        if usable.any():
            sloped = np.flatnonzero(usable & (slopes >= 0.05 * np.median(slopes[usable])))
            x, y = points[:, sloped[np.argsort(values[sloped], kind="stable")][len(sloped) * 4 // 5]].tolist()
            return x, (y if loss.dimension == 2 else 0.0)
    raise FormulaError(N_("The loss is nowhere finite in this domain."))


def holding(box: Box, point: Sequence[float]) -> Box:
    """The box itself if the point is in it. Else one that reaches a little past the point, to a round number."""
    spans = list(box)
    for axis, at in enumerate(point):
        low, high = spans[axis]
        margin = 0.1 * (max(high, at) - min(low, at))
        digits = -math.floor(math.log10(margin))
        if at < low:
            low = max(round(at - margin, digits), -FARTHEST)
        if at > high:
            high = min(round(at + margin, digits), FARTHEST)
        spans[axis] = low, high
    return spans[0], spans[1]


def _around(loss: Loss, found: list[CriticalPoint]) -> Box | None:
    candidates = [point for point in found if point.kind == Kind.MINIMUM] or found
    if not candidates:
        return None
    chosen = min(candidates, key=lambda point: (float(f"{point.value + 1:.9g}"), math.hypot(*point.at)))
    if not critical_points(loss, _square(*chosen.at, 2.5)):
        return None  # seen from afar, fine ripples can pass for a critical point
    if (
        _still_axes(loss, _square(*chosen.at, 0.1)) > _still_axes(loss, _square(0, 0, 5))
        and math.hypot(*chosen.at) > 20
    ):
        return None  # far out, exp(−x) underflows, and passes for level ground
    # Far hills would only flatten the picture, so it brings just its nearest neighbours.
    near = sorted(found, key=lambda point: math.dist(point.at, chosen.at))[:13]
    spots = np.array([point.at for point in near if point.kind != Kind.MAXIMUM or point == chosen])
    is_valley = sum(math.isclose(point.value, chosen.value, abs_tol=1e-12) for point in near) >= 10
    if len(spots) == 1 or is_valley:
        return _square(*chosen.at, max(2.5, 0.25 * max(map(abs, chosen.at))))
    low, high = spots.min(axis=0), spots.max(axis=0)
    return _square((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, 0.8 * max(high - low))


def _still_axes(loss: Loss, box: Box) -> int:
    """Along how many axes the slope is exactly zero throughout the box."""
    slopes = loss.grad(grid(box, loss.dimension, 8).reshape(loss.dimension, -1))
    return int((np.abs(slopes) < 1e-280).all(axis=1).sum())


def _square(x: float, y: float, half: float) -> Box:
    """With round numbers at the edges."""
    digits = -math.floor(math.log10(half / 3))
    unit = 10.0**-digits

    def around(centre: float) -> tuple[float, float]:
        middle, reach = round(centre / unit), math.ceil(half / unit)
        return round((middle - reach) * unit, digits), round((middle + reach) * unit, digits)

    return around(x), around(y)
