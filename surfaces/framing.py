"""Chooses a first domain and start for a loss that nobody has seen before."""

import math

import numpy as np

from .base import N_, Box, FormulaError, Loss, Point
from .critical import Kind, critical_points, grid, length

_SEARCHED = (5.0, 50.0, 1000.0, 100_000.0)  # half-widths around the origin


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
        found = critical_points(loss, box)
        if found:
            chosen = [point for point in found if point.kind == Kind.MINIMUM] or found
            chosen.sort(key=lambda point: (float(f"{point.value + 1:.9g}"), math.hypot(*point.at)))
            # Far hills would only flatten the picture, so minima bring just their nearest neighbours.
            near = sorted(found, key=lambda point: math.dist(point.at, chosen[0].at))[:13]
            near = [point for point in near if point.kind != Kind.MAXIMUM or point in chosen]
            spots = np.array([point.at for point in near])
            low, high = spots.min(axis=0), spots.max(axis=0)
            centre = (low + high) / 2
            reach = 0.8 * max(high - low) if len(near) > 1 else max(2.5, 0.25 * max(abs(centre)))
            return _square(centre[0], centre[1], reach)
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
            x, y = points[:, sloped[np.argsort(values[sloped], kind="stable")][len(sloped) * 2 // 3]].tolist()
            return x, (y if loss.dimension == 2 else 0.0)
    raise FormulaError(N_("The loss is nowhere finite in this domain."))


def _square(x: float, y: float, half: float) -> Box:
    """With round numbers at the edges."""
    digits = -math.floor(math.log10(half / 3))
    unit = 10.0**-digits

    def around(centre: float) -> tuple[float, float]:
        middle, reach = round(centre / unit), math.ceil(half / unit)
        return round((middle - reach) * unit, digits), round((middle + reach) * unit, digits)

    return around(x), around(y)
