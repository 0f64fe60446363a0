"""One race at many settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from downslope.budget import in_parts
from downslope.engine import OUTCOMES, Run, run_batch
from downslope.engine.batch import in_chunks
from downslope.errors import SceneError, shortened, unknown_name
from downslope.i18n import N_
from downslope.optimizers import Array, Knob, knobs
from downslope.races import SceneLike, load_surface_scene
from downslope.scene import Runner
from downslope.scene.compare import MAX_MAP

_TREATMENTS = {
    "noise": Knob(N_("Noise σ"), usual=(1e-3, 100), scale="log"),
    "clip": Knob(N_("Clip at"), usual=(1e-3, 1000), scale="log"),
    "weight_decay": Knob(N_("Weight decay"), usual=(1e-4, 10), scale="log"),
}


@dataclass(frozen=True)
class Sweep:
    """Each array has an axis for the runners, and then one for each swept setting."""

    values: dict[str, Array]
    final_loss: Array  # at the last good point, also where the run diverged
    arrival: Array  # the first step that meets the goal, or infinity
    outcomes: Array  # of strings, as in `Outcome`


def sweepable(runner: Runner) -> dict[str, Knob]:
    own = {name: knob for name, knob in knobs(runner.kind).items() if knob.scale in ("linear", "log")}
    return own | {name: knob for name, knob in _TREATMENTS.items() if runner.kind.follows_gradient and name not in own}


def spaced(span: tuple[float, float], scale: str, count: int) -> Array:
    """Evenly over a range, and rounded, so that the value on screen is the value that ran."""
    exact = np.geomspace(*span, count) if scale == "log" else np.linspace(*span, count)
    return np.array([float(f"{value:.4g}") for value in exact])


def sweep(scene: SceneLike, **values: ArrayLike) -> Sweep:
    """Run every combination of the values. A runner that lacks a setting gives the same result for all of them."""
    scene = load_surface_scene(scene)
    axes = {name: _checked(scene.runners, name, given) for name, given in values.items()}
    shape = tuple(len(axis) for axis in axes.values())
    if not axes or math.prod(shape) > MAX_MAP**2:
        raise SceneError(N_("A sweep takes 1 to {limit} combinations, such as lr=[0.01, 0.1]."), limit=MAX_MAP**2)
    grid = dict(zip(axes, (each.ravel() for each in np.meshgrid(*axes.values(), indexing="ij")), strict=True))
    results = [_swept(Run.of(scene, runner), grid) for runner in in_parts(scene.runners)]
    final_loss, arrival, outcomes = (np.reshape(each, (-1, *shape)) for each in zip(*results, strict=True))
    return Sweep(axes, final_loss, arrival, np.array(OUTCOMES)[outcomes])


def _swept(run: Run, grid: Mapping[str, Array]) -> list[Array]:
    count, own = len(next(iter(grid.values()))), sweepable(run.runner).keys() & grid.keys()
    parts = in_chunks(
        lambda chunk: run_batch(run, varied={name: grid[name][chunk] for name in own}), count if own else 1
    )
    fields = ([getattr(part, field) for part in parts] for field in ("final_loss", "arrival", "outcomes"))
    return [np.broadcast_to(np.concatenate(field), count) for field in fields]


def _checked(runners: tuple[Runner, ...], name: str, given: ArrayLike) -> Array:
    takers = [runner for runner in runners if name in sweepable(runner)]
    if not takers:
        raise unknown_name(name, {each: None for runner in runners for each in sweepable(runner)})
    try:
        axis = np.array(given, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        axis = np.empty(0)
    if axis.ndim != 1 or not axis.size:
        raise SceneError(N_("{value} should be a list of numbers."), value=shortened(given)).at(name)
    for runner in takers:
        for extreme in (axis.min(), axis.max()):
            runner.but(**{name: float(extreme)})
    return axis


def stability_boundary(run: Run, other: str, values: Array) -> Array | None:
    """On a quadratic bowl, the largest stable rate at each value of another setting, where theory gives one."""
    runner, surface = run.runner, run.surface
    low, high = np.transpose(surface.domain[: surface.dimension])
    points = np.random.default_rng(0).uniform(low, high, (16, surface.dimension))
    with np.errstate(all="ignore"):
        hessians, gradients = surface.loss.hess(points.T), surface.loss.grad(points.T)
    hessian = hessians[..., 0]
    is_quadratic = np.allclose(hessians, hessian[..., None], rtol=1e-9, atol=0) and np.allclose(
        gradients - gradients[:, :1], hessian @ (points - points[0]).T, rtol=1e-7, atol=1e-9
    )
    if (
        not is_quadratic
        or runner.clip
        or runner.schedule
        or runner.batch
        or other == "clip"
        or np.linalg.eigvalsh(hessian)[0] <= 0
    ):
        return None
    varied = [runner.but(**{other: value}) for value in values.tolist()]
    limits = [each.rule.stability_limit() for each in varied]
    if None in limits:
        return None
    return np.asarray(limits / (np.linalg.eigvalsh(hessian)[-1] + np.array([each.added_decay for each in varied])))
