"""Builds a piece of a formula twice at once: as a node to compute, and as LaTeX to show.

Both come from the same call, so the echo on screen cannot disagree with what is computed.
"""

import math
import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

from .graph import Graph, Node

GREEK = dict(zip(
    ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "kappa", "lambda",
     "mu", "nu", "xi", "rho", "sigma", "tau", "phi", "chi", "psi", "omega"],
    "αβγδεζηθκλμνξρστφχψω", strict=True,
))  # fmt: skip
_GREEK_LATEX = {letter: f"\\{name} " for name, letter in GREEK.items()}

_PLAIN = [
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "asin",
    "acos",
    "atan",
    "asinh",
    "acosh",
    "atanh",
]
_PLAIN += ["exp", "expm1", "ln", "log1p", "sqrt", "cbrt", "abs", "sign", "floor", "ceil"]
_PLAIN += ["sigmoid", "softplus", "relu"]
_INVERSES = {
    "sec": "cos",
    "csc": "sin",
    "cot": "tan",
    "sech": "cosh",
    "csch": "sinh",
    "coth": "tanh",
}

# The fewest and the most arguments of each function.
FUNCTIONS = dict.fromkeys([*_PLAIN, *_INVERSES, "log2", "log10", "square"], (1, 1))
FUNCTIONS |= {
    "log": (1, 2),
    "pow": (2, 2),
    "atan2": (2, 2),
    "hypot": (2, 2),
    "max": (2, 99),
    "min": (2, 99),
}
SPELLINGS = {name: name for name in FUNCTIONS}
SPELLINGS |= {prefix + name[1:]: name for name in _PLAIN[6:12] for prefix in ("arc", "ar")}
SPELLINGS |= {"arctan2": "atan2", "fabs": "abs", "absolute": "abs", "sgn": "sign", "power": "pow"}
SPELLINGS |= {"maximum": "max", "minimum": "min", "fmax": "max", "fmin": "min", "expit": "sigmoid"}

_FENCES = {"sqrt": (r"\sqrt{", "}"), "cbrt": (r"\sqrt[3]{", "}"), "abs": (r"\left|", r"\right|")}
_FENCES |= {"floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}


class Binding(IntEnum):
    """How tightly a term holds together, which decides where it needs brackets."""

    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


class Term(NamedTuple):
    node: Node
    latex: str
    binding: Binding = Binding.ATOM

    def inside(self, binding: Binding) -> str:
        return self.latex if self.binding >= binding else rf"\left({self.latex}\right)"


def name_latex(name: str) -> str:
    stem, _, index = name.partition("_")
    stem = _GREEK_LATEX.get(stem, stem) if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    return f"{stem}_{{{index.replace('_', ',')}}}" if index else stem


class Terms:
    def __init__(self) -> None:
        self.graph = Graph()

    def number(self, value: float) -> Term:
        digits, _, exponent = repr(value).removesuffix(".0").partition("e")
        if exponent:
            return Term(
                self.graph.number(value), rf"{digits}\cdot 10^{{{int(exponent)}}}", Binding.PRODUCT
            )
        return Term(self.graph.number(value), digits)

    def named_constant(self, name: str) -> Term:
        value, latex = (math.e, "e") if name == "e" else (math.pi, r"\pi ")
        return Term(self.graph.number(value), latex)

    def symbol(self, name: str) -> Term:
        return Term(self.graph.symbol(name), name_latex(name))

    def add(self, a: Term, sign: str, b: Term) -> Term:
        node = self.graph.apply("add" if sign == "+" else "sub", a.node, b.node)
        return Term(node, f"{a.latex} {sign} {b.inside(Binding.PRODUCT)}", Binding.SUM)

    def negate(self, a: Term) -> Term:
        return Term(self.graph.apply("neg", a.node), f"-{a.inside(Binding.PRODUCT)}", Binding.SUM)

    def multiply(self, a: Term, b: Term) -> Term:
        right = b.inside(Binding.PRODUCT)
        left = (
            a.latex
            if a.binding == Binding.SUM and self._is_negation(a)
            else a.inside(Binding.PRODUCT)
        )
        dot = r" \cdot " if re.match(r"\d|\\frac", right) else r"\,"
        binding = Binding.SUM if left.startswith("-") else Binding.PRODUCT
        return Term(self.graph.apply("mul", a.node, b.node), left + dot + right, binding)

    def divide(self, a: Term, b: Term) -> Term:
        return Term(
            self.graph.apply("div", a.node, b.node),
            rf"\frac{{{a.latex}}}{{{b.latex}}}",
            Binding.POWER,
        )

    def power(self, a: Term, b: Term) -> Term:
        is_e = self.graph.constant(a.node) == math.e
        node = self.graph.apply("exp", b.node) if is_e else self.graph.apply("pow", a.node, b.node)
        return Term(node, f"{a.inside(Binding.ATOM)}^{{{b.latex}}}", Binding.POWER)

    def root(self, degree: Term, a: Term) -> Term:
        do, value = self.graph.apply, self.graph.constant(degree.node)
        inverse = do("div", self.graph.number(1), degree.node)
        if value is not None and value % 2 == 1:  # odd roots of negative numbers exist
            node = do("mul", do("sign", a.node), do("pow", do("abs", a.node), inverse))
        else:
            node = do("pow", a.node, inverse)
        return Term(node, rf"\sqrt[{{{degree.latex}}}]{{{a.latex}}}")

    def call(self, name: str, arguments: Sequence[Term]) -> Term:
        do: Callable[..., Node] = self.graph.apply
        nodes = [argument.node for argument in arguments]
        listed = rf"\left({', '.join(argument.latex for argument in arguments)}\right)"
        if name in ("square", "pow"):
            return self.power(arguments[0], arguments[1] if name == "pow" else self.number(2.0))
        if name in ("log2", "log10"):
            return self.call("log", [arguments[0], self.number(float(name[3:]))])
        if name == "log" and len(arguments) == 2:
            latex = rf"\log_{{{arguments[1].latex}}}\left({arguments[0].latex}\right)"
            return Term(do("div", do("ln", nodes[0]), do("ln", nodes[1])), latex, Binding.POWER)
        name = "ln" if name == "log" else name
        if name in _FENCES:
            return Term(do(name, *nodes), arguments[0].latex.join(_FENCES[name]))
        if name in _INVERSES:
            node = do("div", self.graph.number(1), do(_INVERSES[name], *nodes))
        elif name == "hypot":
            node = do("sqrt", do("add", *(do("mul", each, each) for each in nodes)))
        elif name in ("max", "min"):
            node = reduce(lambda a, b: do(name, a, b), nodes)
        else:
            node = do(name, *nodes)
        return Term(node, rf"\operatorname{{{name}}}{listed}", Binding.POWER)

    @staticmethod
    def _is_negation(a: Term) -> bool:
        """Whether a term of the loosest binding is `-u`, which needs no brackets in front of a
        factor.
        """
        return re.fullmatch(r"-[^+-]*", a.latex) is not None
