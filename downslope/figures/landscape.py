"""The ground that the runners move on: contours, a 3D surface, or a curve."""

import math

import numpy as np

from downslope.figures.relief import Relief, held_out_relief, mode_of, region_of, relief_of
from downslope.figures.theme import Figure, Theme, colorscale
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.scene import Camera, Scene
from downslope.surfaces import Kind

CONTOUR_LEVELS = {"standard": 26, "radford": 64}
MESH_LINES = 36


def landscape(scene: Scene, theme: Theme) -> Figure:
    draw = {"contours": _contours, "3d": _surface, "curve": _curve}[mode_of(scene)]
    return draw(scene, relief_of(scene), theme)


def drawn_path(scene: Scene, points: Array, losses: Array) -> dict[str, Array]:
    """Where a path lies in the figure's own coordinates."""
    mode = mode_of(scene)
    if mode == "3d":
        return {"x": points[:, 0], "y": points[:, 1], "z": relief_of(scene).scale.height(losses)}
    return {"x": points[:, 0], "y": losses if mode == "curve" else points[:, 1]}


def height_range(scene: Scene) -> tuple[float, float]:
    relief = relief_of(scene)
    is_radfords = scene.view.look == "radford" and relief.scale.softness is None
    if mode_of(scene) == "3d" and is_radfords and -5 <= relief.low < 0 < relief.high <= 5:
        return -5, 5
    if mode_of(scene) == "curve" and scene.view.zoom:
        return scene.view.zoom[1]
    margin = 0.06 * (relief.high - relief.low)
    return relief.low - margin, relief.high + margin


def landmarks(scene: Scene) -> list[Figure]:
    """Critical points by kind, in the figure's coordinates, each with the marker that shows it."""
    found = relief_of(scene).critical_points
    minima = [point for point in found if point.kind == Kind.MINIMUM]
    lowest = scene.terrain.best_minima
    best = [point for point in minima if lowest and point.value <= lowest[-1].value + 1e-9 * (1 + abs(point.value))]
    groups = [
        (_("Lowest minimum"), best, "star" if len(best) < 10 else "circle", 24 if len(best) < 10 else 5),
        (
            _("Local minimum"),
            [point for point in minima if point not in best],
            *(("star", 10) if len(minima) < 20 else ("circle", 4)),
        ),
        (_("Saddle"), [point for point in found if point.kind == Kind.SADDLE], "x", 9 if len(found) < 40 else 4),
    ]
    if held_out := held_out_relief(scene):
        groups.append((_("Minimum on held-out data"), held_out.critical_points[:1], "diamond", 18))
    return [
        {"name": name, "symbol": symbol, "size": size, "losses": losses}
        | drawn_path(scene, np.array([point.at for point in points]), losses)
        for name, points, symbol, size in groups
        if (losses := np.array([point.value for point in points])).size
    ]


def plotly_camera(camera: Camera) -> Figure:
    up, around = math.radians(min(max(camera.elevation, -89.9), 89.9)), math.radians(camera.azimuth)
    direction = math.cos(up) * math.cos(around), math.cos(up) * math.sin(around), math.sin(up)
    eye = [at + camera.distance * towards for at, towards in zip(camera.center, direction, strict=True)]
    return {
        "eye": dict(zip("xyz", eye, strict=True)),
        "center": dict(zip("xyz", camera.center, strict=True)),
        "up": {"x": 0, "y": 0, "z": 1},
    }


def _flat_layout(scene: Scene, theme: Theme, y_title: str, y_range: tuple[float, float]) -> Figure:
    frame = {"showgrid": mode_of(scene) == "curve", "showline": True, "mirror": True, "constrain": "domain"}
    equal = {"scaleanchor": "x"} if scene.view.equal_axes and mode_of(scene) == "contours" else {}
    return theme.layout(
        margin={"l": 48, "r": 6, "t": 6, "b": 38},
        xaxis=theme.axis(scene.terrain.axes[0], range=list(region_of(scene)[0]), **frame),
        yaxis=theme.axis(y_title, range=list(y_range), **frame, **equal),
    )


