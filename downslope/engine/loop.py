"""The one loop that runs every rule, for one start or a batch."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from downslope.engine.objective import PerturbedObjective
from downslope.engine.run import Run
from downslope.optimizers import Array, Step


class Loop:
    """Iterating takes the steps, and gives each new point with the `Step` that led there.

    `start` has shape (D,) or (D, B). In a batch, `varied` replaces settings of the runner by
    arrays of shape (B,), and `seeds` gives each run its own luck.
    """

    def __init__(
        self,
        run: Run,
        start: Array,
        varied: Mapping[str, Array] | None = None,
        seeds: Sequence[int] | None = None,
    ) -> None:
        runner = run.runner
        others = dict(varied or {})
        own = {name: others.pop(name) for name in runner.hyperparameters if name in others}
        schedule = runner.perturbations.schedule
        self.start = start
        self.steps = run.steps
        self.optimizer: Any = replace(runner.optimizer, **own)
        self.shares = schedule.shares(run.steps) if schedule else None
        self.objective = PerturbedObjective(
            run.problem, vars(runner.perturbations) | others, seeds or [run.seed], start.ndim > 1
        )
        self.first_state = self.optimizer.init(self.objective, start)

    def __iter__(self) -> Iterator[tuple[Array, Step]]:
        f = self.objective
        p = self.start
        state = self.first_state
        unscheduled = self.optimizer
        for t in range(1, self.steps + 1):
            if f.changes_each_step:
                f.begin_step(t, p)
            if self.shares is not None:
                self.optimizer = replace(unscheduled, lr=unscheduled.lr * self.shares[t - 1])
            step = self.optimizer.step(f, p, state, t)
            for vector in step.vectors.values():
                p = p + vector
            state = step.state
            yield p, step
