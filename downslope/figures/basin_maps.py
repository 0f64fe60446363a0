"""A runner's basins as a picture: colour says where a start ends, and shade how long it takes."""

import base64
import io
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor

from downslope.analyses.basins import basin_of
from downslope.engine import OUTCOMES, Outcome, Run
from downslope.engine.outcomes import NEAR
from downslope.figures.theme import Figure, Theme
from downslope.i18n import N_, _
from downslope.numbers import short_number
from downslope.optimizers import Array
from downslope.scoreboard import OUTCOME_WORDS
from downslope.surfaces import Kind, Point, Surface

_MINIMUM_COLORS = ["#3d8fe0", "#35b98a", "#f2d545", "#9b7be0", "#6fd3e8", "#a3c94f"]
_OTHER_COLORS = {
    Outcome.MINIMUM: "#1f7a78", Outcome.SADDLE: "#ee6fc0", Outcome.MAXIMUM: "#ffffff", Outcome.FLAT: "#d8bf94",
    Outcome.MOVING: "#c4c9d1", Outcome.ESCAPED: "#f59a3c", Outcome.DIVERGED: "#b3273a", Outcome.UNDEFINED: "#22222a",
}  # fmt: skip
# So that colour is not the only cue: stripes at these angles. A minimum's basin is the one that holds its star.
_STRIPES = {Outcome.DIVERGED: 45, Outcome.ESCAPED: 135, Outcome.FLAT: 0, Outcome.SADDLE: 90}
_STRIPES_BY_COLOR = {_OTHER_COLORS[outcome]: angle for outcome, angle in _STRIPES.items()}


@dataclass(frozen=True)
class Share:
    color: str
    words: str
    at: Point | None
    share: float

    @property
    def stripes(self) -> int | None:
        return _STRIPES_BY_COLOR.get(self.color)

    @property
    def label(self) -> str:
        place = "" if self.at is None else f" ({', '.join(short_number(round(part, 9)) for part in self.at)})"
        return f"{_(self.words)}{place}: " + (f"{self.share:.0%}" if self.share >= 0.005 else "<1%")


@dataclass(frozen=True)
class BasinMap:
    surface: Surface
    size: int
    png: bytes  # its first row is the lowest y
    legend: list[Share]

    def figure(self, theme: Theme) -> Figure:
        (left, right), (bottom, top) = self.surface.domain
        dx, dy = (right - left) / _side(self.size), (top - bottom) / _side(self.size)
        image = {"type": "image", "source": "data:image/png;base64," + base64.b64encode(self.png).decode()}
        image |= {"x0": left + dx / 2, "dx": dx, "y0": bottom + dy / 2, "dy": dy, "hoverinfo": "skip"}  # type: ignore[dict-item]
        marks = np.array([best.at for best in self.surface.best_minima[:9]]).reshape(-1, 2)
        star = {"symbol": "star", "size": 12, "color": "#ffffff", "line": {"color": "#000000", "width": 1}}
        stars = {
            "type": "scatter",
            "mode": "markers",
            "x": marks[:, 0],
            "y": marks[:, 1],
            "marker": star,
            "hoverinfo": "skip",
        }
        names = (*self.surface.axes, "")
        layout = theme.layout(
            margin={"l": 44, "r": 6, "t": 4, "b": 36},
            xaxis=theme.axis(names[0], range=[left, right], showgrid=False),
            yaxis=theme.axis(names[1], range=[bottom, top], showgrid=False, scaleanchor=False, visible=bool(names[1])),
        )
        return {"data": [image, stars], "layout": layout}


@lru_cache(maxsize=96)
def basin_map(run: Run, size: int) -> BasinMap:
    ends, codes, took = basin_of(run, size)
    colors, shares = np.zeros((size, size, 3)), dict[tuple[str, Point | None], Share]()
    for color, words, at, cells in _groups(run.surface, ends, codes):
        if cells.any():
            colors[cells] = ImageColor.getrgb(color)
            known = shares.get((words, at), Share(color, words, at, 0))
            shares[words, at] = Share(known.color, words, at, known.share + float(cells.mean()))
    # A run that is still under way has no time to show.
    shade = np.where(codes == OUTCOMES.index(Outcome.MOVING), 1, 1 - 0.5 * took / run.steps)
    file = io.BytesIO()
    Image.fromarray(_striped(colors * shade[..., None], codes).astype(np.uint8)).save(file, "png")
    return BasinMap(run.surface, size, file.getvalue(), sorted(shares.values(), key=lambda each: -each.share))


def _side(size: int) -> int:
    """Of the image. Each cell is several pixels wide, to leave room for stripes."""
    return size * max(1, 384 // size)


def _striped(colors: Array, codes: Array) -> Array:
    row, column = np.indices((_side(len(codes)),) * 2)
    cell = row * len(codes) // len(row), column * len(codes) // len(row)
    colors, codes = colors[cell], codes[cell]
    for outcome, angle in _STRIPES.items():
        across = {0: row, 45: row - column, 90: column, 135: row + column}[angle]
        colors[(codes == OUTCOMES.index(outcome)) & (across % 8 < 1 + (angle % 90 > 0))] *= 0.7
    return colors


def _groups(surface: Surface, ends: Array, codes: Array) -> list[tuple[str, str, Point | None, Array]]:
    """Colour, words, place and cells. A few minima each get a line in the legend; many share one."""
    at_minimum = codes == OUTCOMES.index(Outcome.MINIMUM)
    minima = [point for point in surface.critical_points if point.kind == Kind.MINIMUM]
    groups: list[tuple[str, str, Point | None, Array]] = []
    if surface.has_valley:
        groups.append((_MINIMUM_COLORS[0], OUTCOME_WORDS[Outcome.MINIMUM], None, at_minimum.copy()))
        at_minimum[:], minima = False, []
    nearest, distance = np.full(at_minimum.sum(), -1), np.full(at_minimum.sum(), (NEAR * surface.diagonal) ** 2)
    x, y = ends[at_minimum].T
    for index, point in enumerate(minima):
        squared = (x - point.at[0]) ** 2 + (y - point.at[1]) ** 2
        nearest[squared <= distance], distance = index, np.minimum(distance, squared)
    which = np.full(codes.shape, -1)
    which[at_minimum] = nearest
    for index in np.unique(nearest[nearest >= 0]).tolist():
        is_best = minima[index] in surface.best_minima
        is_named = len(minima) <= len(_MINIMUM_COLORS) or index == 0
        color = _MINIMUM_COLORS[index if is_named else 1 + index % 5]
        words = (
            N_("Lowest minimum")
            if is_best
            else N_("Local minimum")
            if is_named
            else N_("Local minima, in several colours")
        )
        groups.append((color, words, minima[index].at if is_named else None, which == index))
    groups.append((_OTHER_COLORS[Outcome.MINIMUM], N_("Another minimum"), None, at_minimum & (which < 0)))
    others = [outcome for outcome in OUTCOMES if outcome != Outcome.MINIMUM]
    return groups + [(_OTHER_COLORS[each], OUTCOME_WORDS[each], None, codes == OUTCOMES.index(each)) for each in others]
