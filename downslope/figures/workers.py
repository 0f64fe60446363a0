"""Simulated time to the goal against the number of workers: the speed-up, and where delay destroys it."""

import numpy as np

from downslope.budget import in_parts
from downslope.costs import spent
from downslope.engine import Outcome, Run, trace_of
from downslope.figures.theme import LEGEND_ABOVE, Figure, Theme, as_text, log_axis
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.scene import Runner, Scene

WORKERS = [1, 2, 3, 4, 6, 8, 12, 16]


def _alike(scene: Scene) -> list[list[int]]:
    """Runners that differ only in their number of workers would all give the same line."""
    groups: dict[Runner, list[int]] = {}
    for index, runner in enumerate(scene.runners):
        if runner.has_workers:
            groups.setdefault(runner.but(workers=1).unnamed(), []).append(index)
    return list(groups.values())


def times_to_goal(scene: Scene) -> dict[int, Array]:
    """By runner. NaN where a run does not arrive, or does not stay."""
    timed, times = scene.with_view(cost="time"), {}
    for index in in_parts([indices[0] for indices in _alike(scene)]):
        traces = [trace_of(Run.of(scene, scene.runners[index].but(workers=count))) for count in in_parts(WORKERS)]
        times[index] = np.array([
            spent(timed, index, trace)[trace.arrival]
            if trace.arrival is not None and trace.outcome != Outcome.DIVERGED and trace.losses[-1] < trace.losses[0]
            else np.nan
            for trace in traces
        ])  # fmt: skip
    return times


def workers_figure(scene: Scene, times: dict[int, Array], theme: Theme) -> Figure:
    data, counts = list[Figure](), np.array(WORKERS)
    for index, *others in _alike(scene):
        runner, time = scene.runners[index], times[index]
        color, line = theme.color(runner.color), {"type": "scatter", "x": counts}
        name = _(runner.kind.title) if others else runner.title
        data.append(line | {"y": time[0] / counts, "mode": "lines", "showlegend": False, "hoverinfo": "skip",
                            "line": {"color": color, "dash": "dot", "width": 1}})  # fmt: skip
        data.append(line | {"y": time, "mode": "lines+markers", "name": as_text(name),
                            "line": {"color": color}, "marker": {"symbol": runner.shape, "size": 10}})  # fmt: skip
    layout = theme.layout(
        margin={"l": 70, "r": 10, "t": 30, "b": 44},
        **LEGEND_ABOVE,
        xaxis=theme.axis(
            _("workers"), type="log", tickvals=WORKERS, ticktext=list(map(str, WORKERS)), range=[-0.05, 1.25]
        ),
        yaxis=theme.axis(_("simulated time to the goal"), **log_axis([trace["y"] for trace in data])),
    )
    return {"data": data, "layout": layout}
