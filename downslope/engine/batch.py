"""Many runs at once, keeping only how each one ended."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np

from downslope.budget import has_budget, in_parts
from downslope.engine.loop import LIMIT, Run, Walk
from downslope.engine.outcomes import OUTCOMES, Outcome, classify, is_sound, meets_goal
from downslope.optimizers import Array

CHUNK = 32_768  # runs at a time: few enough to bound memory, enough for threads to gain from NumPy releasing the lock
Result = TypeVar("Result")


@dataclass(frozen=True)
class Endings:
    ends: Array  # (D, B): the last good points
    final_loss: Array  # (B,)
    outcomes: Array  # (B,): indices into OUTCOMES
    arrival: Array  # (B,): the first step that meets the goal, or infinity
    steps: Array  # (B,): how many each run took

    def ended(self, *outcomes: Outcome) -> Array:
        return np.isin(self.outcomes, [OUTCOMES.index(outcome) for outcome in outcomes])


@np.errstate(all="ignore")
def run_batch(
    run: Run,
    starts: Array | None = None,
    varied: Mapping[str, Array] | None = None,
    *,
    seeds: Sequence[int] | None = None,
    watch: Callable[[int, Array], None] | None = None,
    timed: bool = True,
) -> Endings:
    """`starts` has shape (D, B), and each array in `varied` shape (B,). Either may be left out.

    `watch` is shown each step's number and points, those of ended runs included.
    With `timed` off, arrivals are not looked for.
    """
    varied = varied or {}
    if starts is None:
        starts = np.repeat(run.origin[:, None], len(next(iter(varied.values()), seeds or [0])), axis=1)
    ledger = _Ledger(run, starts, timed)
    points = (p for p, _ in Walk(run, starts, varied, seeds))
    # A small batch is checked many steps at a time, or checking would cost more than stepping.
    while ledger.alive.any() and (block := list(islice(points, max(1, min(64, 8192 // starts.shape[1]))))):
        if watch:
            for t, p in enumerate(block, start=ledger.t + 1):
                watch(t, p)
        ledger.add(block)
    return ledger.close()


def in_chunks(work: Callable[[slice], Result], count: int) -> list[Result]:
    """Do `work` on each slice of `count` runs. NumPy lets threads run side by side; a shared server keeps to one."""
    chunks = [slice(first, first + CHUNK) for first in range(0, count, CHUNK)]
    if has_budget() or len(chunks) == 1:
        return [work(chunk) for chunk in in_parts(chunks)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        return list(pool.map(work, chunks))


class _Ledger:
    """Notes when each run arrives, and its last three points when it ends."""

    def __init__(self, run: Run, starts: Array, timed: bool) -> None:
        self.run, self.starts, self.t = run, starts, 0
        self.alive = is_sound(run.surface, starts)
        self.waiting = self.alive & timed
        self.arrival, self.steps = np.full(self.alive.shape, np.inf), np.zeros(self.alive.shape, int)
        self.recent = [starts, starts]
        self.last = np.stack([starts] * 3)  # before the end, the end, and beyond it
        self._note_arrivals(starts[:, None], self.alive[None], first_step=0)

    def add(self, block: list[Array]) -> None:
        surface = self.run.surface
        p = block[0][:, None] if len(block) == 1 else np.stack(block, axis=1)
        good = self.alive[None]
        if not (surface.loss.is_finite_within(LIMIT) and p.min() >= -LIMIT and p.max() <= LIMIT):
            good = is_sound(surface, p) & self.alive
            good = np.logical_and.accumulate(good) if len(block) > 1 else good
            if (ending := np.flatnonzero(self.alive & ~good[-1])).size:
                history = np.array([each[:, ending] for each in self.recent + block])
                taken = good[:, ending].sum(axis=0)
                for offset in range(3):
                    self.last[offset][:, ending] = history[taken + offset, :, np.arange(ending.size)].T
                self.steps[ending] = self.t + taken
            self.alive = good[-1]
        self._note_arrivals(p, good, first_step=self.t + 1)
        self.recent, self.t = (self.recent + block)[-2:], self.t + len(block)

    def close(self) -> Endings:
        surface = self.run.surface
        before, end, beyond = np.where(self.alive, [*self.recent, self.recent[-1]], self.last)
        outcomes = classify(surface, self.starts, before, end, beyond)
        return Endings(end, surface.loss.value(end), outcomes, self.arrival, np.where(self.alive, self.t, self.steps))

    def _note_arrivals(self, p: Array, good: Array, first_step: int) -> None:
        if self.waiting.any():
            met = meets_goal(self.run.surface, self.run.goal, p) & good & self.waiting
            arriving = np.flatnonzero(met.any(axis=0))
            self.arrival[arriving] = first_step + met[:, arriving].argmax(axis=0)
            self.waiting[arriving] = False
