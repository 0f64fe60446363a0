"""The plane through weight space that best holds the paths: their first two principal components."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from downslope.budget import check_budget, in_parts
from downslope.engine import Outcome, Run, Trace
from downslope.i18n import _
from downslope.network.training import Training, train
from downslope.optimizers import Array
from downslope.scene import Scene
from downslope.surfaces import Box, CriticalPoint, Network, Surface

_SAMPLES = 40  # points of each path that the plane is fitted to


@dataclass(frozen=True, eq=False)
class Plane:
    """As a loss of two variables. Off the paths there are no running statistics, so it uses the training set's."""

    network: Network
    centre: Array
    directions: Array  # (2, weights), orthonormal
    shares: Array  # of the paths' variance, along each
    dimension = 2

    def project(self, weights: Array) -> Array:
        return np.asarray((weights - self.centre) @ self.directions.T)

    def value(self, p: Array) -> Array:
        points, losses = p.reshape(2, -1).T, []
        for index, point in enumerate(points):
            check_budget(index / len(points))
            losses.append(self.network.value(self.centre + point @ self.directions))
        return np.reshape(losses, p.shape[1:])


@dataclass(frozen=True, eq=False)
class PlaneSurface(Surface):
    resolution = 27

    def critical_points_in(self, box: Box) -> list[CriticalPoint]:
        return []  # those of a slice are not those of the network


@lru_cache(maxsize=8)
def plane_of(runs: tuple[Run, ...]) -> tuple[Plane, Box]:
    """For runs that share an architecture. One that diverged would be all there is to see, so it has no say."""
    trainings = [train(run) for run in runs]
    fitted = [each for each in trainings if each.outcome != Outcome.DIVERGED] or trainings
    samples = [each.path[np.linspace(0, len(each.path) - 1, _SAMPLES).astype(int)] for each in fitted]
    points = np.vstack(samples, dtype=float)
    centre = points.mean(axis=0)
    _left, sizes, directions = np.linalg.svd(points - centre, full_matrices=False)
    directions = directions[:2] * np.where(directions[:2] @ (points[0] - centre) > 0, -1, 1)[:, None]
    shares = sizes[:2] ** 2 / np.sum(sizes**2) if sizes.any() else np.array([1.0, 0.0])
    plane = Plane(trainings[0].network, centre, directions, shares)
    flat = np.vstack([plane.project(each.path) for each in fitted])
    margin = 0.2 * np.ptp(flat, axis=0) + 0.02 * np.ptp(flat) + 1e-3
    (left, bottom), (right, top) = (flat.min(axis=0) - margin).tolist(), (flat.max(axis=0) + margin).tolist()
    return plane, ((left, right), (bottom, top))


def alike(scene: Scene, batch_norm: bool) -> tuple[Run, ...]:
    return tuple(Run.of(scene, runner) for runner in scene.runners if runner.batch_norm == batch_norm)


def network_traces(scene: Scene) -> list[Trace]:
    """A trace's points are in the plane of its own architecture, and its losses are the true training losses."""
    trainings = [train(Run.of(scene, runner)) for runner in in_parts(scene.runners)]
    return [_trace(scene, each, plane_of(alike(scene, each.network.batch_norm))[0]) for each in trainings]


def _trace(scene: Scene, training: Training, plane: Plane) -> Trace:
    steps = np.arange(training.steps + 1)
    points = np.column_stack([np.interp(steps, training.path_steps, axis) for axis in plane.project(training.path).T])
    losses = training.losses[:, 0].copy()
    arrival = int(np.argmax(losses <= scene.goal.loss)) if losses.min() <= scene.goal.loss else None
    stopped_early = training.steps < scene.steps
    return Trace(points, losses, training.evaluations, training.outcome, arrival, stopped_early, {}, training=training)


class PlaneScene(Scene):
    """A network's scene with a plane for its ground, so that every figure of a race can draw it."""

    @cached_property
    def plane(self) -> Plane:
        return plane_of(alike(self.original, self.shows_batch_norm))[0]

    @property
    def frame(self) -> Box:
        return self.domain

    @property
    def original(self) -> Scene:
        return Scene.model_construct(**{**dict(self), "domain": self.surface.default_domain()})

    @property
    def shows_batch_norm(self) -> bool:
        wanted = {runner.batch_norm for runner in self.runners}
        return self.view.batch_norm_plane if len(wanted) == 2 else wanted.pop()

    @property
    def terrain(self) -> Surface:
        names = (_("component {number}: {share:.0%} of the variance").format(number=n + 1, share=share)
                 for n, share in enumerate(self.plane.shares))  # fmt: skip
        return _plane_surface(self.plane, self.domain, tuple(names))


@lru_cache(maxsize=8)
def _plane_surface(plane: Plane, domain: Box, axes: tuple[str, ...]) -> Surface:
    return PlaneSurface(plane, domain, axes, "")  # type: ignore[arg-type]  # it is only ever drawn


def on_plane(scene: Scene, traces: list[Trace]) -> tuple[Scene, list[Trace]]:
    """Runners of the other architecture have no place on this plane."""
    shown = PlaneScene.model_construct(**dict(scene)).shows_batch_norm
    flat = PlaneScene.model_construct(**{**dict(scene), "domain": plane_of(alike(scene, shown))[1]})
    return flat, [
        trace if runner.batch_norm == shown else replace(trace, points=np.full_like(trace.points, np.nan))
        for runner, trace in zip(scene.runners, traces, strict=True)
    ]
