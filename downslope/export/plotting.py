"""Draws one of the app's Plotly figures with Matplotlib, so that a figure is defined once for screen and print."""

import base64
import html
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure as Sheet
from matplotlib.legend import Legend
from PIL import Image

from downslope.figures.theme import Figure
from downslope.palette import SHAPES

# With the runners' shapes, these tell them apart in greyscale.
DASHES: list[Any] = ["-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (5, 1.2, 1.2, 1.2)), (0, (2.5, 2.5)), (0, (9, 2))]
_SYMBOLS = {"star": "*", "x": "X", "x-thin": "x", "circle": "o"}


@contextmanager
def new_sheet(width: float, height: float, **options: Any) -> Iterator[Sheet]:
    """A figure of its own, not pyplot's. Paths that blow up may overflow while they are drawn."""
    sheet = Sheet((width, height), facecolor="white", **options)
    FigureCanvasAgg(sheet)
    with np.errstate(all="ignore"):
        yield sheet


def marker_of(symbol: str) -> Any:
    return _SYMBOLS.get(symbol) or [*SHAPES[symbol], SHAPES[symbol][0]]


def colormap(trace: Figure) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("", trace["colorscale"])


def legend(place: Axes | Sheet, handles: list[Any], labels: list[str], **options: Any) -> Legend:
    # Matplotlib leaves out labels that begin with an underscore, so they are set afterwards.
    made = place.legend(handles, ["-"] * len(handles), frameon=False, **options)
    for text, label in zip(made.get_texts(), labels, strict=True):
        text.set(text=label, gid="label", parse_math=False)
    return made


def draw(axes: Axes, figure: Figure, lanes: Axes | None = None) -> None:
    """`lanes` takes the traces on Plotly's second y axis."""
    layout, named = figure["layout"], list[tuple[Any, str]]()
    names = list(dict.fromkeys(trace.get("name") for trace in figure["data"] if "line" in trace))
    for trace in figure["data"]:
        if trace["type"] == "scatter":
            dash = DASHES[names.index(trace.get("name")) % len(DASHES)] if "line" in trace else "none"
            line = _scatter(lanes if lanes and "yaxis" in trace else axes, trace, dash)
            if "name" in trace and trace.get("showlegend", True):
                named.append((line, html.unescape(trace["name"])))
        else:
            {"contour": _contour, "heatmap": _heatmap, "image": _image}[trace["type"]](axes, trace)
    set_axis(lanes or axes, "x", layout["xaxis"])
    set_axis(axes, "y", layout["yaxis"])
    if lanes:
        set_axis(lanes, "y", layout["yaxis2"])
    if layout["yaxis"].get("scaleanchor"):
        axes.set_aspect("equal")
    if layout["showlegend"] and named:
        handles, labels = map(list, zip(*named, strict=True))
        legend(axes, handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=4, handlelength=3.5)


def set_axis(axes: Axes, name: str, settings: Figure) -> None:
    is_log = settings.get("type") == "log"
    if is_log:
        axes.set(**{f"{name}scale": "log"})
    if "tickvals" in settings:
        axis = getattr(axes, f"{name}axis")
        axis.set_ticks(settings["tickvals"], map(html.unescape, settings["ticktext"]), gid="label", parse_math=False)
        axis.minorticks_off()
    if "range" in settings:
        axes.set(**{f"{name}lim": 10 ** np.array(settings["range"], float) if is_log else settings["range"]})
    axes.set(**{f"{name}label": html.unescape(settings["title"]["text"])})


def _scatter(axes: Axes, trace: Figure, dash: Any) -> Any:
    line, marker, y = trace.get("line", {}), trace.get("marker", {}), trace["y"]
    style = {
        "linestyle": {"dot": ":", "dash": "--"}.get(line.get("dash"), dash),
        "linewidth": 0.8 * line.get("width", 2),
    }
    if "markers" in trace["mode"]:
        style |= {"marker": marker_of(marker.get("symbol", "circle")), "markersize": 0.8 * marker["size"]}
        style |= {"markeredgecolor": marker.get("line", {}).get("color", "none")}
    color = line.get("color") or marker["color"]
    return axes.plot(trace.get("x", np.arange(len(y))), y, color=color, alpha=marker.get("opacity", 1), **style)[0]


def _contour(axes: Axes, trace: Figure) -> None:
    settings, grid = trace["contours"], (trace["x"], trace["y"], trace["z"])
    levels = np.arange(settings["start"], settings["end"] + settings["size"] / 1e6, settings["size"])
    if settings["coloring"] == "lines":
        axes.contour(*grid, levels, cmap=colormap(trace), linewidths=0.8)
    elif settings["coloring"] == "fill":
        axes.contourf(*grid, levels, cmap=colormap(trace), extend="both")
        axes.contour(*grid, levels, colors="#3a506e", alpha=0.3, linewidths=0.5, linestyles="solid")
    else:
        axes.contour(*grid, levels, colors=trace["line"]["color"], linewidths=1, linestyles="dashed")


def _heatmap(axes: Axes, trace: Figure) -> None:
    cells = axes.pcolormesh(trace["x"], trace["y"], trace["z"], cmap=colormap(trace), rasterized=True)
    if "colorbar" in trace:
        bar = axes.figure.colorbar(cells, ax=axes, label=trace["colorbar"]["title"]["text"])
        if "tickvals" in trace["colorbar"]:
            bar.set_ticks(trace["colorbar"]["tickvals"], labels=trace["colorbar"]["ticktext"])


def _image(axes: Axes, trace: Figure) -> None:
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(trace["source"].partition(",")[2]))))
    left, bottom = trace["x0"] - trace["dx"] / 2, trace["y0"] - trace["dy"] / 2
    extent = (left, left + trace["dx"] * len(pixels), bottom, bottom + trace["dy"] * len(pixels))
    axes.imshow(pixels, origin="lower", extent=extent, aspect="auto", interpolation="none")
