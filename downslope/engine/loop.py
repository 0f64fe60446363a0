"""The one loop that runs every rule, for one start or a batch."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from downslope.budget import check_budget
from downslope.engine.objective import FeltLoss
from downslope.optimizers import Array, Step, knobs
from downslope.scene import Goal, Runner, Scene
from downslope.surfaces import Point, Surface

LIMIT = 1e8  # a run ends when a coordinate passes it


@dataclass(frozen=True)
class Run:
    """All that determines one runner's path and result. Equal runs share one trace."""

    surface: Surface
    runner: Runner
    start: Point
    steps: int
    seed: int
    goal: Goal

    @staticmethod
    def of(scene: Scene, runner: Runner) -> "Run":
        return Run(scene.terrain, runner.unnamed(), scene.start, scene.steps, scene.seed, scene.goal)

    @property
    def origin(self) -> Array:
        return np.array(self.start[: self.surface.dimension], dtype=float)


@dataclass
class Walk:
    """Iterating over it takes the steps, and gives each new point with the `Step` that led there.

    `start` has shape (D,) or (D, B). `varied` replaces settings of the runner by arrays of shape (B,).
    """

    run: Run
    start: Array
    varied: Mapping[str, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        run = self.run
        settings: dict[str, Any] = {**dict(run.runner), **self.varied}
        self.rule = run.runner.kind(**{name: settings[name] for name in knobs(run.runner.kind)})
        self.f = FeltLoss(run.surface.loss, settings, run.seed, run.steps)

    def __iter__(self) -> Iterator[tuple[Array, Step]]:
        rule, f, p = self.rule, self.f, self.start
        state = rule.init(f, p)
        for t in range(1, self.run.steps + 1):
            f.t = t
            step = rule.step(f, p, state, t)
            for vector in step.vectors.values():
                p = p + vector
            state = step.state
            yield p, step
            if t % 32 == 0:
                check_budget()
