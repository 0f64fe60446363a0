"""Changes to a scene that need more than setting a field: they also choose rates that work."""

from typing import Any

import numpy as np

from downslope.engine import Outcome, Run, run_batch
from downslope.scene import Runner, Scene

_RATES = np.array([float(f"{digit}e{power}") for power in range(-9, 4) for digit in (1, 2, 5)])


def with_working_rate(scene: Scene, runner: Runner) -> Runner:
    """The runner at a rate that makes a good picture: it gets there, and slowly enough to watch.

    This is a starting point, not tuning. Every round rate is tried, in one batch.
    """
    if "lr" not in runner.hyperparameters:
        return runner
    surface, steps = scene.terrain, min(scene.steps, 3000)
    run = Run.of(scene.but(steps=steps), runner)
    result = run_batch(run, varied={"lr": _RATES})
    first_loss = surface.loss.value(run.origin)
    is_tame = ~result.ended(Outcome.DIVERGED, Outcome.UNDEFINED) & (result.final_loss < first_loss)
    arrives = is_tame & np.isfinite(result.arrival)
    if scene.goal.kind == "minimum":
        # Past the first rate that blows up, a good result is luck.
        is_below_edge = np.cumsum(result.ended(Outcome.DIVERGED)) == 0
        is_tame &= is_below_edge
        stays = arrives & is_below_edge & result.ended(Outcome.MINIMUM)
        arrives = stays if stays.any() else arrives & is_below_edge
    if arrives.any():
        cost = np.where(arrives, np.abs(np.log(np.maximum(result.arrival, 1) / (steps / 3))), np.inf)
    elif is_tame.any():
        # The smallest rate that gets nearly all that there is to get.
        gain = np.where(is_tame, first_loss - result.final_loss, 0)
        cost = np.where(gain >= 0.9999 * gain.max(), _RATES, np.inf)
    else:
        return runner
    return runner.but(lr=float(_RATES[cost.argmin()]))


def with_surface(scene: Scene, surface: dict[str, Any]) -> Scene:
    """The same runners on new ground, from that surface's own start and at rates that work there."""
    moved = scene.but(surface=surface, domain=None, start=None, steps=None, goal=None).with_view(zoom=None)
    return moved.but(runners=[with_working_rate(moved, runner) for runner in moved.runners])


def with_new_runner(scene: Scene, optimizer: str) -> Scene:
    return scene.but(runners=[*scene.runners, with_working_rate(scene, Runner.checked(optimizer))])
