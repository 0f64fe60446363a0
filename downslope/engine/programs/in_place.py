"""Runs a program on a large batch, in a few arrays that are used again and again.

NumPy makes a new array for each result, and for a large batch that costs more than the arithmetic.
The operations are the rule's own, so the points are those of single runs, to the last bit.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from downslope.engine.chance import Stream, draws
from downslope.engine.programs.listing import JUMPS, Instruction, Listing, Slot, Unrecordable
from downslope.engine.programs.ordering import (
    depth_first,
    last_uses,
    reached_from,
    redirected,
    without_copies,
)
from downslope.engine.programs.recording import Program, Recorder, Series, SymbolicLoss, is_ours
from downslope.engine.run import Run
from downslope.optimizers import Array
from downslope.surfaces import Problem

CACHE_LINE = 64  # bytes


class _BatchRecorder(Recorder):
    def loss(self, listing: Listing) -> Problem:
        graph, output, variables = self.run.problem.expression  # type: ignore[attr-defined]
        return SymbolicLoss(listing, graph, output, variables, {})


def program_for_batch(run: Run, varied: Collection[str]) -> Program | None:
    """None where the plain loop is the only way, or as quick."""
    if not (is_ours(run) and hasattr(run.problem, "expression")):
        return None
    try:
        program = _BatchRecorder(run, varied).program()
    except Unrecordable:
        return None
    has_loops = any(each.operation in JUMPS for each in program.init + program.step)
    return None if has_loops else program


class InPlaceLoop:
    """It stands in for a `Loop`. Each point that it gives is overwritten two steps later."""

    def __init__(
        self,
        program: Program,
        run: Run,
        start: Array,
        varied: Mapping[str, Array],
        seeds: Sequence[int] | None,
    ) -> None:
        self.start = start
        self._program = program
        self._steps = run.steps
        self._seeds = seeds or [run.seed]

        # The new point goes beside the old one, which the recorder still needs.
        self._old = program.outputs["point"]
        self._new = [-1 - axis for axis in range(len(start))]
        beside = dict(zip(self._old, self._new, strict=True))
        self._step = without_copies(redirected(depth_first(program.step), beside))

        given = dict(zip(program.start, start, strict=True))
        given |= {slot: varied[name].astype(float) for name, slot in program.numbers.items()}
        differing = [*given, *self._old, *self._new]
        for series in program.series:
            if isinstance(series.source, Stream) and len(self._seeds) > 1:
                differing += series.slots.flat
        self._wide = reached_from(differing, program.init + self._step)

        self._arrays = given | {slot: np.array(x) for slot, x in program.constants.items()}
        for slot in [program.t, *(slot for each in program.series for slot in each.slots.flat)]:
            self._arrays[slot] = self._new_array(slot)

    def __iter__(self) -> Iterator[tuple[Array, None]]:
        program = self._program
        points = [_aligned(self.start.shape), _aligned(self.start.shape)]
        points[0][...] = points[1][...] = self.start  # a rule may never write to a coordinate
        self._place(*points)
        for call in self._calls(program.init, kept=last_uses(self._step)):
            call()
        odd_step = self._calls(self._step)
        self._place(*reversed(points))
        even_step = self._calls(self._step)

        series = [(each.slots, self._values(each)) for each in program.series]
        for t in range(1, self._steps + 1):
            self._arrays[program.t][...] = t
            for slots, values in series:
                rows = next(values).reshape(slots.size, -1)
                for slot, row in zip(slots.flat, rows, strict=True):
                    self._arrays[slot][...] = row.squeeze()
            for call in odd_step if t % 2 else even_step:
                call()
            yield points[t % 2], None

    def _place(self, old: Array, new: Array) -> None:
        self._arrays.update(zip(self._old + self._new, [*old, *new], strict=True))

    def _values(self, series: Series) -> Iterator[Array]:
        if isinstance(series.source, Stream):
            return draws(self._seeds, series.source, series.slots.shape, batched=True)
        return iter(series.source.shares(self._steps))

    def _new_array(self, slot: Slot) -> Array:
        """What is the same for all runs is worked out once."""
        return _aligned(self.start.shape[1:]) if slot in self._wide else np.empty(())

    def _calls(
        self, code: Sequence[Instruction], kept: Collection[Slot] = ()
    ) -> list[Callable[[], Any]]:
        """One for each instruction. An array is used again once its value is dead."""
        last_use = last_uses(code)
        reusable = self._wide - {*self._arrays, *kept}
        free: list[Array] = []
        calls: list[Callable[[], Any]] = []
        for index, (operation, target, inputs) in enumerate(code):
            arguments = [self._arrays[slot] for slot in inputs]
            dead = [slot for slot in reusable.intersection(inputs) if last_use[slot] == index]
            free += [self._arrays[slot] for slot in dead]
            if target not in self._arrays:
                can_reuse = free and target in self._wide
                self._arrays[target] = free.pop() if can_reuse else self._new_array(target)
            function = _NOT_UFUNCS.get(operation) or getattr(np, operation)
            calls.append(partial(function, *arguments, out=self._arrays[target]))
        return calls


def _aligned(shape: tuple[int, ...]) -> Array:
    """An empty array that begins on a cache line, which makes arithmetic a fifth quicker."""
    size = 8 * math.prod(shape)
    memory = np.empty(size + CACHE_LINE, np.uint8)
    first = -memory.ctypes.data % CACHE_LINE
    return memory[first : first + size].view(float).reshape(shape)


def _copy(a: Array, out: Array) -> None:
    out[...] = a


def _where(condition: Array, a: Array, b: Array, out: Array) -> None:
    out[...] = np.where(condition != 0, a, b)


_NOT_UFUNCS: dict[str, Callable[..., None]] = {"copy": _copy, "where": _where}
