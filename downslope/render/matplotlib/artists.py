"""Each kind of mark, as Matplotlib artists. A point of Matplotlib's is 1¼ pixels here."""

import io
from functools import cache, singledispatch
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patheffects import withStroke
from PIL import Image

from downslope.render.marks import Arrows, Cells, Contours, Dots, Grid, Labels, Mesh, Path, Raster
from downslope.render.theme import CONTOUR_OPACITY, LIGHT, OUTLINES

POINTS = 0.8  # in a pixel
DASHES: dict[str, Any] = {"solid": "-", "dot": ":", "dash": "--"}
_LABEL_PLACES = {
    "on": ((0, 0), "center", "center"),
    "right": ((6, 0), "left", "center"),
    "above": ((0, 5), "center", "bottom"),
    "below": ((0, -7), "center", "top"),
}


@cache
def marker_of(shape: str) -> MarkerStyle:
    return MarkerStyle([*OUTLINES[shape], OUTLINES[shape][0]])


@singledispatch
def artists_for(mark: object, axes: Any) -> list[Artist]:
    """Adds them to the axes. Marks over the ground must lie flat."""
    raise NotImplementedError(type(mark))


def _colormap(mark: Grid) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("", LIGHT.ramp(mark.ramp))


@artists_for.register
def _contours(mark: Contours, axes: Any) -> list[Artist]:
    grid = mark.x, mark.y, mark.z, mark.levels
    if mark.style != "filled":
        dashes = "dashed" if mark.style == "dashed" else "solid"
        return [axes.contour(*grid, cmap=_colormap(mark), linewidths=0.9, linestyles=dashes)]
    lines = {"colors": LIGHT.color("contour"), "alpha": CONTOUR_OPACITY, "linewidths": 0.5}
    return [
        axes.contourf(*grid, cmap=_colormap(mark), extend="both"),
        axes.contour(*grid, linestyles="solid", **lines),
    ]


@artists_for.register
def _mesh(mark: Mesh, axes: Any) -> list[Artist]:
    counts = {"rcount": mark.lines + 2, "ccount": mark.lines + 2}
    lines = {"edgecolor": LIGHT.color(mark.line_color), "linewidth": 0.3}
    x, y = np.meshgrid(mark.x, mark.y)
    return [axes.plot_surface(x, y, mark.z, cmap=_colormap(mark), **counts, **lines)]


@artists_for.register
def _cells(mark: Cells, axes: Any) -> list[Artist]:
    cells = axes.pcolormesh(mark.x, mark.y, mark.z, cmap=_colormap(mark), rasterized=True)
    if mark.key:
        bar = axes.figure.colorbar(cells, ax=axes, label=mark.key.title)
        if mark.key.ticks:
            bar.set_ticks(list(mark.key.ticks), labels=mark.key.ticks.values())
    return [cells]


@artists_for.register
def _raster(mark: Raster, axes: Any) -> list[Artist]:
    pixels = np.array(Image.open(io.BytesIO(mark.png)))
    place = {"origin": "lower", "extent": np.ravel(mark.box), "aspect": "auto"}
    return [axes.imshow(pixels, interpolation="none", **place)]


@artists_for.register
def _path(mark: Path, axes: Any) -> list[Artist]:
    line = Line2D(mark.x, mark.y, linewidth=mark.width * POINTS, linestyle=DASHES[mark.dash])
    line.set(color=LIGHT.color(mark.color), alpha=mark.opacity, solid_joinstyle="round", zorder=3)
    if mark.shape:
        line.set(marker=marker_of(mark.shape), markersize=mark.size * POINTS)
    return [axes.add_artist(line)]


@artists_for.register
def _dots(mark: Dots, axes: Any) -> list[Artist]:
    color = LIGHT.color(mark.color)
    dots = Line2D(
        mark.x,
        mark.y,
        linestyle="none",
        color=color,
        alpha=mark.opacity,
        marker=marker_of(mark.shape),
        markersize=mark.size * POINTS,
        markerfacecolor=LIGHT.color("paper") if mark.style == "hollow" else color,
        markeredgecolor=LIGHT.color("ink") if mark.style == "edged" else color,
        markeredgewidth=0 if mark.style == "plain" else 1,
        zorder=3,
    )
    return [axes.add_artist(dots)]


@artists_for.register
def _arrows(mark: Arrows, axes: Any) -> list[Artist]:
    look = {
        "arrowstyle": "-|>" if mark.head else "-",
        "mutation_scale": 1.5 * mark.head or 1,
        "color": LIGHT.color(mark.color),
        "alpha": mark.opacity,
        "linewidth": mark.width * POINTS,
        "linestyle": DASHES[mark.dash],
        "shrinkA": 0,
        "shrinkB": 0,
    }
    ends = np.column_stack(np.broadcast_arrays(mark.x, mark.y, mark.to_x, mark.to_y))
    return [
        axes.annotate("", (to_x, to_y), (x, y), arrowprops=look, zorder=3)
        for x, y, to_x, to_y in ends[np.isfinite(ends).all(axis=1)]
    ]


@artists_for.register
def _labels(mark: Labels, axes: Any) -> list[Artist]:
    offset, across, up = _LABEL_PLACES[mark.side]
    look = {
        "color": LIGHT.color(mark.color),
        "fontsize": mark.size * POINTS,
        "path_effects": [withStroke(linewidth=2.5, foreground=LIGHT.color("paper"))],
        "gid": "label",
    }
    return [
        axes.annotate(
            str(text), (x, y), offset, textcoords="offset points", ha=across, va=up, **look
        )
        for text, x, y in zip(mark.texts, mark.x, mark.y, strict=True)
    ]
