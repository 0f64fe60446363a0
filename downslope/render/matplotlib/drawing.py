"""A figure of marks on Matplotlib axes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Page
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import proj3d

from downslope.optimizers import Array
from downslope.render.marks import Arrows, Axis, Figure, Path, Still, Trail, tips
from downslope.render.matplotlib.artists import DASHES, artists_for, marker_of
from downslope.render.theme import LIGHT
from downslope.scene import Camera

Area = tuple[float, float, float, float]  # left, bottom, width and height, as shares of the page
# With the runners' shapes, these tell them apart in greyscale.
RUNNER_DASHES = [
    "-",
    (0, (5, 1.5)),
    (0, (3, 1, 1, 1, 1, 1)),
    (0, (5, 1.2, 1.2, 1.2)),
    (0, (2.5, 2.5)),
    (0, (9, 2)),
]
LONGEST_NAME = 24
FAR = 30  # page widths


@contextmanager
def new_page(width: float, height: float, **options: Any) -> Iterator[Page]:
    """A figure of its own, not pyplot's. Paths that blow up may overflow while they are drawn."""
    page = Page((width, height), facecolor="white", **options)
    FigureCanvasAgg(page)
    with np.errstate(all="ignore"):
        yield page


def add_axes(page: Page, area: Area, figure: Figure) -> Any:
    if figure.camera is None:
        return page.add_axes(area)
    return page.add_axes(area, projection="3d")


def legend(place: Any, handles: list[Any], labels: list[str], **options: Any) -> Legend:
    # Matplotlib leaves out labels that begin with an underscore, so they are set afterwards.
    made: Legend = place.legend(handles, ["-"] * len(handles), frameon=False, **options)
    for text, label in zip(made.get_texts(), labels, strict=True):
        text.set(text=label, gid="label", parse_math=False)
    return made


class Drawing:
    """Draws a figure's ground and still marks. As in the player, a 3D surface hides no path."""

    def __init__(self, axes: Any, figure: Figure, is_for_print: bool = True) -> None:
        self.axes = self.layer = axes
        self.figure = figure
        self.is_for_print = is_for_print
        for ground in figure.ground:
            artists_for(ground, axes)
        for name, axis in zip("xyz", (figure.x, figure.y, figure.z), strict=True):
            if axis:
                _set_axis(axes, name, axis)
        if figure.has_equal_axes:
            axes.set_aspect("equal")
        if figure.camera:
            self._look_from(figure.camera)
        self.layer.set_autoscale_on(False)
        self.add(figure.still)

    def add(self, marks: Iterable[Still]) -> list[Artist]:
        added = []
        for mark in marks:
            artists: list[Any] = artists_for(self._flat(mark), self.layer)
            if isinstance(mark, Path):
                artists[0].set_linestyle(self._dashes(mark))
            added += artists
        return added

    def add_legend(self, place: Any, **options: Any) -> Legend:
        handles, labels = [], []
        for mark in self.figure.marks:
            if isinstance(mark, Still | Trail) and mark.is_in_legend:
                handle = Line2D(
                    [], [], color=LIGHT.color(mark.color), linewidth=2, linestyle="none"
                )
                if isinstance(mark, Path | Trail):
                    handle.set_linestyle(self._dashes(mark))
                if shape := getattr(mark, "shape", None):
                    handle.set(
                        marker=marker_of(shape), markersize=8, markeredgecolor=LIGHT.color("ink")
                    )
                if getattr(mark, "style", "") == "hollow":
                    handle.set_markerfacecolor(LIGHT.color("paper"))
                handles.append(handle)
                is_long = len(mark.name) > LONGEST_NAME
                labels.append(mark.name[: LONGEST_NAME - 1] + "…" if is_long else mark.name)
        return legend(place, handles, labels, **options)

    def _dashes(self, mark: Path | Trail) -> Any:
        if self.is_for_print and mark.runner is not None and mark.dash == "solid":
            return RUNNER_DASHES[mark.runner % len(RUNNER_DASHES)]
        return DASHES[mark.dash]

    def _look_from(self, camera: Camera) -> None:
        axes = self.axes
        left, bottom, width, height = axes.get_position(original=True).bounds
        # Panning the camera slides the picture the other way.
        up, around = np.radians([camera.elevation, camera.azimuth])
        x, y, z = np.subtract(camera.center, Camera().center) / camera.distance
        across = x * np.sin(around) - y * np.cos(around)
        upwards = (x * np.cos(around) + y * np.sin(around)) * np.sin(up) - z * np.cos(up)
        axes.set_position((left + across * width, bottom + upwards * height, width, height))
        axes.view_init(camera.elevation, camera.azimuth)
        axes.set_box_aspect((1, 1, self.figure.height), zoom=min(2.6 / camera.distance, 20))
        axes.apply_aspect()
        self.layer = axes.figure.add_axes(
            (0, 0, left + width, 1), xlim=(0, left + width), ylim=(0, 1)
        )
        self.layer.set_axis_off()

    def _flat(self, mark: Still) -> Still:
        if mark.z is None:
            return mark
        if isinstance(mark, Arrows):
            mark = replace(mark, **tips(self._on_page(mark.to_x, mark.to_y, mark.to_z)))
        return replace(mark, **self._on_page(mark.x, mark.y, mark.z))

    def _on_page(self, *points: Any) -> dict[str, Any]:
        matrix = self.axes.get_proj()
        is_in_front = (matrix @ [*points, np.ones_like(points[0])])[3] > 1e-6
        x, y, _depth = proj3d.proj_transform(*points, matrix)
        to_page = self.axes.transData - self.axes.figure.transFigure
        flat: Array = to_page.transform(np.column_stack([x, y])).T
        x, y = np.where(is_in_front, flat / np.maximum(1, np.abs(flat).max(axis=0) / FAR), np.nan)
        return {"x": x, "y": y, "z": None}


def _set_axis(axes: Any, name: str, wanted: Axis) -> None:
    axis = getattr(axes, f"{name}axis")
    if wanted.is_log:
        axes.set(**{f"{name}scale": "log"})
    elif axes.name == "3d":
        axes.locator_params(name, nbins=4)
    if wanted.ticks:
        axis.set_ticks(list(wanted.ticks), wanted.ticks.values(), gid="label", parse_math=False)
        axis.minorticks_off()
    axes.set(**{f"{name}lim": wanted.range, f"{name}label": wanted.title})
