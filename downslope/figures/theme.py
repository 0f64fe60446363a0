"""Colours and the layout that all figures share."""

import html
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from downslope.palette import on_dark

Figure = dict[str, Any]
LEGEND_ABOVE: Figure = {"showlegend": True, "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"}}

_JET = ["#000080", "#0000c8", "#0028ff", "#0090ff", "#20f0e0", "#80ff80", "#e0f020", "#ff9800", "#ff2000", "#900000"]
_JET_ON_DARK = [
    "#3a4590",
    "#3f4fb8",
    "#2f62d8",
    "#1788d8",
    "#1fb0a8",
    "#58b058",
    "#a8b020",
    "#d08418",
    "#d84020",
    "#a83030",
]
_COOLWARM = ["#3b4cc0", "#7b9ff9", "#c0d4f5", "#dddddd", "#f2cbb7", "#ee8468", "#b40426"]


@dataclass(frozen=True)
class Theme:
    name: str
    paper: str
    ink: str
    muted: str
    grid: str
    wall: str
    wall_grid: str
    contour_line: str
    lowland: list[str]  # fills of the contour map, from low to high: quiet, so that the paths stand out
    relief: list[str]  # the 3D surface
    jet: list[str]

    def color(self, runner_color: str) -> str:
        return on_dark(runner_color) if self.name == "dark" else runner_color

    def ramp(self, look: str, mode: str) -> list[str]:
        if look == "radford":
            return _COOLWARM if mode == "3d" else self.jet
        return self.relief if mode == "3d" else self.lowland

    def layout(self, **more: Any) -> Figure:
        return {
            "paper_bgcolor": self.paper,
            "plot_bgcolor": self.paper,
            "font": {"color": self.muted, "size": 12, "family": "Source Sans, Helvetica, Arial, sans-serif"},
            "showlegend": False,
            **more,
        }

    def axis(self, title: str = "", **more: Any) -> Figure:
        return {
            "title": {"text": as_text(title), "standoff": 4},
            "gridcolor": self.grid,
            "linecolor": self.grid,
            "zeroline": False,
            "exponentformat": "power",
            **more,
        }


LIGHT = Theme(
    "light", "#ffffff", "#1c2430", "#5a6675", "#e2e7ed", "#f3f5f8", "#cfd6df", "rgba(58,80,110,0.30)",
    ["#fffdf2", "#eef3ea", "#d9e6e9", "#c2d2e2", "#a9b8d2"],
    ["#fdf3cf", "#d3e4d2", "#a5c6d3", "#7f9cc4", "#63709f"], _JET,
)  # fmt: skip
DARK = Theme(
    "dark", "#0f141b", "#e8edf4", "#9aa7b8", "#28313e", "#161d27", "#364252", "rgba(190,210,235,0.22)",
    ["#3a4a52", "#2b3b49", "#202d3e", "#182133", "#121725"],
    ["#2c3b4a", "#3a5568", "#52708c", "#7487ad", "#9ba2c8"],
    _JET_ON_DARK,
)  # fmt: skip
THEMES = (LIGHT, DARK)


def as_text(text: str) -> str:
    """Plotly reads tags, entities, `$…$` and `%{…}` in its strings. A user's label must stay text."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%", "&#37;")


def colorscale(colors: list[str]) -> list[tuple[float, str]]:
    return [(index / (len(colors) - 1), color) for index, color in enumerate(colors)]


def padded(low: float, high: float, margin: float = 0.05) -> list[float]:
    room = margin * (high - low) if high > low else 0.5
    return [float(low - room), float(high + room)]


def log_axis(values: ArrayLike, margin: float = 0.05) -> Figure:
    """Settings for an axis that covers the positive values. Left to itself, Plotly would label 0.05 as 5."""
    sizes = np.ravel(values)
    sizes = sizes[(sizes > 0) & np.isfinite(sizes)]
    lowest, highest = np.log10([sizes.min(), sizes.max()]) if sizes.size else (0.0, 1.0)
    low, high = padded(lowest, highest, margin)
    span = high - low
    ticks: Figure = {"tickformat": "~g", **({"dtick": "D2"} if span > 0.8 else {})}  # D2 is 1, 2, 5, 10, …
    return {"type": "log", "range": [low, high]} | ({"dtick": math.ceil(span / 7)} if span > 2 else ticks)
