"""The scenes in which a method shines or fails. What is said of them comes from running them."""

import math

from downslope.analyses.races import RaceResult
from downslope.engine.costs import COSTS, arrival_costs
from downslope.i18n import _
from downslope.numerals import short_number
from downslope.optimizers import Demo, Optimizer
from downslope.scene import Scene, complete


def demo_scene(kind: type[Optimizer], demo: Demo) -> Scene:
    runners = [{"optimizer": kind.name, **demo.own}, demo.rival]
    return complete({"surface": demo.surface, "runners": runners, **demo.scene})


def summary(race: RaceResult) -> str:
    scene = race.scene
    never = _("not within {steps} steps").format(steps=scene.steps)
    results = [
        f"{runner.title} {never if math.isinf(cost) else short_number(cost, 7)}"
        for runner, cost in zip(scene.runners, arrival_costs(scene, race.traces), strict=True)
    ]
    words = _("To the goal, in {unit}: {results}")
    return words.format(unit=_(COSTS[scene.view.cost]), results=", ".join(results))
