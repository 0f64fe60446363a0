"""What a built-in surface is made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .base import Box, Point
from .formula import plain_name, read_formula
from .surface import Surface


@dataclass(frozen=True)
class Dial:
    """A number that shapes a surface, or one of a few named choices."""

    title: str
    default: Any
    allowed: tuple[float, float] = (0, 0)
    scale: str = "linear"  # or "log", or "count"
    choices: Mapping[str, str] | None = None  # with their titles


@dataclass(frozen=True)
class Blueprint:
    """Most surfaces are just a formula, so what is shown is what is computed."""

    name: str
    title: str
    formula: str | Callable[[Mapping[str, float]], str]
    domain: Box
    start: Point
    steps: int = 300
    radius: float = 0.1  # of the goal, where there is a minimum
    dials: Mapping[str, Dial] = field(default_factory=dict)
    latex: str = ""  # only where the formula is too long to read

    def text(self, dials: Mapping[str, float]) -> str:
        return self.formula if isinstance(self.formula, str) else self.formula(dials)

    def build(self, dials: Mapping[str, float], domain: Box) -> Surface:
        return typed_surface(self.text(dials), dials, domain, self.latex)


def typed_surface(text: str, dials: Mapping[str, float], domain: Box, latex: str = "") -> Surface:
    formula = read_formula(text)
    return Surface(formula.loss(dials), domain, tuple(map(plain_name, formula.variables)), latex or formula.latex)
