"""Figures for a surface that comes from data."""

from collections.abc import Sequence

import numpy as np

from downslope.engine import Trace
from downslope.engine.chance import Stream, generator
from downslope.figures.charts import Chart, Line, loss_axis
from downslope.figures.theme import LEGEND_ABOVE, Figure, Theme, log_axis
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.scene import Scene
from downslope.surfaces import DataSurface, Risk, length

CLASS_COLORS = ("#e8923a", "#4a90d9")


def data_figure(surface: DataSurface, theme: Theme) -> Figure:
    """The examples. The player draws each runner's line over them."""
    x, targets = surface.data.inputs[:, 0], surface.data.targets
    y = surface.data.inputs[:, 1] if surface.is_classifier else targets
    groups = [(targets < 0, CLASS_COLORS[0], "x-thin"), (targets > 0, CLASS_COLORS[1], "circle")]
    data = [
        {"type": "scatter", "mode": "markers", "x": x[chosen][:250], "y": y[chosen][:250], "opacity": 0.6,
         "marker": {"color": color, "size": 4, "symbol": symbol, "line": {"width": 1, "color": color}}}
        for chosen, color, symbol in (groups if surface.is_classifier else [(np.isfinite(x), theme.muted, "circle")])
    ]  # fmt: skip
    names = ("x₁", "x₂") if surface.is_classifier else ("x", "y")
    axes = {f"{axis}axis": theme.axis(name, showline=True) for axis, name in zip("xy", names, strict=True)}
    return {"data": data, "layout": theme.layout(margin={"l": 46, "r": 10, "t": 2, "b": 32}, **axes)}


def data_charts(scene: Scene, traces: Sequence[Trace]) -> list[Chart]:
    surface, charts = scene.terrain, []
    if isinstance(surface, DataSurface) and surface.is_classifier:
        lines = [Line(index, 100 * surface.accuracy(trace.points.T)) for index, trace in enumerate(traces)]
        charts.append(Chart("accuracy", _("Accuracy"), _("steps"), lines, {"range": [0, 100], "ticksuffix": "%"}))
    if isinstance(surface, DataSurface) and surface.held_out and scene.view.held_out:
        lines = [
            Line(index, losses, dashed=bool(is_held_out))
            for index, trace in enumerate(traces)
            for is_held_out, losses in enumerate((trace.losses, surface.held_out.loss.value(trace.points.T)))
        ]
        shown = np.concatenate([line.y[line.y <= 10 * surface.samples[-1]] for line in lines] + [traces[0].losses[:1]])
        charts.append(
            Chart("held-out", _("Held out"), _("steps (solid: training, dotted: held out)"), lines, loss_axis(shown)[1])
        )
    return charts


def sampled_gradients(surface: DataSurface, p: Array, size: int, count: int, seed: int) -> Array:
    """The gradients of `count` minibatches, drawn with replacement, as columns."""
    assert isinstance(surface.loss, Risk)
    chosen = generator(seed, Stream.BATCHES).integers(len(surface.data), size=(count, size))
    return surface.loss.on(chosen).grad(np.repeat(p[:, None], count, axis=1))


def gradient_errors(scene: Scene) -> tuple[Array, Array]:
    """Batch sizes, and the root-mean-square error of the gradient at the start for each."""
    surface, p = scene.terrain, np.array(scene.start)
    assert isinstance(surface, DataSurface)
    sizes, true = 2 ** np.arange(10), surface.loss.grad(p)[:, None]
    errors = [length(sampled_gradients(surface, p, size, 400, scene.seed) - true) for size in sizes.tolist()]
    return sizes, np.sqrt(np.mean(np.square(errors), axis=1))


def gradient_error_figure(scene: Scene, theme: Theme) -> Figure:
    sizes, errors = gradient_errors(scene)
    law = errors[-1] * np.sqrt(sizes[-1] / sizes)
    data = [
        {"type": "scatter", "mode": "lines", "x": sizes, "y": law, "name": "1/√n",
         "line": {"color": theme.muted, "dash": "dash"}},
        {"type": "scatter", "mode": "markers", "x": sizes, "y": errors, "name": _("measured on 400 batches"),
         "marker": {"color": theme.color("#0072b2"), "size": 10}},
    ]  # fmt: skip
    layout = theme.layout(
        margin={"l": 70, "r": 10, "t": 30, "b": 44},
        **LEGEND_ABOVE,
        xaxis=theme.axis(
            _("batch size n"), type="log", tickvals=sizes.tolist(), ticktext=[str(size) for size in sizes]
        ),
        yaxis=theme.axis(_("error of the gradient"), **log_axis([errors, law])),
    )
    return {"data": data, "layout": layout}
