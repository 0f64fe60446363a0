"""Simulated time to the goal against the number of workers: the speed-up, and where delay destroys it."""

import numpy as np

from downslope.budget import in_parts
from downslope.costs import spent
from downslope.engine import Outcome, Run, trace_of
from downslope.figures.theme import Figure, Theme, as_text
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.palette import shape_name
from downslope.scene import Scene

WORKERS = [1, 2, 3, 4, 6, 8, 12, 16]


def times_to_goal(scene: Scene) -> dict[int, Array]:
    """By runner. NaN where a run does not arrive, or does not stay."""
    timed, times = scene.with_view(cost="time"), {}
    for index in in_parts([index for index, runner in enumerate(scene.runners) if runner.has_workers]):
        traces = [trace_of(Run.of(scene, scene.runners[index].but(workers=count))) for count in in_parts(WORKERS)]
        times[index] = np.array([
            spent(timed, index, trace)[trace.arrival]
            if trace.arrival is not None and trace.outcome != Outcome.DIVERGED and trace.losses[-1] < trace.losses[0]
            else np.nan
            for trace in traces
        ])  # fmt: skip
    return times


def workers_figure(scene: Scene, times: dict[int, Array], theme: Theme) -> Figure:
    data, counts = [], np.array(WORKERS)
    for index, time in times.items():
        color, line = theme.color(scene.runners[index].color), {"type": "scatter", "x": counts}
        data.append(line | {"y": time[0] / counts, "mode": "lines", "showlegend": False, "hoverinfo": "skip",
                            "line": {"color": color, "dash": "dot", "width": 1}})  # fmt: skip
        data.append(line | {"y": time, "mode": "lines+markers", "name": as_text(scene.runners[index].title),
                            "line": {"color": color}, "marker": {"symbol": shape_name(index), "size": 10}})  # fmt: skip
    layout = theme.layout(
        margin={"l": 70, "r": 10, "t": 10, "b": 44},
        showlegend=True,
        xaxis=theme.axis(
            _("workers"), type="log", tickvals=WORKERS, ticktext=list(map(str, WORKERS)), range=[-0.05, 1.25]
        ),
        yaxis=theme.axis(_("simulated time to the goal"), type="log"),
    )
    return {"data": data, "layout": layout}
