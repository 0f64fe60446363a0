"""What a race can be measured in. A line search hides many evaluations in one step, and a batch many examples."""

import numpy as np

from downslope.engine import Trace
from downslope.i18n import N_
from downslope.optimizers import Array
from downslope.scene import Scene

COSTS = {
    "steps": N_("steps"),
    "evaluations": N_("evaluations"),
    "examples": N_("examples seen"),
    "time": N_("simulated time"),
}


def offered(scene: Scene) -> list[str]:
    applies = {"examples": scene.surface.examples, "time": any(runner.has_workers for runner in scene.runners)}
    return [name for name in COSTS if applies.get(name, True) or name == scene.view.cost]


def spent(scene: Scene, runner: int, trace: Trace) -> Array:
    """The running total at each point of a trace. A unit of simulated time is one worker's evaluation."""
    if scene.view.cost == "steps":
        return np.arange(trace.steps + 1, dtype=np.int32)
    if scene.view.cost == "time" and trace.workers:
        return trace.workers.time
    evaluations: Array = trace.evaluations.sum(axis=1, dtype=float)
    if scene.view.cost == "examples":
        examples = scene.surface.examples or 1
        return evaluations * min(scene.runners[runner].batch or examples, examples)
    return evaluations
