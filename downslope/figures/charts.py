"""Line charts with a line for each runner, such as the loss over time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from downslope.engine import Outcome, Trace
from downslope.figures.relief import Scale
from downslope.figures.theme import Figure, Theme, as_text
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


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    lines: list[Line]
    y_axis: dict[str, Any] = field(default_factory=dict)  # Plotly's settings
    x_axis: dict[str, Any] = field(default_factory=dict)

    def figure(self, runners: Sequence[Runner], theme: Theme) -> Figure:
        data = [
            {
                "type": "scatter", "mode": "lines", "y": line.y, **({} if line.x is None else {"x": line.x}),
                "name": as_text(runners[line.runner].label),
                "line": {"color": theme.color(runners[line.runner].color), "width": 1.8,
                         "dash": "dot" if line.dashed else "solid"},
            }
            for line in self.lines
        ]  # fmt: skip
        layout = theme.layout(
            margin={"l": 46, "r": 10, "t": 8, "b": 38},
            xaxis=theme.axis(self.x_title, showline=True, **self.x_axis),
            yaxis=theme.axis(showline=True, nticks=7, **self.y_axis),
        )
        return {"data": data, "layout": layout}


def loss_chart(scene: Scene, traces: Sequence[Trace]) -> Chart:
    scale, y_axis = loss_axis(np.concatenate([_worth_showing(scene, trace) for trace in traces]))
    lines = [Line(index, scale.height(trace.losses)) for index, trace in enumerate(traces)]
    return Chart(_("Loss"), _("step"), lines, y_axis, {"range": [0, scene.steps]})


def loss_axis(losses: Array) -> tuple[Scale, dict[str, Any]]:
    """Log for positive losses over a wide range, log on both sides of zero for mixed ones, else linear."""
    low, high, typical = float(losses.min()), float(losses.max()), float(np.median(np.abs(losses)))
    if low >= 0 and high > 30 * low:
        bottom, top = np.log10([max(losses[losses > 0].min(), 1e-12 * high), high])
        return Scale(), {"type": "log", "range": _padded(bottom, top)}
    if low < 0 and high > 30 * max(typical, -low):
        scale = Scale(0, max(typical, -low) / 3)
        bottom, top = scale.height(np.array([low, high]))
        return scale, {"range": _padded(bottom, top), **scale.ticks(bottom, top)}
    return Scale(), {"range": _padded(low, high)}


def _worth_showing(scene: Scene, trace: Trace) -> Array:
    """The losses that the axis must cover. A run that blows up leaves the chart, and does not squash it."""
    if trace.outcome not in (Outcome.DIVERGED, Outcome.ESCAPED):
        return trace.losses
    in_domain = inside(trace.points.T[: scene.terrain.dimension], scene.domain)
    lowest, highest = scene.terrain.samples[[0, -1]]
    edge = np.clip(trace.losses[-1], lowest, highest)
    return np.append(trace.losses[in_domain], [trace.losses[0], edge])


def _padded(low: float, high: float) -> list[float]:
    margin = 0.05 * (high - low) or 0.5
    return [float(low - margin), float(high + margin)]
