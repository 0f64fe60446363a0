"""Chooses a first rate for a runner: one that works, and makes a good picture."""

import numpy as np

from downslope.engine import Outcome, Run, run_batch, trace_of
from downslope.network.training import train
from downslope.optimizers import Array
from downslope.scene import Runner, Scene
from downslope.scene.runner import DATA_SETTINGS, NETWORK_SETTINGS
from downslope.surfaces import length

_RATES = np.array([float(f"{digit}e{power}") for power in range(-12, 5) for digit in (1, 2, 5)])


def with_working_rate(scene: Scene, runner: Runner) -> Runner:
    """The runner at a rate that makes a good picture: it gets there calmly, and slowly enough to watch.

    This is a starting point, not tuning. Every round rate is tried, in one batch.
    """
    if scene.surface.is_network:
        return _with_rate_that_trains(scene, runner)
    surface, steps = scene.terrain, min(scene.steps, 3000)
    runner = runner.but(**runner.kind.sized_for(surface.diagonal, np.median(surface.samples) - surface.samples[0]))
    if not runner.has_rate:
        return runner
    run = Run.of(scene.but(steps=steps), runner)
    centre = np.mean(scene.frame[: surface.dimension], axis=1, keepdims=True)
    farthest, longest_step = np.zeros((2, _RATES.size))
    previous = run.origin[:, None]

    def watch(t: int, p: Array) -> None:
        nonlocal previous
        np.fmax(farthest, length(p - centre), out=farthest)
        np.fmax(longest_step, length(p - previous), out=longest_step)
        previous = p

    result = run_batch(run, varied={"lr": _RATES}, watch=watch)
    gain = surface.loss.value(run.origin) - result.final_loss
    good = ~result.ended(Outcome.DIVERGED, Outcome.UNDEFINED) & (gain > 0)
    if not good.any():
        return runner

    def prefer(quality: Array) -> None:
        good[:] = good & quality if (good & quality).any() else good

    if scene.goal.kind != "leave":
        prefer(farthest <= max(0.55 * surface.diagonal, length(run.origin[:, None] - centre)[0]))
        prefer(longest_step < surface.diagonal / 4)
    prefer(np.isfinite(result.arrival))
    if scene.goal.kind == "minimum":
        prefer(result.ended(Outcome.MINIMUM))
    prefer(result.arrival <= max(steps / 2, result.arrival[good].min()))
    if np.isinf(result.arrival[good]).all():
        prefer(gain >= 0.9999 * gain[good].max())
    return runner.but(lr=float(_RATES[good].min()))


def has_working_rate(scene: Scene, runner: Runner) -> bool:
    run = Run.of(scene, runner)
    outcome = train(run).outcome if scene.surface.is_network else trace_of(run).outcome
    return outcome not in (Outcome.DIVERGED, Outcome.UNDEFINED, Outcome.FLAT)


def with_new_runner(scene: Scene, optimizer: str) -> Scene:
    """On data it gets the first runner's batches and first weights, so that only the rule differs."""
    runner, first = Runner.checked(optimizer), scene.runners[0]
    shared = NETWORK_SETTINGS + (DATA_SETTINGS if runner.kind.follows_gradient else ())
    runner = runner.but(**{field: getattr(first, field) for field in shared})
    return scene.but(runners=[*scene.runners, with_working_rate(scene, runner)])


def _with_rate_that_trains(scene: Scene, runner: Runner) -> Runner:
    if not runner.has_rate:
        return runner
    short = scene.but(steps=min(scene.steps, 80))
    trials = [runner.but(lr=lr) for lr in (1e-3, 1e-2, 0.1, 1.0)]
    return min(trials, key=lambda trial: train.__wrapped__(Run.of(short, trial)).losses[-20:, 0].max())
