"""The race as an ordinary Plotly figure with frames. The player is faster; this goes wherever Plotly does."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from downslope.engine import Trace
from downslope.figures.landscape import drawn_path, landmarks, landscape
from downslope.figures.relief import mode_of
from downslope.figures.theme import LIGHT, Figure, Theme, as_text
from downslope.i18n import _
from downslope.scene import Scene

MAX_FRAMES = 100  # each frame repeats the paths so far, so a long race shows every few steps


def steps_per_second(scene: Scene) -> float:
    """Radford's 25, but faster for a race that would take over 12 s, and slower for one under 4 s."""
    return min(max(25, scene.steps / 12), scene.steps / 4)


def animated_figure(scene: Scene, traces: Sequence[Trace], theme: Theme = LIGHT) -> go.Figure:
    is_3d = mode_of(scene) == "3d"
    kind = "scatter3d" if is_3d else "scatter"
    ground = landscape(scene, theme)
    marks = [_landmark(mark, kind, theme) for mark in landmarks(scene)]
    paths = [drawn_path(scene, trace.points, trace.losses) for trace in traces]

    runners = list(enumerate(scene.runners))
    for (index, runner), trace in zip(runners[:], traces, strict=True):
        if trace.average is not None and trace.average_losses is not None:
            paths.append(drawn_path(scene, trace.average, trace.average_losses))
            runners.append(
                (index, runner.model_copy(update={"label": _("{name}, averaged").format(name=runner.title)}))
            )

    def moving_parts(step: int) -> list[Figure]:
        trails = [{axis: values[: step + 1] for axis, values in path.items()} for path in paths]
        heads = [{axis: values[-1:] for axis, values in trail.items()} for trail in trails]
        return [{"type": kind, **part} for part in trails + heads]

    trail_styles, head_styles = [], []
    for number, (index, runner) in enumerate(runners):
        color, shared = theme.color(runner.color), {"name": as_text(runner.title), "legendgroup": str(number)}
        marker = {"color": color, "size": 6 if is_3d else 12, "line": {"color": theme.ink, "width": 1}}
        line = {"color": color, "width": 6 if is_3d else 3, "dash": "solid" if number == index else "dot"}
        trail_styles.append({"mode": "lines", "line": line, "opacity": 0.75, "showlegend": False, **shared})
        symbol = "circle" if is_3d else runner.shape
        head_styles.append({"mode": "markers", "marker": marker | {"symbol": symbol}, **shared})
    still = ground["data"] + marks
    moving = [part | style for part, style in zip(moving_parts(scene.steps), trail_styles + head_styles, strict=True)]
    shown = np.unique(np.linspace(0, scene.steps, MAX_FRAMES + 1).round().astype(int)).tolist()
    indices = list(range(len(still), len(still) + len(moving)))
    frames = [{"name": str(step), "data": moving_parts(step), "traces": indices} for step in shown]
    milliseconds = 1000 * scene.steps / (len(shown) - 1) / (steps_per_second(scene) * scene.view.speed)
    layout = ground["layout"] | _controls(shown, milliseconds) | {"showlegend": True, "template": "none"}
    return go.Figure(still + moving, layout | {"margin": {"l": 50, "r": 10, "t": 10, "b": 10}}, frames)


def still_figure(scene: Scene, traces: Sequence[Trace], theme: Theme) -> Figure:
    """The finished race on its contours."""
    ground = landscape(scene, theme)
    paths = [
        {"type": "scatter", "mode": "lines+markers", "name": as_text(runner.title),
            "line": {"color": theme.color(runner.color)},
         "marker": {"symbol": runner.shape, "size": [0] * trace.steps + [12], "opacity": 1},
         **drawn_path(scene, trace.points, trace.losses)}
        for index, (runner, trace) in enumerate(zip(scene.runners, traces, strict=True))
    ]  # fmt: skip
    return ground | {"data": ground["data"] + [_landmark(mark, "scatter", theme) for mark in landmarks(scene)] + paths}


def _landmark(mark: Figure, kind: str, theme: Theme) -> Figure:
    marker = {"symbol": mark["symbol"], "size": mark["size"], "color": theme.muted, "opacity": 0.7}
    if kind == "scatter3d":
        marker |= {"symbol": "x" if mark["symbol"] == "x" else "diamond", "size": mark["size"] / 4}
    position = {axis: mark[axis] for axis in "xyz" if axis in mark}
    return {"type": kind, "mode": "markers", "marker": marker, "name": mark["name"], "showlegend": False, **position}


def _controls(steps: list[int], milliseconds: float) -> Figure:
    def animate(label: str, frames: object, duration: float) -> Figure:
        # Without a full redraw the contours vanish, and 3D paths never move.
        options = {"frame": {"duration": duration, "redraw": True}, "transition": {"duration": 0}, "mode": "immediate"}
        return {"label": label, "method": "animate", "args": [frames, options]}

    play = animate(_("Play"), None, milliseconds)
    play["args"][1]["fromcurrent"] = True
    place = {"y": 0, "yanchor": "top", "xanchor": "left"}
    buttons = {"type": "buttons", "direction": "left", "showactive": False, "x": 0, "pad": {"t": 62}, **place}
    slider = {"x": 0.16, "len": 0.84, "pad": {"t": 36}, "active": len(steps) - 1, **place}
    slider["currentvalue"] = {"prefix": _("step") + " "}
    return {
        "updatemenus": [buttons | {"buttons": [play, animate(_("Pause"), [None], 0)]}],
        "sliders": [slider | {"steps": [animate(str(step), [str(step)], 0) for step in steps]}],
    }
