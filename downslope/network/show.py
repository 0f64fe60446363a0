"""A network's race in the player: decision boundaries above the plane, and charts of what goes on inside."""

from functools import lru_cache

import numpy as np

from downslope.budget import in_parts
from downslope.costs import COSTS, spent
from downslope.engine import Run
from downslope.figures.charts import Chart, Line, loss_axis
from downslope.figures.theme import log_axis
from downslope.i18n import _
from downslope.network.plane import Plane, PlaneScene
from downslope.network.training import PICTURE, Insight, Training, data_box, insight, train
from downslope.optimizers import Array
from downslope.player.show import Show, chart_data, race_show
from downslope.races import Race
from downslope.surfaces import NetworkSurface


def network_show(race: Race) -> Show:
    scene, surface = race.scene, race.scene.terrain
    flat, traces = race.drawn()
    assert isinstance(surface, NetworkSurface) and isinstance(flat, PlaneScene)
    runs = [Run.of(scene, runner) for runner in scene.runners]
    trainings, insights = [train(run) for run in runs], [insight(run) for run in in_parts(runs)]
    charts = [*learning_curves(race), _plane_chart(flat, trainings)]
    layers = [
        _layer_chart(race, "spreads", _("Activations"), _("layer (spread of its outputs)"), insights),
        _layer_chart(race, "gradients", _("Gradients"), _("layer (length of its gradient)"), insights),
    ]
    low, high = np.transpose(data_box(surface))
    x, y = ((surface.data.inputs - low) / (high - low)).T.astype(np.float32)
    tiles = {"size": PICTURE, "x": x.copy(), "y": y.copy(), "classes": (surface.data.targets > 0).astype(np.uint8)}
    tiles["runners"] = [{"steps": each.steps, "frames": each.boundaries} for each in insights]
    show = race_show(flat, traces)
    for racer in show["runners"]:
        racer["arrival"] = None  # the scoreboard has no such column here
    show["words"] |= {"loss": _("true loss"), "hint2d": _plane_hint(flat)}
    return show | {
        "charts": [chart_data(chart, scene.runners) for chart in charts] + layers,
        "tiles": tiles,
        "start": None,
    }


def _plane_hint(flat: PlaneScene) -> str:
    if len({runner.batch_norm for runner in flat.runners}) == 1:
        return _("The paths, on one plane of the loss")
    if flat.shows_batch_norm:
        return _("The plane of the runners with batch normalisation")
    return _("The plane of the runners without batch normalisation")


def learning_curves(race: Race) -> list[Chart]:
    scene, trainings = race.scene, [trace.training for trace in race.traces if trace.training]
    key = _("{unit} (solid: training, dotted: validation)").format(unit=_(COSTS[scene.view.cost]))
    counts = [spent(scene, index, trace) for index, trace in enumerate(race.traces)]

    def lines(field: str, factor: float) -> list[Line]:
        return [
            Line(
                index, factor * getattr(each, field)[:, column], None if scene.view.cost == "steps" else counts[index],
                dashed=bool(column), mark=each.kept_step if column and scene.runners[index].patience else None,
            )
            for index, each in enumerate(trainings)
            for column in (0, 1)
        ]  # fmt: skip

    # A blow-up leaves the chart at the top.
    shown = np.concatenate([each.losses[each.losses <= 20 * max(each.losses[0].max(), 1)] for each in trainings])
    return [
        Chart("loss", _("Loss"), key, lines("losses", 1), loss_axis(shown)[1]),
        Chart("accuracy", _("Accuracy"), key, lines("accuracies", 100), {"range": [35, 102], "ticksuffix": "%"}),
    ]


@lru_cache(maxsize=48)
@np.errstate(all="ignore")
def _losses_on_plane(plane: Plane, training: Training) -> tuple[Array, Array]:
    chosen = np.unique(np.linspace(0, len(training.path) - 1, 60).astype(int))
    return training.path_steps[chosen].astype(np.int32), plane.value(plane.project(training.path[chosen]).T)


def _plane_chart(flat: PlaneScene, trainings: list[Training]) -> Chart:
    """Where the two lines part, the contours under a runner are not the ground that it is on."""
    lines = []
    for index, training in enumerate(trainings):
        if training.network.batch_norm == flat.shows_batch_norm:
            steps, losses = _losses_on_plane(flat.plane, training)
            lines += [Line(index, training.losses[:, 0].copy()), Line(index, losses, steps, dashed=True)]
    y_axis = log_axis(np.concatenate([line.y for line in lines]))
    return Chart("plane", _("Plane"), _("steps (solid: true loss, dotted: the plane's)"), lines, y_axis)


def _layer_chart(race: Race, field: str, title: str, x_title: str, insights: list[Insight]) -> Show:
    """Empty axes. The player draws each runner's profile over the layers, for the step that it shows."""
    values = np.concatenate([getattr(each, field) for each in insights])
    y_axis = log_axis(values[(values > 1e-36) & (values < 1e36)])
    chart = Chart(field, title, x_title, [], y_axis, {"range": [0.7, values.shape[1] + 0.3], "dtick": 1})
    profiles = [{"steps": each.steps, "values": getattr(each, field)} for each in insights]
    return chart_data(chart, race.scene.runners) | {"profiles": profiles}
