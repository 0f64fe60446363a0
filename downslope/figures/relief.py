"""The loss on a grid, and the scale that makes its shape visible."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from downslope.numbers import short_number
from downslope.optimizers import Array
from downslope.scene import Scene
from downslope.surfaces import Box, CriticalPoint, DataSurface, Surface, grid


@dataclass(frozen=True)
class Scale:
    """Heights are linear within `softness` of `pivot`, and logarithmic beyond. With no softness, linear."""

    pivot: float = 0.0
    softness: float | None = None

    def height(self, loss: Array) -> Array:
        if self.softness is None:
            return loss
        with np.errstate(over="ignore"):
            return np.arcsinh((loss - self.pivot) / self.softness)

    def ticks(self, low: float, high: float) -> dict[str, list[float] | list[str]]:
        """Plotly's axis settings that label heights from `low` to `high` with round values of the loss."""
        if self.softness is None:
            return {}
        losses = self.pivot + self.softness * np.sinh(np.linspace(low, high, 6))
        gaps = np.maximum(np.abs(np.gradient(losses)), 1e-300)
        digits = np.where(np.abs(losses) < gaps, np.log10(np.maximum(np.abs(losses), gaps / 100)), np.log10(gaps))
        rounded = sorted({round(loss, -int(place)) for loss, place in zip(losses, np.floor(digits), strict=True)})
        crowded = np.diff(self.height(np.array(rounded)), prepend=-np.inf) < (high - low) / 12
        rounded = [loss for loss, is_crowded in zip(rounded, crowded, strict=True) if not is_crowded]
        texts = [short_number(loss, 5) for loss in rounded]
        return {"tickvals": self.height(np.array(rounded)).tolist(), "ticktext": texts}


@dataclass(frozen=True, eq=False)
class Relief:
    x: Array
    y: Array
    heights: Array  # NaN where the loss has no value
    scale: Scale
    low: float
    high: float
    critical_points: list[CriticalPoint]


def mode_of(scene: Scene) -> str:
    return "curve" if scene.terrain.dimension == 1 else scene.view.mode


def region_of(scene: Scene) -> Box:
    return scene.frame if mode_of(scene) == "3d" else scene.view.zoom or scene.frame


def relief_of(scene: Scene) -> Relief:
    return _relief(scene.terrain, region_of(scene), mode_of(scene))


def held_out_relief(scene: Scene) -> Relief | None:
    surface = scene.terrain
    if isinstance(surface, DataSurface) and surface.held_out and scene.view.held_out:
        return _relief(surface.held_out, region_of(scene), mode_of(scene))
    return None


@lru_cache(maxsize=48)
@np.errstate(all="ignore")
def _relief(surface: Surface, region: Box, mode: str) -> Relief:
    size = {"contours": surface.resolution, "3d": min(surface.resolution, 111), "curve": 1200}[mode]
    points = grid(region, surface.dimension, size)
    losses = surface.loss.value(points)
    losses = np.where(np.abs(losses) < 1e300, losses, np.nan)
    found = surface.critical_points if region == surface.domain else surface.critical_points_in(region)
    known = np.append(losses[np.isfinite(losses)], [point.value for point in found])
    scale = Scale() if mode == "curve" or not known.size else _choose_scale(known, for_lines=mode == "contours")
    if not known.size or known.min() == known.max():
        known = np.append(known, known + 1 if known.size else [0, 1])
    low, high = scale.height(np.array([known.min(), known.max()]))
    if mode == "curve" and high - low > 30 * np.ptp(np.quantile(known, [0.05, 0.95])) > 0:
        low, high = np.quantile(known, [0.03, 0.97])  # a pole would flatten all the rest
    x, y = (np.linspace(*span, size) for span in region)
    return Relief(x, y, scale.height(losses), scale, float(low), float(high), found)


def _choose_scale(losses: Array, for_lines: bool) -> Scale:
    """Stretch the range where most of the ground lies: a valley's floor, or a plateau's rim."""
    low, q5, q15, q25, middle, q75, high = np.quantile(losses, [0, 0.05, 0.15, 0.25, 0.5, 0.75, 1]).tolist()
    span, spread = high - low, q75 - q25
    if span == 0:
        return Scale()
    if 0 < 20 * spread < min(middle - low, high - middle):  # poles on both sides
        return Scale(middle, spread)
    if middle - low < 0.12 * span:
        floor = (q5 - low) / 3 if for_lines else (q15 - low) / 2
        return Scale(low, max(floor, 1e-12 * span) if floor else span / 100)
    if middle - low > 0.8 * span and for_lines:
        return Scale(high, span / 40)
    return Scale(low, (middle - low) / 1.5) if for_lines and middle - low < 0.4 * span else Scale()
