"""One run with its whole history. Figures, the player and exports read only these."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np

from downslope.engine.loop import LIMIT, Run, Walk
from downslope.engine.outcomes import OUTCOMES, Outcome, classify, is_sound, meets_goal
from downslope.optimizers import Array
from downslope.scene import Runner


@dataclass(frozen=True, eq=False)
class Trace:
    points: Array  # (steps + 1, 2); row 0 is the start
    losses: Array  # (steps + 1,)
    evaluations: Array  # (steps + 1, 3): running counts of the loss, the gradient and the Hessian
    outcome: Outcome
    arrival: int | None  # the first step that meets the goal
    stopped_early: bool
    events: dict[str, int]  # what the rule had to report, with the first step on which it did
    average: Array | None = None  # Polyak's, shaped like `points`. It is never fed back.
    average_losses: Array | None = None

    def __post_init__(self) -> None:
        for array in (self.points, self.losses, self.evaluations):
            array.flags.writeable = False  # visitors share traces through the cache

    @property
    def steps(self) -> int:
        return len(self.points) - 1


@lru_cache(maxsize=128)
@np.errstate(all="ignore")
def trace_of(run: Run) -> Trace:
    walk, surface = Walk(run, run.origin), run.surface
    f, history, counts = walk.f, [walk.start], [0, 0, 0]
    events: dict[str, int] = {}
    for t, (p, step) in enumerate(walk, start=1):
        history.append(p)
        if step.events:
            events |= {sentence: t for sentence, happened in step.events.items() if happened and sentence not in events}
        counts += f.values, f.grads, f.hessians
        # Checking every step would cost as much as the step. What ran past the end is cut off below.
        if t % 128 == 0 and not np.abs(p).max() <= LIMIT:
            break
    visited = np.array(history).T
    sound = is_sound(surface, visited)
    count = len(history) if sound.all() else int(sound.argmin())
    path = visited[:, :count]
    ends = (visited[:, [index]] for index in (0, max(count - 2, 0), count - 1, min(count, len(history) - 1)))
    arrived = meets_goal(surface, run.goal, path)
    average = _average(path, run.runner) if run.runner.average else None
    return Trace(
        points=two_columns(path),
        losses=surface.loss.value(path),
        evaluations=np.array(counts, dtype=np.int32).reshape(-1, 3)[:count],
        outcome=OUTCOMES[classify(surface, *ends)[0]],
        arrival=int(arrived.argmax()) if arrived.any() else None,
        stopped_early=count < len(history),
        events={sentence: t for sentence, t in events.items() if t <= count},
        average=None if average is None else two_columns(average),
        average_losses=None if average is None else surface.loss.value(average),
    )


def _average(path: Array, runner: Runner) -> Array:
    if runner.average == "uniform":
        return np.asarray(path.cumsum(axis=1) / np.arange(1, path.shape[1] + 1))
    decay = runner.average_decay
    return np.array(list(accumulate(path.T, lambda mean, p: decay * mean + (1 - decay) * p))).T


def two_columns(p: Array) -> Array:
    """Points as rows of (x, y). A loss of one variable leaves y at 0."""
    return np.stack([p[0], p[1] if len(p) > 1 else np.zeros_like(p[0])], axis=-1)
