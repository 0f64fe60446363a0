"""The scenes in which a method shines or fails. What is said of them comes from running them."""

import math

from downslope.costs import COSTS, spent
from downslope.engine import Outcome
from downslope.i18n import _
from downslope.optimizers import Demo, Optimizer
from downslope.races import Race
from downslope.scene import Scene


def demo_scene(kind: type[Optimizer], demo: Demo) -> Scene:
    runners = [{"optimizer": kind.name, **demo.own}, demo.rival]
    return Scene.checked({"surface": demo.surface, "runners": runners, **demo.scene})


def arrivals(race: Race) -> list[float]:
    """In the scene's own measure. Infinity for a run that never arrives, or only passes on its way to blowing up."""
    return [
        math.inf
        if trace.arrival is None or trace.outcome == Outcome.DIVERGED
        else float(spent(race.scene, index, trace)[trace.arrival])
        for index, trace in enumerate(race.traces)
    ]


def summary(race: Race) -> str:
    results = (
        f"{_(runner.kind.title)} {_('never') if math.isinf(arrival) else f'{arrival:g}'}"
        for runner, arrival in zip(race.scene.runners, arrivals(race), strict=True)
    )
    return _("To the goal, in {unit}: {results}").format(
        unit=_(COSTS[race.scene.view.cost]), results=", ".join(results)
    )
