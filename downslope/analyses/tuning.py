"""Gives every runner the same search for its best settings."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from downslope.analyses.sweeps import spaced, sweepable
from downslope.budget import OverBudget, in_parts
from downslope.engine import Outcome, Run, run_batch
from downslope.engine.outcomes import meets_goal
from downslope.optimizers import Array
from downslope.scene import Runner, Scene

COARSE_TRIALS, FINE_TRIALS, SEEDS = 80, 40, 5
RATE_RANGE = (1e-7, 1e3)
_MOMENTA = (0.0, 0.5, 0.9, 0.99)


@dataclass(frozen=True)
class Tuned:
    settings: dict[str, float]
    ranges: dict[str, tuple[float, float]]
    trials: int
    seeds: int
    arrived: float  # the share of starts and seeds that reach the goal, and end there
    steps: float  # their mean; a run that never arrives counts as twice the race
    final_loss: float  # the mean
    key: tuple[float, ...]  # lower is better

    @property
    def on_edge(self) -> list[str]:
        """Settings for which a wider search might find better. No momentum at all is no such edge."""
        return [name for name, span in self.ranges.items() if self.settings[name] in span and self.settings[name]]


@dataclass(frozen=True)
class Tuning:
    scene: Scene
    measure: str
    results: list[Tuned]
    is_coarse: bool  # time ran out before the fine search, so nobody had one


def measure_of(scene: Scene) -> str:
    """Where there is no minimum, a lower final loss only means a wilder run."""
    return "steps" if scene.goal.kind == "leave" else scene.compare.measure


@lru_cache(maxsize=16)
def tune(scene: Scene) -> Tuning:
    measure, runs = measure_of(scene), [Run.of(scene, runner) for runner in scene.runners]
    results: list[Tuned] = []
    is_coarse = True
    for is_fine in in_parts([False, True]):
        if not is_fine:
            results = [coarse_search(run, run.origin[:, None], measure) for run in in_parts(runs)]
            continue
        with suppress(OverBudget):
            pairs = list(zip(runs, results, strict=True))
            results = [fine_search(run, run.origin[:, None], measure, best) for run, best in in_parts(pairs)]
            is_coarse = False
    runners = [runner.but(**best.settings) for runner, best in zip(scene.runners, results, strict=True)]
    return Tuning(scene.but(runners=runners), measure, results, is_coarse)


def coarse_search(run: Run, starts: Array, measure: str) -> Tuned:
    """A grid over the main setting, on a log scale, times four momenta if the rule has one."""
    main, momentum = _searched(run.runner)
    span = RATE_RANGE if main == "lr" else sweepable(run.runner)[main].usual
    if momentum is None:
        return _best(run, starts, measure, {main: spaced(span, "log", COARSE_TRIALS)}, {main: span})
    grid = np.meshgrid(spaced(span, "log", COARSE_TRIALS // len(_MOMENTA)), _MOMENTA, indexing="ij")
    ranges = {main: span, momentum: (_MOMENTA[0], _MOMENTA[-1])}
    return _best(run, starts, measure, {main: grid[0].ravel(), momentum: grid[1].ravel()}, ranges)


def fine_search(run: Run, starts: Array, measure: str, coarse: Tuned) -> Tuned:
    """A finer grid around the best so far."""
    main, momentum = _searched(run.runner)
    (low, high), centre = coarse.ranges[main], coarse.settings[main]
    near = (max(centre / 3, low), min(centre * 3, high))
    trials = {main: spaced(near, "log", FINE_TRIALS)}
    if momentum:
        memory = 1 - coarse.settings[momentum]  # momenta are spaced by how quickly they forget
        momenta = np.round(1 - np.geomspace(min(3 * memory, 1), max(memory / 3, 1 - _MOMENTA[-1]), 5), 3)
        grid = np.meshgrid(spaced(near, "log", FINE_TRIALS // 5), momenta, indexing="ij")
        trials = {main: grid[0].ravel(), momentum: grid[1].ravel()}
    fine = _best(run, starts, measure, trials, coarse.ranges)
    return replace(min(coarse, fine, key=lambda each: each.key), trials=coarse.trials + fine.trials)


def _searched(runner: Runner) -> tuple[str, str | None]:
    knobs = sweepable(runner)
    main = next(name for name, knob in knobs.items() if knob.scale == "log")
    return main, next((name for name in ("momentum", "beta1") if name in knobs), None)


@np.errstate(all="ignore")
def _best(
    run: Run, starts: Array, measure: str, trials: dict[str, Array], ranges: dict[str, tuple[float, float]]
) -> Tuned:
    """Every trial from every start under every seed, as one batch."""
    count, seeds = len(next(iter(trials.values()))), SEEDS if run.runner.is_random else 1
    repeats = starts.shape[1] * seeds
    result = run_batch(
        run,
        np.tile(np.repeat(starts, seeds, axis=1), count),
        {name: np.repeat(values, repeats) for name, values in trials.items()},
        seeds=[run.seed + n for n in range(seeds)] * (count * starts.shape[1]) if seeds > 1 else None,
    )
    has_failed = result.ended(Outcome.DIVERGED, Outcome.UNDEFINED)
    # Flying through the goal by luck is not arriving.
    stays = np.isfinite(result.arrival) & meets_goal(run.surface, run.goal, result.ends) & ~has_failed
    stays |= result.ended(Outcome.ESCAPED) & np.isfinite(result.arrival) & (run.goal.kind == "leave")
    failed, arrived, steps, loss = (
        each.reshape(count, repeats).mean(axis=1)
        for each in (has_failed, stays, np.where(stays, result.arrival, 2 * run.steps), result.final_loss)
    )
    # Among equally quick escapes the calmest is the one to watch, and the grid begins with the calmest.
    tie = np.where(arrived == 1, 0, loss) if run.goal.kind == "leave" else loss
    keys = np.nan_to_num([failed, steps, tie] if measure == "steps" else [failed, loss, steps], nan=np.inf)
    best = int(np.lexsort(keys[::-1])[0])
    settings = {name: float(values[best]) for name, values in trials.items()}
    return Tuned(
        settings,
        ranges,
        count,
        seeds,
        float(arrived[best]),
        float(steps[best]),
        float(loss[best]),
        tuple(keys[:, best]),
    )
