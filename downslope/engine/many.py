"""Many runs that differ in their start, their seed or some settings. No histories are kept."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from downslope.engine.log import RunLog
from downslope.engine.loop import Loop
from downslope.engine.objective import NUMBERS
from downslope.engine.programs.in_place import InPlaceLoop, program_for_batch
from downslope.engine.recorder import NUMBERS_IN_A_BLOCK, Recording, record
from downslope.engine.run import Run
from downslope.engine.verdicts import Verdicts, judge
from downslope.optimizers import Array, dials_of
from downslope.progress import has_listener, in_parts

CHUNK = 32_768  # runs at a time: few enough to bound memory, and enough for threads to gain
MOST_THREADS = 4
Result = TypeVar("Result")


@dataclass(frozen=True)
class Endings(Verdicts):
    ends: Array  # (D, B): the last good points
    final_loss: Array
    steps: Array  # how many each run took
    kept: Array  # (kept steps, D, B)


def run_many(
    run: Run,
    starts: Array | None = None,
    varied: Mapping[str, Array] | None = None,
    *,
    seeds: Sequence[int] | None = None,
    keep: Collection[int] = (),
    is_timed: bool = True,
) -> Endings:
    """`starts` has shape (D, B), and each array in `varied` shape (B,). Either may be left out.

    They run as one batch where that is known to give what single runs give.
    """
    varied = varied or {}
    if starts is None:
        count = len(next(iter(varied.values()), seeds or [0]))
        starts = np.repeat(run.origin[:, None], count, axis=1)
    with np.errstate(all="ignore"):
        if can_batch(run, varied):
            recording = record(
                run, _batch_loop(run, starts, varied, seeds), keep, is_timed=is_timed
            )
        else:
            recording = _one_at_a_time(run, starts, varied, seeds, keep)
    return Endings(
        **vars(judge(run, recording)),
        ends=recording.end,
        final_loss=recording.final_loss,
        steps=recording.steps,
        kept=recording.kept,
    )


def can_batch(run: Run, varied: Collection[str]) -> bool:
    """Counts and switches change what a step does, so they cannot differ within a batch."""
    optimizer = run.runner.optimizer
    dials = dials_of(type(optimizer))
    are_numbers = all(
        dials[name].scale in ("linear", "log") if name in dials else name in NUMBERS
        for name in varied
    )
    return optimizer.takes_batches and run.problem.takes_batches and are_numbers


def _batch_loop(
    run: Run, starts: Array, varied: Mapping[str, Array], seeds: Sequence[int] | None
) -> Loop | InPlaceLoop:
    # A large batch is recorded a step at a time, so its points may be overwritten.
    if starts.size >= NUMBERS_IN_A_BLOCK and (program := program_for_batch(run, varied)):
        return InPlaceLoop(program, run, starts, varied, seeds)
    return Loop(run, starts, varied, seeds)


def _one_at_a_time(
    run: Run,
    starts: Array,
    varied: Mapping[str, Array],
    seeds: Sequence[int] | None,
    keep: Collection[int],
) -> Recording:
    recordings = []
    for index in in_parts(range(starts.shape[1])):
        single = run.with_settings(**{name: each[index].item() for name, each in varied.items()})
        single = replace(single, seed=seeds[index] if seeds else run.seed)
        loop = Loop(single, starts[:, index].copy())
        recordings.append(record(single, loop, keep, RunLog(single, loop)))
    return Recording.joined(recordings)


def in_chunks(work: Callable[[slice], Result], count: int) -> list[Result]:
    """Do `work` on each slice of `count` runs: side by side, unless progress is to be told."""
    chunks = [slice(first, first + CHUNK) for first in range(0, count, CHUNK)]
    if has_listener() or len(chunks) == 1:
        return [work(chunk) for chunk in in_parts(chunks)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, chunks))
