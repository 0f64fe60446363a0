"""The one loop that runs every rule, for one start or a batch."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from downslope.budget import check_budget
from downslope.engine.objective import FeltLoss
from downslope.optimizers import Array, Optimizer, Step, knobs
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
    kind: type[Optimizer]  # a user's rule can be redefined under the same name

    @staticmethod
    def of(scene: Scene, runner: Runner) -> "Run":
        return Run(scene.terrain, runner.unnamed(), scene.start, scene.steps, scene.seed, scene.goal, runner.kind)

    @property
    def origin(self) -> Array:
        return np.array(self.start[: self.surface.dimension], dtype=float)


@dataclass
class Walk:
    """Iterating over it takes the steps, and gives each new point with the `Step` that led there.

    `start` has shape (D,) or (D, B). `varied` replaces settings of the runner by arrays of shape (B,),
    and `seeds` gives each run of a batch its own luck.
    """

    run: Run
    start: Array
    varied: Mapping[str, Array] = field(default_factory=dict)
    seeds: Sequence[int] | None = None

    def __post_init__(self) -> None:
        run = self.run
        settings: dict[str, Any] = {**dict(run.runner), **self.varied}
        own = {name: settings[name] for name in knobs(run.runner.kind)}
        self.rule = run.runner.kind(**own)
        self._lr: Any = own.get("lr")
        self._shares = run.runner.schedule.shares(run.steps) if run.runner.schedule else None
        if "weight_decay" in own:
            settings["weight_decay"] = 0.0  # the rule does its own
        self.f = FeltLoss(run.surface, settings, self.seeds or [run.seed], batched=self.start.ndim > 1)

    def __iter__(self) -> Iterator[tuple[Array, Step]]:
        f, p = self.f, self.start
        pause = 32 if p.size < 100 else 2
        state = self.first_state = self.rule.init(f, p)
        for t in range(1, self.run.steps + 1):
            if not f.is_exact:
                f.begin(t)
            if self._shares is not None:
                self.rule = replace(self.rule, **{"lr": self._lr * self._shares[t - 1]})
            step = self.rule.step(f, p, state, t)
            for vector in step.vectors.values():
                p = p + vector
            state = step.state
            yield p, step
            if t % pause == 0:
                check_budget(t / self.run.steps)
