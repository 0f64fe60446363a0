"""What is drawn over the picture on request: one runner's step in arrows, and the gradient field."""

from typing import Any

import numpy as np

from downslope.engine import Run
from downslope.engine.anatomy import Anatomy, Curvature, anatomy_of
from downslope.figures.data import sampled_gradients
from downslope.figures.relief import mode_of, region_of
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.scene import Scene
from downslope.surfaces import DataSurface, length

FAN = 24  # minibatch gradients, drawn on the scale of the true one
WINDOW = 25  # steps sent on each side of the playhead, so that the arrows follow a key at once


def inspected_step(scene: Scene, runner: int, playhead: int) -> Anatomy | None:
    """The step that leaves the playhead's point or, at the end, the last one."""
    steps = anatomy_of(Run.of(scene, scene.runners[runner]))
    return steps[min(playhead, len(steps) - 1)] if steps else None


@np.errstate(all="ignore")
def step_diagrams(scene: Scene, runner: int, playhead: int) -> dict[str, Any]:
    run = Run.of(scene, scene.runners[runner])
    steps = anatomy_of(run)
    first = max(min(playhead, len(steps)) - WINDOW, 0)
    shown = [] if mode_of(scene) == "3d" else steps[first : playhead + WINDOW]
    diagrams = [_diagram(scene, run, anatomy) for anatomy in shown]
    return {"runner": runner, "playhead": playhead, "first": first, "diagrams": diagrams, "magnify": scene.view.magnify}


def _diagram(scene: Scene, run: Run, anatomy: Anatomy) -> dict[str, Any]:
    loss, p = run.surface.loss, anatomy.before
    height = float(loss.value(p))

    def listed(points: Any) -> list[list[float]]:
        """On a curve, everything is drawn level with the runner."""
        return [[*point.tolist(), height][:2] for point in points if np.isfinite(point).all()]

    arrows, tail = [], p
    for name, vector in anatomy.step.vectors.items():
        if vector.any():
            arrows.append({"name": _(name), "role": "part", "points": listed([tail, tail + vector])})
        tail = tail + vector
    for name, points in anatomy.rule.asides(loss, p, anatomy.state).items():  # type: ignore[arg-type]
        arrows.append({"name": _(name), "role": "aside", "points": listed(points)})
    probes = [
        {"name": _(name), "points": listed(points), "closed": name == "simplex"}
        for name, points in (anatomy.step.probes or {}).items()
    ]
    downhill = -loss.grad(p)
    fan = np.empty((2, 0))
    if isinstance(run.surface, DataSurface) and (run.runner.batch or np.inf) < len(run.surface.data):
        fan = -sampled_gradients(run.surface, p, run.runner.batch or 1, FAN, run.seed + anatomy.t) / length(downhill)
    return {
        "fan": np.round(fan.T, 4).tolist() if np.isfinite(fan).all() else [],
        "origin": listed([p])[0],
        "arrows": arrows,
        "probes": probes,
        "downhill": [*np.nan_to_num(downhill / length(downhill)).tolist(), 0.0][:2],
        "lens": _lens(run, p) if scene.view.lens and len(p) == 2 else None,
    }


def _lens(run: Run, p: Array) -> dict[str, Any] | None:
    """The half-axes of a level curve of |H|, the longer of length 1. A short axis is a steep direction."""
    curvature = Curvature.at(run, p)
    if curvature is None or not curvature.eigenvalues.any():
        return None
    sizes = np.abs(curvature.eigenvalues)
    radii = np.where(sizes > 0, np.sqrt(sizes.min() / sizes), 1)
    return {"axes": (curvature.eigenvectors * radii).T.tolist(), "negative": (curvature.eigenvalues < 0).tolist()}


@np.errstate(all="ignore")
def gradient_field(scene: Scene) -> dict[str, Array] | None:
    """Downhill directions on a coarse grid."""
    if not scene.view.field or mode_of(scene) != "contours" or scene.surface.is_network:
        return None
    middles = [
        low + (high - low) * (np.arange(n) + 0.5) / n for (low, high), n in zip(region_of(scene), (24, 17), strict=True)
    ]
    points = np.array(np.meshgrid(*middles)).reshape(2, -1)
    loss = scene.terrain.loss
    downhill = np.where(np.isfinite(loss.value(points)), -loss.grad(points), np.nan)
    downhill /= length(downhill)
    return {"x": points[0], "y": points[1], "dx": downhill[0], "dy": downhill[1]}
