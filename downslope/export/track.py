"""A race in Matplotlib: the ground drawn once, and paths that can be set to any step."""

import html
from typing import Any

import numpy as np
from matplotlib.figure import Figure as Sheet
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import proj3d

from downslope.engine import Trace
from downslope.export.plotting import DASHES, colormap, draw, legend, marker_of, set_axis
from downslope.figures.landscape import MESH_LINES, drawn_path, landmarks, landscape
from downslope.figures.relief import mode_of
from downslope.figures.theme import LIGHT, Figure
from downslope.optimizers import Array
from downslope.scene import Camera, Scene

Rectangle = tuple[float, float, float, float]  # left, bottom, width and height, as shares of the sheet
_FAR = 30  # sheet widths


class Track:
    """As in the player, paths lie on a flat layer of their own, so the surface never hides them."""

    def __init__(self, sheet: Sheet, area: Rectangle, scene: Scene, traces: list[Trace], for_print: bool) -> None:
        ground, self.is_3d = landscape(scene, LIGHT), mode_of(scene) == "3d"
        if self.is_3d:
            self.ground = _surface(sheet, area, ground, scene.view.camera)
            self.layer = sheet.add_axes((0, 0, area[0] + area[2], 1), xlim=(0, area[0] + area[2]), ylim=(0, 1))
            self.layer.set_axis_off()
        else:
            self.ground = self.layer = sheet.add_axes(area)
            draw(self.ground, ground)
        self.layer.set_autoscale_on(False)
        for mark in landmarks(scene):
            style = {"marker": marker_of(mark["symbol"]), "markersize": 0.8 * mark["size"], "markeredgewidth": 0}
            self.layer.plot(*self._flat(mark), linestyle="none", color=LIGHT.ink, alpha=0.45, **style)
        self.moving: list[tuple[Array, Line2D, Line2D]] = []
        self.handles = []
        for index, (runner, trace) in enumerate(zip(scene.runners, traces, strict=True)):
            trail = {
                "color": runner.color,
                "linewidth": 2,
                "linestyle": DASHES[index % len(DASHES)] if for_print else "-",
            }
            head = {"marker": marker_of(runner.shape), "markersize": 9, "markeredgecolor": LIGHT.ink}
            self._add(drawn_path(scene, trace.points, trace.losses), trail, head)
            if trace.average is not None and trace.average_losses is not None:
                hollow = {"markerfacecolor": "white", "markeredgecolor": runner.color}
                self._add(
                    drawn_path(scene, trace.average, trace.average_losses), trail | {"linestyle": ":"}, head | hollow
                )
            self.handles.append(Line2D([], [], **trail, **head))  # type: ignore[arg-type]
        self.labels = [runner.title for runner in scene.runners]

    @property
    def artists(self) -> list[Line2D]:
        return [trail for _, trail, _ in self.moving] + [head for _, _, head in self.moving]

    def go_to(self, step: int) -> None:
        for path, trail, head in self.moving:
            trail.set_data(*path[:, : step + 1])
            head.set_data(*path[:, : step + 1][:, -1:])

    def add_legend(self, sheet: Sheet, **options: Any) -> None:
        labels = [label if len(label) <= 24 else label[:23] + "…" for label in self.labels]
        legend(sheet, self.handles, labels, **options)

    def _add(self, path: Figure, trail: dict[str, Any], head: dict[str, Any]) -> None:
        line = self.layer.plot([], [], alpha=0.8, zorder=3, solid_joinstyle="round", **trail)[0]
        dot = self.layer.plot([], [], color=trail["color"], zorder=4, **head)[0]
        self.moving.append((self._flat(path), line, dot))

    def _flat(self, path: Figure) -> Array:
        if not self.is_3d:
            return np.array([path["x"], path["y"]])
        self.ground.apply_aspect()
        matrix, points = self.ground.get_proj(), [path[axis] for axis in "xyz"]
        is_in_front = (matrix @ [*points, np.ones_like(points[0])])[3] > 1e-6
        x, y, _ = proj3d.proj_transform(*points, matrix)
        flat = (self.ground.transData - self.ground.figure.transFigure).transform(np.column_stack([x, y])).T
        return np.where(is_in_front, flat / np.maximum(1, np.abs(flat).max(axis=0) / _FAR), np.nan)


def _surface(sheet: Sheet, area: Rectangle, ground: Figure, camera: Camera) -> Any:
    trace, box = ground["data"][0], ground["layout"]["scene"]
    # Panning the camera slides the picture the other way.
    up, around = np.radians([camera.elevation, camera.azimuth])
    x, y, z = np.subtract(camera.center, Camera().center) / camera.distance
    shift = (
        x * np.sin(around) - y * np.cos(around),
        (x * np.cos(around) + y * np.sin(around)) * np.sin(up) - z * np.cos(up),
    )
    place = (area[0] + shift[0] * area[2], area[1] + shift[1] * area[3], *area[2:])
    axes: Any = sheet.add_axes(place, projection="3d", elev=camera.elevation, azim=camera.azimuth)
    axes.set_box_aspect(tuple(box["aspectratio"].values()), zoom=min(2.6 / camera.distance, 20))
    axes.plot_surface(
        *np.meshgrid(trace["x"], trace["y"]), trace["z"], cmap=colormap(trace), rcount=MESH_LINES + 2,
        ccount=MESH_LINES + 2,
        edgecolor=trace["contours"]["x"]["color"], linewidth=0.3,
    )  # fmt: skip
    for name in "xyz":
        axes.locator_params(name, nbins=4)
        set_axis(axes, name, box[f"{name}axis"] | {"title": {"text": html.escape(box[f"{name}axis"]["title"]["text"])}})
    return axes