def _contours(scene: Scene, relief: Relief, theme: Theme) -> Figure:
    is_radfords = scene.view.look == "radford"
    spacing = (relief.high - relief.low) / CONTOUR_LEVELS[scene.view.look]
    trace = {
        "type": "contour", "x": relief.x, "y": relief.y, "z": relief.heights,
        "colorscale": colorscale(theme.ramp(scene.view.look, "contours")),
        "contours": {"start": relief.low + spacing, "end": relief.high - spacing / 2, "size": spacing,
                     "coloring": "lines" if is_radfords else "fill"},
        "line": {"width": 1.2 if is_radfords else 0.7, "color": theme.contour_line,
            "smoothing": int(len(relief.x) < 50)},
        "autocontour": False, "connectgaps": False, "showscale": False, "hoverinfo": "skip",
    }  # fmt: skip
    data = [trace]
    if held_out := held_out_relief(scene):
        spacing = (held_out.high - held_out.low) / 9
        levels = {"start": held_out.low + spacing / 6, "end": held_out.high, "size": spacing, "coloring": "none"}
        data.append(trace | {"z": held_out.heights, "contours": levels, "showlegend": False,
                             "line": {"width": 1.3, "color": "#c2568c", "dash": "dash"}})  # fmt: skip
    return {"data": data, "layout": _flat_layout(scene, theme, scene.terrain.axes[1], region_of(scene)[1])}


def _curve(scene: Scene, relief: Relief, theme: Theme) -> Figure:
    trace = {
        "type": "scatter", "x": relief.x, "y": relief.heights, "mode": "lines",
        "line": {"color": theme.muted, "width": 2}, "hoverinfo": "skip", "showlegend": False,
    }  # fmt: skip
    return {"data": [trace], "layout": _flat_layout(scene, theme, _("loss"), height_range(scene))}


def _surface(scene: Scene, relief: Relief, theme: Theme) -> Figure:
    mesh_color = "#30343c" if scene.view.look == "radford" else {"light": "#7c8ba3", "dark": "#1b2430"}[theme.name]

    def mesh(low: float, high: float) -> Figure:
        lines = {"start": low, "end": high, "size": (high - low) / MESH_LINES}
        return {"show": True, "highlight": False, "color": mesh_color, "width": 1, **lines}

    def axis(title: str, span: tuple[float, float], **more: object) -> Figure:
        wall = {"showbackground": True, "backgroundcolor": theme.wall, "showspikes": False, "tickangle": 0}
        wall |= {"gridcolor": theme.wall_grid}
        return theme.axis(title, range=list(span), nticks=6, **wall, **more) | {"title": {"text": title}}

    trace = {
        "type": "surface", "x": relief.x, "y": relief.y, "z": relief.heights,
        "colorscale": colorscale(theme.ramp(scene.view.look, "3d")),
        "contours": {"x": mesh(*scene.frame[0]), "y": mesh(*scene.frame[1]), "z": {"highlight": False}},
        "lighting": {"ambient": 0.9, "diffuse": 0.25, "specular": 0.02, "fresnel": 0},
        "showscale": False, "hoverinfo": "skip",
    }  # fmt: skip
    height_title = _("loss") if relief.scale.softness is None else _("loss (log scale)")
    box = {
        "xaxis": axis(scene.terrain.axes[0], scene.frame[0]),
        "yaxis": axis(scene.terrain.axes[1], scene.frame[1]),
        "zaxis": axis(height_title, height_range(scene), **relief.scale.ticks(relief.low, relief.high)),
        "aspectmode": "manual",
        "aspectratio": {"x": 1.25, "y": 1.25, "z": 0.8 if scene.view.look == "radford" else 0.6},
        "camera": plotly_camera(scene.view.camera),
        "dragmode": "turntable",
        "hovermode": False,
    }
    return {"data": [trace], "layout": theme.layout(margin={"l": 0, "r": 0, "t": 0, "b": 0}, scene=box)}
