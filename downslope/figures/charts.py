"""Line charts with a line for each runner, such as the loss over time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from downslope.costs import COSTS, spent
from downslope.engine import Outcome, Run, Trace
from downslope.engine.anatomy import anatomy_of
from downslope.figures.relief import Scale
from downslope.figures.theme import Figure, Theme, as_text, log_axis, padded
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.scene import Runner, Scene
from downslope.surfaces import inside


@dataclass(frozen=True)
class Line:
    runner: int
    y: Array  # one value for each step
    x: Array | None = None  # the step, unless given
    dashed: bool = False
    mark: int | None = None  # a step to point out


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    x_title: str
    lines: list[Line]
    y_axis: dict[str, Any] = field(default_factory=dict)  # Plotly's settings
    x_axis: dict[str, Any] = field(default_factory=dict)
    guides: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # named lines to compare with

    def figure(self, runners: Sequence[Runner], theme: Theme) -> Figure:
        data: list[Figure] = [
            {
                "type": "scatter", "mode": "lines", "y": line.y, **({} if line.x is None else {"x": line.x}),
                "name": as_text(runners[line.runner].title),
                "line": {"color": theme.color(runners[line.runner].color), "width": 1.8,
                         "dash": "dot" if line.dashed else "solid"},
            }
            for line in self.lines
        ]  # fmt: skip
        data += [
            {"type": "scatter", "mode": "markers", "y": [line.y[line.mark]], "showlegend": False,
             "x": [line.mark if line.x is None else float(line.x[line.mark])],
             "marker": {"symbol": "star", "size": 14, "color": theme.color(runners[line.runner].color)}}
            for line in self.lines
            if line.mark is not None
        ]  # fmt: skip
        data += [
            {"type": "scatter", "mode": "lines+text", "x": x, "y": y, "text": [""] * (len(x) - 2) + [name, ""],
             "textposition": "top right", "line": {"color": theme.muted, "width": 1, "dash": "dash"}}
            for name, (x, y) in self.guides.items()
        ]  # fmt: skip
        layout = theme.layout(
            margin={"l": 46, "r": 10, "t": 8, "b": 38},
            xaxis=theme.axis(self.x_title, showline=True, **self.x_axis),
            yaxis=theme.axis(showline=True, nticks=7, **self.y_axis),
        )
        return {"data": data, "layout": layout}


def loss_chart(scene: Scene, traces: Sequence[Trace]) -> Chart:
    all_diverged = all(trace.outcome == Outcome.DIVERGED for trace in traces)  # then the blow-up is the story
    shown = [_first_decades(trace.losses) if all_diverged else _worth_showing(scene, trace) for trace in traces]
    scale, y_axis = loss_axis(np.concatenate(shown))
    cost, lines = scene.view.cost, []
    for index, trace in enumerate(traces):
        x = None if cost == "steps" else spent(scene, index, trace)
        lines.append(Line(index, scale.height(trace.losses), x))
        if trace.average_losses is not None:
            lines.append(Line(index, scale.height(trace.average_losses), x, dashed=True))
    end = max(scene.steps if cost == "steps" else 0, *(float(spent(scene, *each)[-1]) for each in enumerate(traces)), 1)
    x_axis = log_axis([1, max(end, 2)], margin=0) if scene.view.log_time else {"range": [0, end]}
    k, first = np.geomspace(1, end, 5), traces[0].losses[0]
    guides = {"1/k": (k, scale.height(first / k)), "1/k²": (k, scale.height(first / k**2))} if scene.view.guides else {}
    return Chart("loss", _("Loss"), _(COSTS[cost]), lines, y_axis, x_axis, guides)


def rate_chart(scene: Scene) -> Chart | None:
    """Each runner's learning rate, if any has a schedule. The value at a point is that of the step leaving it."""
    if not any(runner.schedule for runner in scene.runners):
        return None
    lines = []
    for index, runner in enumerate(scene.runners):
        if runner.has_rate:
            shares = runner.schedule.shares(scene.steps) if runner.schedule else np.ones(scene.steps)
            lines.append(Line(index, runner.hyperparameters["lr"] * shares))
    return Chart("rate", _("Learning rate"), _("steps"), lines, {"rangemode": "tozero"})


def effective_rate_chart(scene: Scene, index: int) -> Chart | None:
    """What an adaptive rule multiplies each coordinate of its gradient by."""
    steps = anatomy_of(Run.of(scene, scene.runners[index]))
    if not steps or "rate" not in (steps[0].step.terms or {}):
        return None
    rates = np.array([anatomy.values["rate"] for anatomy in steps]).T
    lines = [Line(index, np.ascontiguousarray(row), dashed=axis > 0) for axis, row in enumerate(rates)]
    axes = scene.terrain.axes
    key = _("steps (solid: {x}, dotted: {y})").format(x=axes[0], y=axes[1]) if len(axes) == 2 else _("steps")
    return Chart("effective-rate", _("Rate per axis"), key, lines, log_axis(rates))


def loss_axis(losses: Array) -> tuple[Scale, dict[str, Any]]:
    """Log for positive losses over a wide range, log on both sides of zero for mixed ones, else linear."""
    low, high, typical = float(losses.min()), float(losses.max()), float(np.median(np.abs(losses)))
    if low >= 0 and high > 30 * low:
        return Scale(), log_axis([max(losses[losses > 0].min(), 1e-12 * high), high])
    if low < 0 and high > 30 * max(typical, -low):
        scale = Scale(0, max(typical, -low) / 3)
        bottom, top = scale.height(np.array([low, high]))
        return scale, {"range": padded(bottom, top), **scale.ticks(bottom, top)}
    return Scale(), {"range": padded(low, high)}


def _worth_showing(scene: Scene, trace: Trace) -> Array:
    """The losses that the axis must cover. A run that blows up leaves the chart, and does not squash it."""
    if trace.outcome not in (Outcome.DIVERGED, Outcome.ESCAPED):
        averaged = trace.losses[:0] if trace.average_losses is None else trace.average_losses
        return np.append(trace.losses, averaged[np.isfinite(averaged)])
    in_domain = inside(trace.points.T[: scene.terrain.dimension], scene.frame)
    lowest, highest = scene.terrain.samples[[0, -1]]
    edge = np.clip(trace.losses[-1], lowest, highest)
    return np.append(trace.losses[in_domain], [trace.losses[0], edge])


def _first_decades(losses: Array) -> Array:
    return np.minimum(losses, 1e9 * (abs(losses[0]) or 1))
