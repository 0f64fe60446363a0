"""Everything that the player needs to show a race. `static/types.js` describes the same fields."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from downslope import scoreboard
from downslope.engine import Trace
from downslope.figures.animation import steps_per_second
from downslope.figures.charts import Chart, effective_rate_chart, loss_chart, rate_chart
from downslope.figures.data import data_charts, data_figure
from downslope.figures.landscape import drawn_path, landmarks, landscape
from downslope.figures.relief import mode_of
from downslope.figures.theme import THEMES
from downslope.i18n import _, language
from downslope.palette import SHAPES
from downslope.player.board import board_html
from downslope.player.overlay import gradient_field, step_diagrams
from downslope.presets import PRESETS
from downslope.scene import Camera, Runner, Scene, preset
from downslope.surfaces import DataSurface

Show = dict[str, Any]


def race_show(scene: Scene, traces: list[Trace], inspected: int | None = None, playhead: int = 0) -> Show:
    """`inspected` is the runner whose steps near `playhead` are laid open."""
    surface = scene.terrain
    start = drawn_path(scene, traces[0].points[:1], traces[0].losses[:1])
    has_ring = scene.goal.kind == "minimum" and mode_of(scene) == "contours" and not surface.has_valley
    charts = [loss_chart(scene, traces), *data_charts(scene, traces), rate_chart(scene)]
    if inspected is not None:
        charts.append(effective_rate_chart(scene, inspected))
    return {
        "words": words(),
        "steps": scene.steps,
        "pace": steps_per_second(scene),
        "view": scene.view.model_dump(include={"zoom", "camera", "speed", "chart", "paused_at"})
        | {"mode": mode_of(scene)},
        "homeCamera": _home_camera(scene).model_dump(),
        "axes": surface.axes,
        "picture": {
            "key": _picture_key(scene),
            "figures": {theme.name: landscape(scene, theme) for theme in THEMES},
        },
        "landmarks": landmarks(scene),
        "start": start,
        "goals": [[*best.at, scene.goal.radius] for best in surface.best_minima] if has_ring else [],
        "runners": [_racer(scene, index, trace) for index, trace in enumerate(traces)],
        "board": race_board(scene, traces),
        "charts": [chart_data(chart, scene.runners) for chart in charts if chart],
        "inset": _inset(surface) if isinstance(surface, DataSurface) else None,
        "anatomy": None if inspected is None else step_diagrams(scene, inspected, playhead),
        "field": gradient_field(scene),
    }


def without_result(show: Show, scene: Scene) -> Show:
    """The ground, the start and the names alone, for making a prediction."""
    names = [scoreboard.Row(index, runner.title, "", "", "", "") for index, runner in enumerate(scene.runners)]
    board = board_html(scene.runners, [_("Runner"), "", "", ""], names, "")
    return show | {"steps": 0, "board": board, "charts": [], "anatomy": None}


def _home_camera(scene: Scene) -> Camera:
    """Where “Reset the view” leads: the camera of the surface's preset, if it has one."""
    for name, entry in PRESETS.items():
        if entry.scene["surface"]["name"] == scene.surface.name:
            return preset(name).view.camera
    return Camera()


def _inset(surface: DataSurface) -> Show:
    figures = {theme.name: data_figure(surface, theme) for theme in THEMES}
    fit = "boundary" if surface.is_classifier else "line"
    return {"name": "data", "title": _("Data"), "figures": figures, "lines": [], "fit": fit}


def race_board(scene: Scene, traces: list[Trace], offers: Mapping[int, Markup] | None = None) -> Markup:
    rows = scoreboard.rows(scene, traces)
    return board_html(scene.runners, scoreboard.headings(scene), rows, scoreboard.caption(scene), offers)


def chart_data(chart: Chart, runners: Sequence[Runner]) -> Show:
    return {
        "name": chart.name,
        "title": chart.title,
        "figures": {theme.name: chart.figure(runners, theme) for theme in THEMES},
        "lines": [{"runner": line.runner, "x": line.x, "y": line.y} for line in chart.lines if not line.dashed],
    }


def looks(runner: Runner) -> Show:
    colors = {theme.name: theme.color(runner.color) for theme in THEMES}
    return {"label": runner.title, "colors": colors, "shape": SHAPES[runner.shape]}


def _racer(scene: Scene, index: int, trace: Trace) -> Show:
    path = drawn_path(scene, trace.points, trace.losses)
    racer = looks(scene.runners[index]) | path | {"losses": trace.losses, "arrival": trace.arrival}
    if trace.average is not None and trace.average_losses is not None:
        racer["average"] = drawn_path(scene, trace.average, trace.average_losses)
    if trace.workers:
        places = trace.workers.places.reshape(-1, 2)
        with np.errstate(all="ignore"):
            surface, has_heights = scene.terrain, mode_of(scene) != "contours"
            losses = surface.loss.value(places.T[: surface.dimension]) if has_heights else np.zeros(len(places))
            satellites = {axis: values.astype(np.float32) for axis, values in drawn_path(scene, places, losses).items()}
        racer["workers"] = satellites | {"staleness": trace.workers.staleness.astype(np.int32)}
    if mode_of(scene) == "curve":
        with np.errstate(all="ignore"):
            racer["slopes"] = scene.terrain.loss.grad(trace.points.T[:1])[0]
    return racer


def _picture_key(scene: Scene) -> str:
    """Changes exactly when the ground must be drawn again, which in 3D takes a second."""
    view = {"mode", "look", "equal_axes", "held_out"} | (set() if mode_of(scene) == "3d" else {"zoom"})
    fields = scene.surface, scene.frame, scene.view.model_dump(include=view)
    return hashlib.sha256(f"{fields}{scene.terrain.axes}{_('loss')}".encode()).hexdigest()[:16]


def words() -> dict[str, str]:
    return {
        "language": language(),
        "player": _("Animation of the race"),
        "play": _("Play (Space)"),
        "pause": _("Pause (Space)"),
        "back": _("Step back (←)"),
        "forward": _("Step forward (→)"),
        "scrub": _("Step"),
        "speed": _("Speed"),
        "loop": _("Loop (L)"),
        "fullscreen": _("Full screen (F)"),
        "contours": _("Contours"),
        "3d": _("3D"),
        "zoomIn": _("Zoom in (+)"),
        "zoomOut": _("Zoom out (−)"),
        "reset": _("Reset the view (0)"),
        "pan": _("Drag to pan, instead of moving the start (or hold Shift)"),
        "snapshot": _("Save this picture as PNG"),
        "step": _("step"),
        "loss": _("loss"),
        "downhill": _("−gradient"),
        "fan": _("minibatches"),
        "magnified": _("Arrows magnified ×"),
        "trueSize": _("Arrows at true size"),
        "hint2d": _("Click or drag to move the start"),
        "hint3d": _("Drag to orbit, scroll to zoom"),
    }
