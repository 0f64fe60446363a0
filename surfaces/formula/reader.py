"""From typed text to a `Formula`: which names are variables, which are dials, and the echo."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from ..base import N_, FormulaError
from .graph import Graph, Node
from .parser import Parser, defined
from .statements import Outline, outline, third_variable
from .tape import FormulaLoss
from .terms import Term, Terms, name_latex
from .tokens import Token, tokenize
from .words import ambiguous, resolve

MAX_DIALS = 12
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class Formula:
    variables: tuple[str, ...]
    dials: Mapping[str, float]  # with the values that they start from
    latex: str
    graph: Graph
    output: Node

    def loss(self, dials: Mapping[str, float] | None = None) -> FormulaLoss:
        graph, output = self.graph.with_values(self.output, {**self.dials, **(dials or {})})
        loss = FormulaLoss(graph, output, self.variables)
        loss.names = tuple(map(plain_name, self.variables))
        loss.latex = self.latex
        return loss


def plain_name(name: str) -> str:
    """`w_1` as `w₁`, for axes and labels."""
    return re.sub(r"_(\d+)$", lambda match: match[1].translate(_SUBSCRIPT_DIGITS), name)


@lru_cache(maxsize=256)
def read_formula(typed: str) -> Formula:
    tokens = tokenize(typed)
    parts, terms = outline(tokens), Terms()
    known = {name: terms.named_constant(name) for name in ("e", "π") if name not in parts.declared}
    if any(
        token.kind in ("∑", "∏") for token in tokens
    ):  # the number of variables, in a test function
        known |= {
            name: terms.number(2.0) for name in ("n", "d", "N", "D") if name not in parts.declared
        }
    mentions: dict[str, Token] = {}

    def parse(words: list[Token]) -> Term:
        parser = Parser(typed, resolve(words, parts.declared), terms, known)
        term = parser.whole()
        mentions.update(parser.mentions | mentions)
        return term

    values, asides = {}, []
    for name, words in parts.definitions.items():
        term = parse(words)
        value = terms.graph.constant(term.node)
        if name in parts.variables or (value is None and name in mentions):
            raise FormulaError(
                N_("“{text}” is used before it is defined."), words[0].start, text=name
            )
        if value is not None and math.isfinite(value) and not (name in ("n", "d") and value == 2):
            values[name] = value
        else:
            known[name] = defined(name, term)
            asides.append(rf",\quad {name_latex(name)} = {term.latex}")
    loss = parse(parts.loss)

    names = terms.graph.symbols_in(loss.node)
    _refuse_lost_powers(
        typed, {name: mentions[name] for name in names if name not in parts.declared}, names
    )
    variables = _variables(
        [name for name in names if name not in values or name in ("x", "y")], parts, mentions
    )
    dials = {name: values.get(name, 1.0) for name in names if name not in variables}
    if "z" in dials and "z" not in parts.declared:
        raise third_variable("z", mentions["z"].start)
    if len(dials) > MAX_DIALS:
        raise FormulaError(
            N_("The formula has more than {limit} dials, which is the limit."), limit=MAX_DIALS
        )
    if reserved := {"name", "formula"} & set(dials):
        raise FormulaError(N_("A dial cannot be called “{text}”."), text=reserved.pop())
    header = f"f({', '.join(map(name_latex, variables))})"
    return Formula(
        variables, dials, f"{header} = {loss.latex}{''.join(asides)}", terms.graph, loss.node
    )


def _numbered(names: list[str]) -> dict[str, list[str]]:
    """Names such as `w_1`, by their letter and in order of their numbers."""
    families: dict[str, list[str]] = {}
    for name in names:
        if match := re.fullmatch(r"(.+)_\d+", name):
            families.setdefault(match[1], []).append(name)
    return {
        stem: sorted(family, key=lambda name: (len(name), name))
        for stem, family in families.items()
    }


def _refuse_lost_powers(typed: str, mentions: Mapping[str, Token], names: list[str]) -> None:
    """`x2` without an `x1` is more likely x² that lost its superscript, and a lone `x(2)` may be
    2x.
    """
    for stem, family in _numbered(names).items():
        for name in family:
            token, number = mentions.get(name), int(name.rpartition("_")[2])
            if token is None:
                continue
            written = typed[token.start : token.end]
            is_alone = int(family[0].rpartition("_")[2]) > 1
            if written[-1] in ")）" and (is_alone or stem in names):
                raise ambiguous(token.start, f"{stem}*{number}", f"{stem}_{number}")
            if (
                written.isalnum()
                and written[-1].isdecimal()
                and number > 1
                and (is_alone or stem in names)
            ):
                raise ambiguous(token.start, f"{stem}^{number}", f"{stem}_{number}")


def _variables(names: list[str], parts: Outline, mentions: Mapping[str, Token]) -> tuple[str, ...]:
    families = _numbered(names)
    if (
        len(parts.variables) == 1
        and parts.variables[0] not in names
        and parts.variables[0].lower() in families
    ):
        chosen = families[parts.variables[0].lower()]  # f(w) = w[0]² + w[1]²
    elif parts.variables:
        chosen = parts.variables
    elif not names or {"x", "y"} <= set(names):
        chosen = ["x", "y"]
    elif pairs := {stem: family for stem, family in families.items() if len(family) > 1}:
        likely = [stem for stem in pairs if stem in ("x", "w", "θ")] or list(pairs)
        chosen = pairs[likely[0]] if len(likely) == 1 else []
    elif "x" in names or "y" in names:
        chosen = [name for name in names if name in ("x", "y", "z")]
    else:
        chosen = names if len(names) <= 2 else []
    if len(chosen) > 2:
        raise third_variable(plain_name(chosen[2]), mentions[chosen[2]].start)
    if not chosen:
        message = N_(
            "Which of {names} are the variables? Say so in a header, such as f({first}, {second}) "
            "= …"
        )
        raise FormulaError(message, names=", ".join(names), first=names[0], second=names[1])
    return tuple(chosen)
