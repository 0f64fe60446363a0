"""An update rule that was typed, as an optimizer. Each text gets a class, with its dials as fields.

The text is never run: the formula reader makes a graph of it, which `Rule.step` evaluates.
"""

import math
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar
from weakref import WeakValueDictionary

import numpy as np
from cachetools import cached

from downslope.errors import SceneError, UnreadableFormula, shortened
from downslope.i18n import N_
from downslope.optimizers import RATE, Array, Dial, Number, Objective, Optimizer, State, Step
from downslope.surfaces import FormulaError, Rule, read_rule

TYPED = "typed"
ANY_NUMBER = (-1e15, 1e15)
TINY = 1e-5  # a dial that starts below this guards a division, as epsilon does
SMALL = 0.1  # and one below this is a strength, which is tried in powers of ten
# Beside an optimizer's own attributes, these mean something to methods that take dials by name.
_ARGUMENTS = ("self", "index")


class UnreadableRule(UnreadableFormula):
    def __init__(self, typed: str, error: FormulaError) -> None:
        super().__init__(typed, error)
        self.field = "rule"

    at = SceneError.at  # a scene has one formula, but a rule belongs to one of its runners


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Typed(Optimizer, is_listed=False):
    """What all typed rules share. No method is generated, since a dial may be called `lambda`."""

    name = TYPED
    title = N_("Typed rule")
    idea = N_("A rule that was typed. It is read as mathematics, and never run as code.")
    typed_text: ClassVar[str]
    as_read: ClassVar[Rule]

    def __init__(self, /, **dials: Number) -> None:
        vars(self).update(self.as_read.dials, **dials)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Typed) and self._contents() == other._contents()

    def __hash__(self) -> int:
        return hash(self._contents())

    def __repr__(self) -> str:
        return f"Typed({self.typed_text!r}, {vars(self)})"

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process reads the text again."""
        return _rebuilt, (self.typed_text, vars(self))

    def _contents(self) -> tuple[object, ...]:
        return self.typed_text, *vars(self).values()

    def init(self, f: Objective, p: Array) -> State:
        return {name: np.zeros_like(p) for name in self.as_read.state}

    def step(self, f: Objective, p: Array, state: State, t: int) -> Step:
        vectors, values = self.as_read.step(f.grad, p, state, vars(self), t)
        if "rate" in values:  # it is charted for each axis
            values["rate"] = values["rate"] + np.zeros_like(p)
        return Step(vectors, {name: values[name] for name in state}, values)

    def rule(self) -> list[str]:
        return self.as_read.lines

    def as_text(self) -> str:
        return self.typed_text

    def definition(self) -> dict[str, str]:
        return {"rule": self.typed_text}


def typed_kind(text: Any, reserved: list[str]) -> type[Typed]:
    """The class for this text. No dial may have one of the `reserved` names."""
    if not isinstance(text, str):
        raise SceneError(N_("{value} should be text."), value=shortened(text)).at("rule")
    try:
        for name in read_rule(text).dials:
            if name in (*reserved, *_ARGUMENTS, *Typed.__annotations__) or hasattr(Typed, name):
                message = N_("“{text}” already means something to a runner. Rename that dial.")
                raise FormulaError(message, _place_of(name, text), text=name)
    except FormulaError as error:
        raise UnreadableRule(text, error) from None
    return _kind(text)


def _place_of(name: str, text: str) -> int | None:
    found = re.search(rf"\b{name}\b", text)
    return found.start() if found else None


@cached(WeakValueDictionary(), key=str, lock=threading.Lock())  # kept only while it is in use
def _kind(text: str) -> type[Typed]:
    rule = read_rule(text)
    rate_first = sorted(rule.dials, key=lambda name: name != _rate_of(rule))
    annotations = {name: Annotated[Number, _dial(rule, name)] for name in rate_first}
    body = {"__annotations__": annotations, "__module__": __name__, **rule.dials}
    body |= {"typed_text": text, "as_read": rule}
    kind = type("Typed", (Typed,), body, is_listed=False)
    return dataclass(frozen=True, init=False, repr=False, eq=False)(kind)


def _rebuilt(text: str, dials: Mapping[str, Number]) -> Typed:
    return _kind(text)(**dials)


def _rate_of(rule: Rule) -> str | None:
    """Where no dial is named like a rate, a lone one whose name says nothing is taken for it."""
    plain = [name for name, first in rule.dials.items() if first == 1]
    return rule.rate or (plain[0] if len(plain) == 1 else None)


def _dial(rule: Rule, name: str) -> Dial:
    """Its slider's range is judged by the value that it starts from."""
    first = rule.dials[name]
    dial = Dial(name, rule.symbols[name], ANY_NUMBER)
    if name == "lr":
        return RATE
    if name == _rate_of(rule):
        return replace(dial, usual=RATE.usual, scale="log")
    if 0 < first < TINY:
        return replace(dial, usual=(min(first, 1e-10), 1), scale="log")
    if 0 < first < SMALL:
        return replace(dial, usual=(TINY, 10), scale="log")
    if 0 <= first < 1:
        return replace(dial, usual=(0, max(first, 0.999)))
    reach = 10.0 ** math.ceil(math.log10(2 * abs(first)))
    return replace(dial, usual=(0 if first > 0 else -reach, reach))
