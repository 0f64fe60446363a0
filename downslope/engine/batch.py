"""Many runs at once, keeping only how each one ended."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from downslope.engine.loop import Run, Walk
from downslope.engine.outcomes import OUTCOMES, Outcome, classify, is_sound, meets_goal
from downslope.optimizers import Array


@dataclass(frozen=True)
class Endings:
    ends: Array  # (D, B): the last good points
    final_loss: Array  # (B,)
    outcomes: Array  # (B,): indices into OUTCOMES
    arrival: Array  # (B,): the first step that meets the goal, or infinity

    def ended(self, *outcomes: Outcome) -> Array:
        return np.isin(self.outcomes, [OUTCOMES.index(outcome) for outcome in outcomes])


@np.errstate(all="ignore")
def run_batch(
    run: Run,
    starts: Array | None = None,
    varied: Mapping[str, Array] | None = None,
    watch: Callable[[Array], None] | None = None,
) -> Endings:
    """`starts` has shape (D, B), and each array in `varied` shape (B,). Either may be left out.

    `watch` is shown the points after each step.
    """
    surface, varied = run.surface, varied or {}
    if starts is None:
        starts = np.repeat(run.origin[:, None], len(next(iter(varied.values()))), axis=1)
    before, end, beyond = starts.copy(), starts.copy(), starts.copy()
    alive = is_sound(surface, starts)
    arrival = np.where(meets_goal(surface, run.goal, starts), 0, np.inf)
    for t, (p, _) in enumerate(Walk(run, starts, varied), start=1):
        np.copyto(beyond, p, where=alive)
        alive &= is_sound(surface, p)
        np.copyto(before, end, where=alive)
        np.copyto(end, p, where=alive)
        arrival[alive & (arrival > t) & meets_goal(surface, run.goal, p)] = t
        if watch:
            watch(p)
    return Endings(end, surface.loss.value(end), classify(surface, starts, before, end, beyond), arrival)
