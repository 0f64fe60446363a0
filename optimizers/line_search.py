"""The frame for methods that choose a direction, and leave its length to a line search."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, ClassVar

import numpy as np

from .base import CURVATURE, N_, Array, Dial, Number, Objective, Optimizer, State, Step, choice, dot
from .step_lengths import Line, Trial, backtracking_search, exact_search, wolfe_search

SEARCHES = {
    "wolfe": N_("Wolfe search"),
    "backtracking": N_("backtracking"),
    "exact": N_("exact search"),
}
_SETTINGS = {"wolfe": {"c1", "c2"}, "backtracking": {"c1", "first_step", "shrink"}}

Flatness = Annotated[
    Number, Dial(N_("Slope left by the line search"), "c_2", (1e-12, 0.9999), (1e-6, 0.9), "log")
]
FirstStep = Annotated[
    Number, Dial(N_("First step to try"), r"\alpha_0", (1e-12, 1e9), (1e-3, 100), "log")
]
Shrink = Annotated[Number, Dial(N_("Factor of each retreat"), r"\tau", (1e-6, 0.99), (0.1, 0.9))]
Decrease = Annotated[
    Number, Dial(N_("Decrease that is asked for"), "c_1", (0, 0.9999), (1e-6, 0.5), "log")
]

MOVE = "$p = $old_p + $alpha * $d"
SLOPE = r"$old_g = \nabla f($at)"
STUCK = N_(
    "The line search found nothing lower: a kink, or the limit of precision. The runner stays."
)
NOT_FLAT = N_("The line search found no flat spot, so it took the lowest point that it tried.")


@dataclass(frozen=True)
class LineSearchMethod(Optimizer):
    """A subclass chooses the direction. The line search chooses how far to go."""

    family = CURVATURE
    added_later: ClassVar[tuple[str, ...]] = ("line_search", "first_step", "shrink", "c1")

    c2: Flatness = 0.1
    _: KW_ONLY
    line_search: Annotated[str, choice(N_("Line search"), SEARCHES)] = "wolfe"
    first_step: FirstStep = 1.0
    shrink: Shrink = 0.5
    c1: Decrease = 1e-4

    @property
    def follows_gradient(self) -> bool:
        return self.line_search not in SEARCHES

    def unused(self) -> set[str]:
        return {"c1", "c2", "first_step", "shrink"} - _SETTINGS.get(self.line_search, set())

    def direction(self, state: State, t: int) -> tuple[dict[str, Array], State]:
        """The named parts of the direction, and any values met on the way."""
        raise NotImplementedError

    def memory(self, p: Array) -> State:
        """What it knows before the first step."""
        return {}

    def learn(self, state: State, d: Array, s: Array, y: Array) -> State:
        """Its memory after a step `s` along `d` changed the gradient by `y`.

        After a failure both are zero.
        """
        return {}

    def first_guess(self, state: State, d: Array, slope: Array) -> Array:
        """Expect to gain as much as last time, or else try a step of length 1."""
        return np.where(state["gain"] > 0, -2.02 * state["gain"] / slope, 1 / np.sqrt(dot(d, d)))

    def init(self, f: Objective, p: Array) -> State:
        nothing = np.zeros_like(p[0])
        return {
            "f": f.value(p),
            "g": f.grad(p),
            "gain": nothing,
            "failures": nothing,
            **self.memory(p),
        }

    def step(self, f: Objective, p: Array, state: State, t: int) -> Step:
        return self.step_along(f, p, state, *self.direction(state, t))

    def step_along(
        self, f: Objective, p: Array, state: State, parts: dict[str, Array], terms: State
    ) -> Step:
        d = sum(parts.values(), np.zeros_like(p))
        line = Line(f, p, d, state["f"], state["g"])
        # A failure wipes the memory. After a second one, trying again would only repeat it.
        searching = (line.here.slope < 0) & (state["failures"] < 2)
        found, is_met = self.search(line, state, searching)
        has_moved = found.alpha > 0
        vectors = {name: np.where(has_moved, found.alpha * part, 0) for name, part in parts.items()}
        s, y = np.where(has_moved, found.alpha * d, 0), found.grad - state["g"]
        new = {"f": found.value, "g": found.grad, "gain": state["f"] - found.value}
        new["failures"] = np.where(has_moved, 0, state["failures"] + 1)
        terms |= {"d": d, "alpha": found.alpha, "s": s, "y": y}
        terms |= {"slope": line.here.slope, "trials": line.tried}
        probes = {N_("line-search trials"): [line.at(alpha) for alpha in line.tried]}
        events = {STUCK: searching & ~has_moved, NOT_FLAT: has_moved & ~is_met}
        return Step(vectors, new | self.learn(state, d, s, y), terms, probes, events)

    def search(self, line: Line, state: State, searching: Array) -> tuple[Trial, Array]:
        if self.line_search == "backtracking":
            return backtracking_search(line, self.first_step, self.shrink, self.c1, searching)
        guess = self.first_guess(state, line.d, line.here.slope)
        if self.line_search == "exact":
            return exact_search(line, guess, searching)
        return wolfe_search(line, guess, self.c1, self.c2, searching)

    def search_rule(self) -> str:
        if self.line_search == "exact":
            return r"$alpha = \text{argmin}_{r}\, f\left($at + r * $d\right)"
        name = "Wolfe" if self.line_search == "wolfe" else "Armijo"
        return rf"$alpha = \text{{{name}}}\left($at, $d\right)"
