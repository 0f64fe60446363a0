"""One run with its whole history. Figures, the player and exports read only these."""

import threading
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache, cached

from downslope.engine.loop import LIMIT, Run, Walk
from downslope.engine.outcomes import OUTCOMES, Outcome, classify, is_sound, meets_goal
from downslope.optimizers import Array, State
from downslope.scene import Runner

if TYPE_CHECKING:
    from downslope.network.training import Training


@dataclass(frozen=True, eq=False)
class Workers:
    """The simulated workers of a distributed rule, at each point of its path."""

    time: Array  # (steps + 1,)
    places: Array  # (steps + 1, workers, 2)
    staleness: Array  # (steps + 1, workers): steps since each last saw the shared point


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
    workers: Workers | None = None
    training: "Training | None" = None  # of a network

    def __post_init__(self) -> None:
        for array in (self.points, self.losses, self.evaluations):
            array.flags.writeable = False  # visitors share traces through the cache

    @property
    def steps(self) -> int:
        return len(self.points) - 1


def _bytes_of(trace: Trace) -> int:
    return 10_000 + 3 * trace.points.nbytes + (2 * trace.workers.places.nbytes if trace.workers else 0)


@cached(LRUCache(64_000_000, getsizeof=_bytes_of), lock=threading.Lock())
@np.errstate(all="ignore")
def trace_of(run: Run) -> Trace:
    walk, surface = Walk(run, run.origin), run.surface
    f, history, counts = walk.f, [walk.start], [0, 0, 0]
    events: dict[str, int] = {}
    has_workers, states = run.runner.has_workers, []
    for t, (p, step) in enumerate(walk, start=1):
        history.append(p)
        if has_workers:
            states.append({name: step.state[name] for name in ("time", "copies", "read_at")})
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
        workers=_workers([walk.first_state, *states][:count]) if has_workers else None,
    )


def _workers(states: list[State]) -> Workers:
    time, copies, read_at = (np.array([state[name] for state in states]) for name in ("time", "copies", "read_at"))
    return Workers(time, two_columns(np.moveaxis(copies, -1, 0)), np.arange(len(states))[:, None] - read_at)


def _average(path: Array, runner: Runner) -> Array:
    if runner.average == "uniform":
        return np.asarray(path.cumsum(axis=1) / np.arange(1, path.shape[1] + 1))
    decay = runner.average_decay
    return np.array(list(accumulate(path.T, lambda mean, p: decay * mean + (1 - decay) * p))).T


def two_columns(p: Array) -> Array:
    """Points as rows of (x, y). A loss of one variable leaves y at 0."""
    return np.stack([p[0], p[1] if len(p) > 1 else np.zeros_like(p[0])], axis=-1)
