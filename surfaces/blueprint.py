"""What a built-in surface is made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from .base import Box, Point
from .formula import plain_name, read_formula
from .surface import Surface


@dataclass(frozen=True)
class Dial:
    """A number that shapes a surface."""

    title: str
    default: float
    allowed: tuple[float, float]
    scale: str = "linear"  # or "log", or "count"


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
