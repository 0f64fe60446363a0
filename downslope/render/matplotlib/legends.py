"""Legends that stay on their page."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.legend import Legend
from matplotlib.lines import Line2D

from downslope.render.marks import Figure, Path, Still, Trail
from downslope.render.matplotlib.artists import marker_of
from downslope.render.matplotlib.drawing import line_style
from downslope.render.matplotlib.fonts import as_text, set_fonts
from downslope.render.theme import LIGHT

LONGEST_LINE = 32  # characters of a name
MOST_COLUMNS = 6
MANY_LETTERS = 80  # in all the names; more are set in smaller type


def named_in(figure: Figure) -> list[Still | Trail]:
    return [mark for mark in figure.marks if isinstance(mark, Still | Trail) and mark.is_in_legend]


def legend(place: Any, handles: list[Any], labels: list[str], **options: Any) -> Legend:
    # Matplotlib leaves out labels that begin with an underscore, so they are set afterwards.
    made: Legend = place.legend(handles, ["-"] * len(handles), **{"frameon": False} | options)
    for text, label in zip(made.get_texts(), labels, strict=True):
        text.set_text(as_text(label))
    set_fonts(made)
    return made


def legend_of(
    place: Any, marks: Sequence[Still | Trail], dashes_runners: bool, **options: Any
) -> Legend:
    handles = [_handle(mark, dashes_runners) for mark in marks]
    labels = [textwrap.fill(mark.name, LONGEST_LINE) for mark in marks]
    return legend(place, handles, labels, handlelength=3.6 if dashes_runners else 2.2, **options)


def legend_inside(axes: Any, marks: Sequence[Still | Trail], dashes_runners: bool) -> Legend:
    box = {"frameon": True, "framealpha": 0.85, "edgecolor": "none", "fontsize": "small"}
    return legend_of(axes, marks, dashes_runners, loc="best", **box)


def legend_below(page: Any, marks: Sequence[Still | Trail], dashes_runners: bool) -> Legend:
    """In as few rows as fit the page's width."""
    size = "small" if sum(len(mark.name) for mark in marks) > MANY_LETTERS else "medium"
    options = {"loc": "outside lower center", "fontsize": size, "columnspacing": 1.4}
    for most in range(min(len(marks), MOST_COLUMNS), 0, -1):
        columns = math.ceil(len(marks) / math.ceil(len(marks) / most))  # so that rows are even
        made = legend_of(page, marks, dashes_runners, ncols=columns, **options)
        if columns == 1 or made.get_window_extent().width <= page.bbox.width:
            break
        made.remove()
    return made


def _handle(mark: Still | Trail, dashes_runners: bool) -> Line2D:
    handle = Line2D([], [], color=LIGHT.color(mark.color), linewidth=1.6, linestyle="none")
    if isinstance(mark, Path | Trail):
        handle.set_linestyle(line_style(mark, dashes_runners))
    if shape := getattr(mark, "shape", None):
        edge = {"markeredgecolor": LIGHT.color("ink"), "markeredgewidth": 0.7}
        handle.set(marker=marker_of(shape), markersize=7, **edge)
    if getattr(mark, "style", "") == "hollow":
        handle.set_markerfacecolor(LIGHT.color("paper"))
    return handle
