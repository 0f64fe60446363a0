"""From a problem's weights to the screen: a curve, the plane itself, or two principal components."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from downslope.engine import Outcome, Run, Trace, trace_of
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.progress import in_parts
from downslope.surfaces import Landscape, Problem

SAMPLES = 40  # points of each path that a plane is fitted to
MARGIN = 0.2  # around the paths, as a share of their extent


class Plane(Problem):
    """A slice through another problem. Its critical points are not that problem's."""

    dimension = 2
    resolution = 27

    def __init__(self, whole: Problem, centre: Array, directions: Array, shares: Array) -> None:
        self.whole = whole
        self.centre = centre
        self.directions = directions  # (2, weights), orthonormal
        self.shares = shares  # of the paths' variance, along each

    def value(self, p: Array) -> Array:
        points = p.reshape(2, -1).T
        losses = [
            self.whole.value(self.centre + at @ self.directions) for at in in_parts(list(points))
        ]
        return np.reshape(losses, p.shape[1:])


@dataclass(frozen=True, eq=False)
class Projection:
    landscape: Landscape  # what is drawn beneath the paths
    plane: Plane | None = None  # None where the picture's coordinates are the weights themselves

    @property
    def is_curve(self) -> bool:
        return self.landscape.problem.dimension == 1

    @property
    def axis_titles(self) -> tuple[str, ...]:
        if self.plane is None:
            return self.landscape.problem.names
        title = _("component {number}: {share:.0%} of the variance")
        shares = enumerate(self.plane.shares, start=1)
        return tuple(title.format(number=number, share=share) for number, share in shares)

    def holds(self, run: Run) -> bool:
        return self.plane is None or run.problem is self.plane.whole

    def place(self, weights: Array) -> Array:
        """Rows of weights, as rows of the picture's coordinates."""
        if self.plane is None:
            return weights
        return np.asarray((weights - self.plane.centre) @ self.plane.directions.T)

    def at_every_step(self, trace: Trace) -> Array:
        """Where only every few steps were kept, the path is straight between them."""
        places = self.place(trace.weights)
        if len(places) == trace.steps + 1:
            return places
        steps = np.arange(trace.steps + 1)
        return np.column_stack([np.interp(steps, trace.kept_steps, axis) for axis in places.T])


@lru_cache(maxsize=8)
def principal_plane(runs: tuple[Run, ...]) -> Projection:
    """The plane that best holds the paths. One that diverged would be all there is to see."""
    traces = [trace_of(run) for run in runs]
    paths = [trace.weights for trace in traces if trace.outcome != Outcome.DIVERGED]
    paths = paths or [trace.weights for trace in traces]
    points = np.vstack([path[np.linspace(0, len(path) - 1, SAMPLES).astype(int)] for path in paths])
    centre = points.mean(axis=0)
    _left, sizes, directions = np.linalg.svd(points - centre, full_matrices=False)
    directions = directions[:2]
    directions[directions @ (points[0] - centre) > 0] *= -1  # so that paths run left to right
    shares = sizes[:2] ** 2 / np.sum(sizes**2) if sizes.any() else np.array([1.0, 0.0])

    places = np.vstack([(path - centre) @ directions.T for path in paths])
    margin = MARGIN * (np.ptp(places, axis=0) + np.ptp(places) / 10) + 1e-3
    left, bottom = (places.min(axis=0) - margin).tolist()
    right, top = (places.max(axis=0) + margin).tolist()
    plane = Plane(runs[0].problem, centre, directions, shares)
    return Projection(Landscape(plane, ((left, right), (bottom, top))), plane)
