"""A loss on a domain: everything that a race needs to know about its ground."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .base import Array, Box, Loss
from .critical import CriticalPoint, Kind, critical_points, diagonal, grid
from .sharing import unlocked_property


@dataclass(frozen=True, eq=False)
class Surface:
    loss: Loss
    domain: Box
    axes: tuple[str, ...]
    latex: str
    resolution: ClassVar[int] = 200  # the side of the grid that it is drawn from

    @property
    def dimension(self) -> int:
        return self.loss.dimension

    @unlocked_property
    def diagonal(self) -> float:
        return diagonal(self.domain, self.dimension)

    @unlocked_property
    def critical_points(self) -> list[CriticalPoint]:
        return self.critical_points_in(self.domain)

    def critical_points_in(self, box: Box) -> list[CriticalPoint]:
        return critical_points(self.loss, box)

    @unlocked_property
    def samples(self) -> Array:
        """The finite losses on a coarse grid and at the critical points, sorted."""
        with np.errstate(all="ignore"):
            values = self.loss.value(grid(self.domain, self.dimension, self.resolution // 3))
        values = np.append(values, [point.value for point in self.critical_points])
        return np.sort(values[np.isfinite(values)])

    @unlocked_property
    def best_minima(self) -> list[CriticalPoint]:
        """The lowest minimum in the domain, and any that tie with it."""
        minima = [point for point in self.critical_points if point.kind == Kind.MINIMUM]
        if not minima:
            return []
        tie = 1e-8 * abs(np.quantile(self.samples, 0.75) - minima[0].value)
        return [point for point in minima if point.value <= minima[0].value + tie]

    @property
    def has_valley(self) -> bool:
        """Whether the lowest minima are a whole line or region, not a few points."""
        return len(self.best_minima) >= 10

    def columns(self, points: list[CriticalPoint]) -> Array:
        return np.array([point.at for point in points]).reshape(-1, 2).T[: self.dimension]
