"""The one line search that several methods share, and the frame that they fit into."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from .base import CURVATURE, N_, Array, Dial, Number, Objective, Optimizer, State, Step, dot
from .control import while_searching

C1 = 1e-4
MAX_TRIALS = 25
Flatness = Annotated[
    Number, Dial(N_("Slope left by the line search"), "c_2", (1e-12, 0.9999), (1e-6, 0.9), "log")
]

SEARCH = r"$alpha = \text{Wolfe}\left($at, $d\right)"
MOVE = "$p = $old_p + $alpha * $d"
SLOPE = r"$old_g = \nabla f($at)"


class Trial(NamedTuple):
    alpha: Array
    value: Array
    grad: Array
    slope: Array  # along the line

    def where(self, condition: Array, other: "Trial") -> "Trial":
        return Trial(
            *(np.where(condition, mine, its) for mine, its in zip(self, other, strict=True))
        )


class Bracket(NamedTuple):
    low: Trial  # the best trial so far
    high: Trial  # closes the bracket, once the search has gone too far
    alpha: Array  # to try next
    is_met: Array
    searching: Array


def wolfe_search(
    f: Objective, p: Array, d: Array, here: Trial, alpha: Array, c2: Number, searching: Array
) -> tuple[Trial, Array, list[Array]]:
    """Look along `d` for a point that is clearly lower, and clearly flatter: the strong Wolfe
    conditions.

    Returns the lowest point found, whether it meets them, and all the points tried. After Nocedal
    and Wright's algorithms 3.5 and 3.6, with masks so that each run of a batch goes its own way.
    """
    # A slope that never ends must not end the run.
    farthest = 10 * (1 + np.sqrt(dot(p, p))) / np.sqrt(dot(d, d))
    tried: list[Array] = []

    def advance(bracket: Bracket) -> Bracket:
        low, high, alpha, is_met, searching = bracket
        tried.append(p + alpha * d)
        grad = f.grad(tried[-1])
        trial = Trial(alpha, f.value(tried[-1]), grad, dot(grad, d))
        is_lower = (trial.value <= here.value + C1 * alpha * here.slope) & (trial.value < low.value)
        is_lower &= searching & np.isfinite(trial.slope)
        has_turned = is_lower & (trial.slope * np.sign(high.alpha - low.alpha) >= 0)
        high = trial.where(searching & ~is_lower, low.where(has_turned, high))
        low = trial.where(is_lower, low)
        is_met = is_met | (is_lower & (np.abs(trial.slope) <= -c2 * here.slope))
        alpha = np.where(
            np.isinf(high.alpha), np.minimum(3 * low.alpha, farthest), _interpolate(low, high)
        )
        searching = searching & ~is_met & (p + alpha * d != p + low.alpha * d).any(axis=0)
        return Bracket(low, high, alpha, is_met, searching)

    far = here._replace(alpha=np.full_like(here.slope, np.inf))
    first = Bracket(here, far, np.minimum(alpha, farthest), np.zeros_like(searching), searching)
    last = while_searching(advance, first, MAX_TRIALS)
    return last.low, last.is_met, tried


def _interpolate(low: Trial, high: Trial) -> Array:
    """The bottom of the cubic through both ends, kept inside the bracket.

    Failing that, the middle.
    """
    width = high.alpha - low.alpha
    d1 = low.slope + high.slope - 3 * (high.value - low.value) / width
    d2 = np.sign(width) * np.sqrt(d1 * d1 - low.slope * high.slope)
    share = 1 - (high.slope + d2 - d1) / (high.slope - low.slope + 2 * d2)
    alpha: Array = low.alpha + width * np.where(np.isfinite(share), np.clip(share, 0.02, 0.95), 0.5)
    return alpha


@dataclass(frozen=True)
class LineSearchMethod(Optimizer):
    """A subclass chooses the direction. The line search chooses how far to go."""

    family = CURVATURE
    follows_gradient = False

    c2: Flatness = 0.1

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
        parts, terms = self.direction(state, t)
        d = sum(parts.values(), np.zeros_like(p))
        here = Trial(np.zeros_like(p[0]), state["f"], state["g"], dot(state["g"], d))
        # A failure wipes the memory. After a second one, trying again would only repeat it.
        searching = (here.slope < 0) & (state["failures"] < 2)
        found, is_met, tried = wolfe_search(
            f, p, d, here, self.first_guess(state, d, here.slope), self.c2, searching
        )
        has_moved = found.alpha > 0
        vectors = {name: np.where(has_moved, found.alpha * part, 0) for name, part in parts.items()}
        new = {"f": found.value, "g": found.grad, "gain": state["f"] - found.value}
        new["failures"] = np.where(has_moved, 0, state["failures"] + 1)
        s, y = np.where(has_moved, found.alpha * d, 0), found.grad - state["g"]
        events = {
            N_(
                "The line search found nothing lower: a kink, or the limit of precision. The "
                "runner stays."
            ): searching & ~has_moved,
            N_(
                "The line search found no flat spot, so it took the lowest point that it tried."
            ): has_moved & ~is_met,
        }
        terms |= {"d": d, "alpha": found.alpha, "s": s, "y": y}
        return Step(
            vectors,
            new | self.learn(state, d, s, y),
            terms,
            {N_("line-search trials"): tried},
            events,
        )
