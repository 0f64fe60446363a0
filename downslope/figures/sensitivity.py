"""How a race's result depends on its settings: a chart over the rate, and a heat map over any two."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from downslope.analyses.sweeps import Sweep, spaced, stability_boundary, sweep, sweepable
from downslope.analyses.tuning import measure_of
from downslope.engine import Outcome, Run
from downslope.figures.theme import LEGEND_ABOVE, Figure, Theme, as_text, colorscale, log_axis
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.scene import Compare, Scene, View

RATES = (1e-6, 100.0)
_FLOOR = 1e-16
_GOOD_TO_BAD = ["#fde725", "#7ad151", "#22a884", "#2a788e", "#414487"]


@lru_cache(maxsize=16)
def _sweep(scene: Scene, axes: tuple[tuple[str, tuple[float, ...]], ...]) -> Sweep:
    return sweep(scene, **dict(axes))


def _cached_sweep(scene: Scene, axes: dict[str, Array]) -> Sweep:
    plain = scene.but(view=View(), compare=Compare())
    return _sweep(plain, tuple((name, tuple(values)) for name, values in axes.items()))


def _score(scene: Scene, result: Sweep) -> tuple[Array, Array, str, bool]:
    """What to plot, which runs were unstable, the axis title, and whether a log scale suits it."""
    surface = scene.terrain
    first_loss = surface.loss.value(np.array(scene.start[: surface.dimension]))
    unstable = np.isin(result.outcomes, [Outcome.DIVERGED, Outcome.UNDEFINED]) | (result.final_loss > first_loss)
    if measure_of(scene) == "steps":
        score, title, is_log = np.maximum(result.arrival, 1), _("steps to the goal"), True
    elif surface.best_minima and (result.final_loss >= surface.best_minima[0].value - 1e-9).all():
        above = np.maximum(result.final_loss - surface.best_minima[0].value, _FLOOR)
        score, title, is_log = above, _("final loss above the minimum (1e-16: or less)"), True
    else:
        score, title, is_log = result.final_loss, _("final loss"), False
    return np.where(unstable | np.isinf(score), np.nan, score), unstable, title, is_log


@dataclass(frozen=True)
class Sensitivity:
    SIZES = (33, 161)  # coarse, then fine

    scene: Scene
    result: Sweep

    @staticmethod
    def of(scene: Scene, size: int) -> "Sensitivity":
        return Sensitivity(scene, _cached_sweep(scene, {"lr": spaced(RATES, "log", size)}))

    def figure(self, theme: Theme) -> Figure:
        """Lines above, and below them a lane for each runner in which its unstable rates are marked."""
        rates, runners = self.result.values["lr"], self.scene.runners
        score, unstable, title, is_log = _score(self.scene, self.result)
        data, lanes = [], []
        for index, runner in enumerate(runners):
            color, name = theme.color(runner.color), as_text(runner.title)
            marker = {"symbol": runner.shape, "size": 5}
            data.append({"type": "scatter", "mode": "lines+markers", "x": rates, "y": score[index], "name": name,
                         "line": {"color": color, "width": 2}, "marker": marker})  # fmt: skip
            lanes.append({"type": "scatter", "mode": "markers", "x": rates[unstable[index]], "yaxis": "y2",
                          "y": np.full(unstable[index].sum(), float(index)), "name": name,
                          "showlegend": False, "hoverinfo": "x+name",
                          "marker": {"color": color, "symbol": "x", "size": 7}})  # fmt: skip
        lane_height = min(0.04 * len(runners) + 0.02, 0.35)
        names: Figure = {
            "tickvals": list(range(len(runners))),
            "ticktext": [as_text(runner.title[:16]) for runner in runners],
        }
        layout = theme.layout(
            margin={"l": 70, "r": 10, "t": 30, "b": 44},
            **LEGEND_ABOVE,
            xaxis=theme.axis(_("learning rate"), **log_axis(RATES, margin=0), anchor="y2"),
            yaxis=theme.axis(title, **(log_axis(score) if is_log else {}), domain=[lane_height + 0.05, 1]),
            yaxis2=theme.axis(range=[len(runners) - 0.4, -0.6], domain=[0, lane_height], automargin=True, **names),
        )
        return {"data": data + lanes, "layout": layout}


@dataclass(frozen=True)
class HeatMap:
    SIZES = (24, 96)

    scene: Scene
    runner: int
    result: Sweep  # its settings: up, then across

    @staticmethod
    def choices(scene: Scene) -> tuple[int, str, str] | None:
        """The runner and the two settings, with sensible ones in place of any that do not apply."""
        wanted = scene.compare
        options = [list(sweepable(runner)) for runner in scene.runners]
        with_momentum = [index for index, names in enumerate(options) if {"momentum", "beta1"} & set(names)]
        index = wanted.runner if wanted.runner is not None and wanted.runner < len(options) else [*with_momentum, 0][0]
        names = options[index]
        if len(names) < 2:
            return None
        across = wanted.across if wanted.across in names else names[0]
        return index, across, next(name for name in (wanted.up, *names) if name in names and name != across)

    @staticmethod
    def of(scene: Scene, choices: tuple[int, str, str], size: int) -> "HeatMap":
        index, across, up = choices
        knobs = sweepable(scene.runners[index])
        axes = {name: spaced(knobs[name].usual, knobs[name].scale, size) for name in (up, across)}
        return HeatMap(scene, index, _cached_sweep(scene.but(runners=[scene.runners[index].unnamed()]), axes))

    def figure(self, theme: Theme) -> Figure:
        runner = self.scene.runners[self.runner]
        (up, y), (across, x) = self.result.values.items()
        score, unstable, title, is_log = _score(self.scene, self.result)
        z = np.log10(score[0]) if is_log else score[0]
        bar = {"title": {"text": title, "side": "right"}, "thickness": 14}
        if is_log and np.isfinite(z).any():
            powers = np.linspace(np.nanmin(z), np.nanmax(z), 6)
            ticks = sorted({float(f"{10**power:.1g}") for power in powers})
            bar |= {"tickvals": np.log10(ticks).tolist(), "ticktext": [f"{tick:g}" for tick in ticks]}
        cells = {"type": "heatmap", "x": x, "y": y, "hoverinfo": "x+y", "hoverongaps": False}
        hover = f"{across} = %{{x}}<br>{up} = %{{y}}<br>{title}: %{{customdata:.4~g}}<extra></extra>"
        data = [
            cells | {"z": z, "colorscale": colorscale(_GOOD_TO_BAD), "colorbar": bar,
                     "customdata": score[0], "hovertemplate": hover},
            cells | {"z": np.where(unstable[0], 1.0, np.nan), "colorscale": colorscale(["#7a1f2b"] * 2),
                     "showscale": False},
            {"type": "scatter", "mode": "markers", "x": [getattr(runner, across)], "y": [getattr(runner, up)],
             "name": _("now"), "marker": {"color": "#ffffff", "size": 10, "line": {"color": "#000000", "width": 2}}},
        ]  # fmt: skip
        if "lr" in (across, up):
            other, values = (up, y) if across == "lr" else (across, x)
            if (limit := stability_boundary(Run.of(self.scene, runner), other, values)) is not None:
                line = {"x": limit, "y": values} if across == "lr" else {"x": values, "y": limit}
                style = {"color": "#ff9d2e", "width": 3, "dash": "dash"}
                data.append(
                    {"type": "scatter", "mode": "lines", "name": _("stability limit, in theory"), "line": style, **line}
                )

        def axis(name: str, values: Array) -> Figure:
            knob = sweepable(runner)[name]
            places = np.log10(values) if knob.scale == "log" else values
            half = (places[-1] - places[0]) / (len(places) - 1) / 2
            span = [places[0] - half, places[-1] + half]
            scale = log_axis(np.power(10.0, span), margin=0) if knob.scale == "log" else {"range": span}
            return theme.axis(f"{_(knob.title)} ({name})", **scale, showgrid=False, showline=True)

        margin = {"l": 60, "r": 10, "t": 30, "b": 44}
        layout = theme.layout(margin=margin, xaxis=axis(across, x), yaxis=axis(up, y), **LEGEND_ABOVE)
        return {"data": data, "layout": layout}
