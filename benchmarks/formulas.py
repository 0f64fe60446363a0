"""Typed Rosenbrock against a hand-written gradient, and the cost of long formulas."""

import tracemalloc
from contextlib import suppress
from dataclasses import replace

import numpy as np

from benchmarks.race import SCENE
from benchmarks.timing import best_times, rosenbrock, rosenbrock_gradient
from downslope.engine import Run, trace_of
from downslope.surfaces import FormulaError, Problem, read_formula

typed = SCENE.but(surface={"formula": "(1-x)² + 100(y-x²)²"})


class ByHand(Problem):
    dimension = 2
    names = typed.problem.names
    has_hessian = True
    value = staticmethod(rosenbrock)
    grad = staticmethod(rosenbrock_gradient)
    hess = staticmethod(typed.problem.hess)


def racing_on(problem):
    runs = [replace(Run.of(typed, runner), problem=problem) for runner in typed.runners]
    return lambda: [trace_of.__wrapped__(run) for run in runs]


ours, theirs = best_times(racing_on(typed.problem), racing_on(ByHand()))
print(
    f"Typed {ours * 1e3:.0f} ms, hand-written {theirs * 1e3:.0f} ms: {ours / theirs:.2f}× its time"
)


def reading(text):
    def read():
        with suppress(FormulaError):
            read_formula.__wrapped__(text).loss().hess(np.ones((2, 100)))

    return read


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


short, long = (
    "".join(f"sin(x y+{n + 100}+" for n in range(depth)) + "x" + ")" * depth for depth in (10, 100)
)
times = best_times(
    reading(short), reading(long), reading("(" * 999 + "x" + ")" * 999), reading("x+" * 10**6)
)
print(f"{len(long) / len(short):.1f}× the length: {times[1] / times[0]:.1f}× the time, ", end="")
print(f"{peak_memory(reading(long)) / peak_memory(reading(short)):.1f}× the memory")
print(
    f"Refusing too deep a formula: {times[2] * 1e3:.1f} ms; too long a one: {times[3] * 1e3:.2f} ms"
)
