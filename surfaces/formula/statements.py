"""Finds the parts of a pasted loss: its header, any definitions, and the loss itself."""

import re
from dataclasses import dataclass, field

from ..base import N_, FormulaError
from .tokens import BRACKETS, Token, partners, tokenize
from .words import declared_name

Tokens = list[Token]
_OPERATORS = ("+", "-", "*", "/", "^", "=")


@dataclass
class Outline:
    variables: list[str] = field(default_factory=list)  # named by a header
    dials: list[str] = field(default_factory=list)  # named by a header, after the variables
    definitions: dict[str, Tokens] = field(default_factory=dict)
    loss: Tokens = field(default_factory=list)

    @property
    def declared(self) -> list[str]:
        return [*self.variables, *self.dials, *self.definitions]


def outline(tokens: Tokens) -> Outline:
    found = Outline()
    losses: list[Tokens] = []
    for statement in _statements(tokens):
        if statement[0].text == "return":
            losses.append(statement[1:])
            continue
        if header := next((token for token in statement if token.kind == "header"), None):
            _read_code_header(header, found)
            before, rest = (
                statement[: statement.index(header)],
                statement[statement.index(header) + 1 :],
            )
            if before and [token.kind for token in before] != ["word", "="]:
                raise _equation(header)
            losses += [rest[rest[0].text == "return" :]] if rest else []
            continue
        *targets, value = _split(statement, "=")
        if not value:
            raise FormulaError(
                N_("Nothing follows “{text}”."), statement[-1].start, text=statement[-1].text
            )
        signatures = [target for target in targets if _read_signature(target, found)]
        named = [target for target in targets if target and target not in signatures]
        if not all(declared_name(name) for target in named for name in _split(target, ",")):
            raise _equation(next(token for token in statement if token.kind == "="))
        if signatures or not named:
            losses.append(value)
        else:
            _define(named[-1], value, found)
    if not losses and found.definitions:  # “z = …”: the last one that is more than a number
        with_letters = [name for name, value in found.definitions.items() if _has_word(value)]
        losses.append(found.definitions.pop((with_letters or list(found.definitions))[-1]))
    if len(losses) > 1 and losses[1]:
        message = N_("This starts a second formula. Join the two with an operator, or keep one.")
        raise FormulaError(message, losses[1][0].start)
    if not losses or not losses[0]:
        raise FormulaError(N_("The formula is empty. Try x^2 + y^2."))
    found.loss = losses[0]
    return found


def _statements(tokens: Tokens) -> list[Tokens]:
    statements: list[Tokens] = [[]]
    depth = 0
    for index, token in enumerate(tokens):
        depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
        current = statements[-1]
        ahead = [each.kind for each in tokens[index + 1 : index + 12] if each.kind != "\n"] + [
            "",
            "",
        ]
        if token.kind == "\n":
            goes_on = current and (
                current[-1].kind in _OPERATORS or ahead[0] in (*_OPERATORS, *BRACKETS)
            )
            if not depth and not goes_on:
                statements.append([])
        elif (
            not depth and (token.kind == ";" or token.text.lower() in ("where", "with", "and"))
        ) or (
            not depth
            and token.kind == ","
            and ahead[:2] == ["word", "="]
            and not declared_name(current)
        ):
            statements.append([])
        else:
            current.append(token)
    for statement in statements:
        while statement and statement[-1].kind in (".", ","):
            statement.pop()
        while statement and statement[0].kind == ":":
            statement.pop(0)
    return [statement for statement in statements if statement]


def _split(tokens: Tokens, separator: str) -> list[Tokens]:
    parts: list[Tokens] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
        if token.kind == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _read_signature(target: Tokens, found: Outline) -> bool:
    """Read `f(x, y)` or `f(x, y; a, b)`, if the target is that."""
    opening = next((index for index, token in enumerate(target) if token.kind in ("(", "[")), 0)
    if not declared_name(target[:opening]) or partners(target).get(opening) != len(target) - 1:
        return False
    first, *rest = _split(target[opening + 1 : -1], ";")
    variables = [declared_name(part) for part in _split(first, ",")]
    dials = [declared_name(part) for group in rest for part in _split(group, ",")]
    if not all(variables + dials):
        return False
    _declare(variables, dials, target[0], found)
    return True


def _read_code_header(header: Token, found: Outline) -> None:
    """Read the parameters of `def`, `lambda` or `@`. Those with a default value are dials."""
    variables = []
    for parameter in re.sub(r"\[[^=]*\]", "", header.text).split(","):
        name, _, default = parameter.partition("=")
        tokens = [_tokens_within(header, part) for part in (name.partition(":")[0], default)]
        if tokens[1]:
            _define(tokens[0], tokens[1], found)
        elif tokens[0] and tokens[0][0].text != "self":
            variables.append(declared_name(tokens[0]))
    if not all(variables):
        raise FormulaError(N_("The header should list plain names, as in f(x, y)."), header.start)
    _declare(variables, [], header, found)


def _tokens_within(header: Token, text: str) -> Tokens:
    try:
        tokens = tokenize(text)
    except FormulaError as error:
        raise FormulaError(error.message, header.start, **error.arguments) from None
    return [
        token._replace(start=header.start, end=header.end) for token in tokens if token.kind != "\n"
    ]


def _declare(variables: list[str], dials: list[str], at: Token, found: Outline) -> None:
    stems = [name.partition("_")[0] for name in variables]
    if len(variables) > 2 and (stems[2] == "z" or stems[2] == stems[0]):
        raise third_variable(variables[2], at.start)
    if len(set(variables + dials)) < len(variables + dials):
        raise FormulaError(N_("The header names something twice."), at.start)
    found.variables, found.dials = variables[:2], variables[2:] + dials


def _define(target: Tokens, value: Tokens, found: Outline) -> None:
    names = [declared_name(part) for part in _split(target, ",")]
    values = _split(value, ",") if len(names) > 1 else [value]
    if len(names) > 1 and len(value) == 1 and value[0].kind == "word":  # x, y = point
        _declare(names, [], target[0], found)
        return
    if len(names) != len(values) or not all(names) or not all(values):
        raise _equation(value[0])
    for name, tokens in zip(names, values, strict=True):
        if name in found.definitions:
            raise FormulaError(N_("“{text}” is defined twice."), target[0].start, text=name)
        found.definitions[name] = tokens


def _has_word(tokens: Tokens) -> bool:
    return any(token.kind == "word" for token in tokens)


def _equation(at: Token) -> FormulaError:
    message = N_(
        "An equation is not a loss. Give one expression to minimise, such as (left − right)^2."
    )
    return FormulaError(message, at.start)


def third_variable(name: str, place: int | None) -> FormulaError:
    return FormulaError(
        N_("“{text}” would be a third variable, and a surface has two."), place, text=name
    )
