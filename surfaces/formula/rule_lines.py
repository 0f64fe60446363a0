"""Cuts an update rule into assignments, and gives its point and its gradient their names."""

from collections.abc import Mapping
from typing import NamedTuple

from ..base import N_, FormulaError
from .rule_terms import OLD
from .rule_words import Reference, RuleWords
from .statements import assignment, lines_of
from .tidying import subscripts_first, tidy_tokens
from .tokens import Token, Tokens, kinds_of, split
from .vocabulary import ACCENTS, GREEK

_POINTS = ("theta", "p", "w", "x", "param", "params")
_SETTINGS = {"lr", "eps", *GREEK} - {"theta", "delta"}


class Line(NamedTuple):
    target: Token
    value: Tokens

    @property
    def name(self) -> str:
        return Reference.of(self.target).name

    @property
    def reads(self) -> list[Reference]:
        return [Reference.of(token) for token in self.value if token.kind == "name"]


def rule_lines(typed: str) -> list[Line]:
    tokens = tidy_tokens(typed)
    if not lines_of(tokens):
        raise FormulaError(N_("The rule is empty. Try p = p - lr*g."))
    words = RuleWords(typed, subscripts_first(tokens)).resolved()
    lines = [line for statement in lines_of(words) for line in _assignments(statement)]
    lines = _renamed(lines, _point_names(lines))
    lines = _renamed(lines, _scheduled_settings(lines))
    lines = _renamed(lines, _showable_names(lines))
    return _with_gradient(lines)


def is_setting(name: str) -> bool:
    """Whether papers use this name for a hyperparameter."""
    return name.rstrip("0123456789") in _SETTINGS


def _assignments(statement: Tokens) -> list[Line]:
    targets, value = assignment(statement)
    names = split(targets[0], ",") if len(targets) == 1 else []
    values = split(value, ",") if len(names) > 1 else [value]
    are_names = all(kinds_of(name) == ["name"] for name in names)
    are_numbers = len(names) == 1 or "name" not in kinds_of(value)  # b1, b2 = 0.9, 0.999
    if len(names) != len(values) or not (are_names and are_numbers and all(values)):
        message = N_("Each line of a rule sets one name, as in m = beta*m + g or m_{{t+1}} = ….")
        raise FormulaError(message, statement[0].start)
    return [Line(name[0], each) for name, each in zip(names, values, strict=True)]


def _renamed(lines: list[Line], names: Mapping[str, str]) -> list[Line]:
    """A key of `names` is a name, or a name with its time as in `lr@0`."""

    def rename(token: Token) -> Token:
        if token.kind != "name":
            return token
        name, offset = Reference.of(token)
        new_name = names.get(token.text) or names.get(name, name)
        return token._replace(text=Reference(new_name, offset).text)

    return [Line(rename(line.target), [*map(rename, line.value)]) for line in lines]


def _point_names(lines: list[Line]) -> dict[str, str]:
    """The point is `p`. Beside θ or x, a `p` of the paper's own becomes `P`."""
    assigned = [line.name for line in reversed(lines) if line.name in _POINTS and line.reads]
    if not assigned:
        message = N_("The rule never moves the point. End it with a line such as p = p - lr*g.")
        raise FormulaError(message, lines[-1].target.start)
    differentiated = [
        Reference.of(argument).name
        for line in lines
        for call, argument in zip(line.value, line.value[2:], strict=False)
        if (call.kind, call.text, argument.kind) == ("function", "grad", "name")
    ]
    moved = [line.name for line in lines if line.name in [read.name for read in line.reads]]
    point = max(assigned, key=lambda name: (name == "theta", name in moved, name in differentiated))
    names = {f"{point}_{accent}": f"p_{accent}" for accent in ACCENTS}
    if all(line.name != f"d{point}" for line in lines):  # x -= lr*dx
        names[f"d{point}"] = "grad"
    if point == "p":
        return names | {"theta": "p"}
    return names | {"p": "P", point: "p", OLD + point: f"{OLD}p"}


def _scheduled_settings(lines: list[Line]) -> dict[str, str]:
    """In `η_t = η/√t`, η is a dial and η_t is another name."""
    bare = {read.name for line in lines for read in line.reads if read.offset is None}
    return {
        line.target.text: f"{line.name}_tilde"
        for line in lines
        if line.name in bare and is_setting(line.name) and line.target.text != line.name
    }


def _showable_names(lines: list[Line]) -> dict[str, str]:
    """In the Step panel's notation `_` starts an accent, so `exp_avg` becomes `expAvg`."""
    names: dict[str, str] = {}
    for line in lines:
        first, *rest = line.name.split("_")
        accent = f"_{rest.pop()}" if rest and rest[-1] in ACCENTS else ""
        if rest and line.reads:
            name = first + "".join(part.capitalize() for part in rest) + accent
            names |= {line.name: name, OLD + line.name: OLD + name}
    return names


def _with_gradient(lines: list[Line]) -> list[Line]:
    """Put `g = grad(p)` first, if `g` is read without being set."""
    names = {line.name for line in lines} | {read.name for line in lines for read in line.reads}
    if "g" not in names:
        lines = _renamed(lines, {"grad": "g"})
    point = next(Reference.of(line.target) for line in lines if line.name == "p")
    for name in ("grad", "g"):
        if not _is_read_unset(name, lines):
            continue
        # The newest g is this step's, whether a paper calls it g_t or g_{t-1}.
        references = [read for line in lines for read in (*line.reads, Reference.of(line.target))]
        offsets = [read.offset for read in references if read.name == name]
        times = [offset for offset in offsets if offset is not None]
        newest = max([*times, (point.offset or 0) - 1]) if times else None
        target = Token("name", Reference(name, newest).text, 0, 0)
        call = [("function", "grad"), ("(", "("), ("name", f"{OLD}p"), (")", ")")]
        lines = [Line(target, [Token(kind, text, 0, 0) for kind, text in call]), *lines]
    return lines


def _is_read_unset(name: str, lines: list[Line]) -> bool:
    targets = [Reference.of(line.target) for line in lines if line.name == name]
    for line in lines:
        for read in line.reads:
            is_current = not targets or read.offset in (None, targets[0].offset)
            if (read.name == name and is_current) or (read.name == OLD + name and not targets):
                return True
        if line.name == name:
            break
    return False
