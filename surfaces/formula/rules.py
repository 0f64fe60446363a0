"""From a typed update rule to a `Rule`: its dials, its state, its echo and its step."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..base import N_, Array, FormulaError
from .errors import check_dials, out_of_place, too_deep
from .graph import Node
from .parser import Parser
from .rule_lines import Line, is_setting, rule_lines
from .rule_terms import OLD, RuleGraph, RuleTerms
from .rule_words import Reference, unreadable_time
from .scope import Scope
from .terms import Binding, Term
from .tokens import Token, Tokens, kinds_of, top_level
from .vocabulary import GREEK
from .words import unknown_word

_RATE = 0.01
_RATE_NAMES = (
    "lr",
    "learning_rate",
    "step_size",
    "stepsize",
    "rate",
    "step",
    "alpha",
    "gamma",
    "a",
)
_FIRST_VALUES = {
    "beta": 0.9, "beta1": 0.9, "beta2": 0.999, "b1": 0.9, "b2": 0.999, "mu": 0.9, "momentum": 0.9,
    "rho": 0.9, "gamma": 0.9, "decay": 0.9, "alpha": 0.99, "eps": 1e-8, "e": 1e-8, "delta": 1e-7,
    "lambda": 0.01, "weight_decay": 0.01, "wd": 0.01, "dampening": 0.0,
}  # fmt: skip
_LETTER_OF = {"lr": "eta", "eps": "epsilon"}
_DRAFT_ACCENTS = ("tilde", "bar", "check", "breve", "dot")  # for a name that is set again later


@dataclass(frozen=True, eq=False)
class Rule:
    dials: Mapping[str, float]  # with the values that they start from
    symbols: Mapping[str, str]  # the LaTeX of each dial
    rate: str | None  # the dial that is named like a learning rate
    state: tuple[str, ...]  # each starts as zeros, in the shape of the point
    lines: list[str]  # the echo, in the notation of optimizers/notation.py
    _graph: RuleGraph = field(repr=False)
    _order: list[Node] = field(repr=False)
    _vectors: Mapping[str, Node] = field(repr=False)
    _values: Mapping[str, Node] = field(repr=False)

    def step(
        self,
        grad: Callable[[Array], Array],
        p: Array,
        state: Mapping[str, Array],
        dials: Mapping[str, Any],
        t: Any,
    ) -> tuple[dict[str, Array], dict[str, Array]]:
        """The parts of the move, and every value that the rule sets. The new state is among them.

        `p` has the coordinate axis first, and `t` counts from 1.
        """
        inputs = {**self.dials, **dials, "t": t, f"{OLD}p": p}
        inputs |= {OLD + name: state[name] for name in self.state}
        results = self._graph.evaluate(self._order, inputs, grad)
        vectors = {label: results[node] for label, node in self._vectors.items()}
        values = {name: results[node] for name, node in self._values.items()}
        return vectors, values


@lru_cache(maxsize=256)
def read_rule(text: str) -> Rule:
    try:
        return _RuleReader(text).rule()
    except RecursionError:  # some kinds of nesting use more of Python's stack than brackets do
        raise too_deep(None) from None


class _RuleReader:
    def __init__(self, typed: str) -> None:
        self.terms = RuleTerms()
        self.scope = Scope(typed, "plain", self.terms)
        self.first_values: dict[str, tuple[float, Token]] = {}
        self.lines = self._without_constants(rule_lines(typed))
        self.times = {line.name: Reference.of(line.target).offset for line in self.lines}
        self.dials: list[str] = []
        self.state: list[str] = []
        self.current: dict[str, Term] = {}  # the newest value of each name that is set
        self.values: dict[str, Term] = {}
        self.echo: list[str] = []
        self.moves: dict[str, Term] | None = {}  # None once the point is set outright
        self.last_move = "deltaP" if self._is_taken("delta") else "delta"

    def rule(self) -> Rule:
        old_point = self.terms.symbol(f"{OLD}p")
        for index, line in enumerate(self.lines):
            self.scope.known = self._meanings(line)
            term = Parser(line.value, self.scope).whole()
            if stranger := self.scope.mentions.get("T"):  # 2^T
                raise out_of_place(self._spelling(stranger), stranger.start)
            if line.name == "p":
                self._add_moves(line.value, self.current.get("p", old_point))
            is_final = all(later.name != line.name for later in self.lines[index + 1 :])
            shown = line.name if is_final else self._draft_name(line.name)
            self.current[line.name] = self._set(shown, term)
        whole_move = self.terms.add(self.current["p"], "-", old_point)
        if self.last_move in self.state and self.last_move not in self.values:
            self._set(self.last_move, whole_move)
        self._check_dials()

        moves = self.moves or {"Δp": whole_move}
        vectors = {label: self.terms.spread(term) for label, term in moves.items()}
        values = {name: term.node for name, term in self.values.items()}
        values |= {name: self.terms.spread(self.values[name]) for name in ("p", *self.state)}
        order = self.terms.graph.needed_for([*vectors.values(), *values.values()])
        dials = {name: self._first_value(name) for name in self.dials}
        symbols = {name: _symbol(name) for name in self.dials}
        state, graph = tuple(self.state), self.terms.graph
        return Rule(dials, symbols, self._rate(), state, self.echo, graph, order, vectors, values)

    def _without_constants(self, lines: list[Line]) -> list[Line]:
        """Take out `beta = 0.9`, and what holds anyway: `m = 0`, `m_0 = 0` and `t = t + 1`."""
        changing = {line.name for line in lines if not _is_constant(line)} | {"t"}
        kept = []
        for line in lines:
            place = line.target.start
            if _is_constant(line):
                self._note_constant(line, changing)
            elif line.name != "t":
                kept.append(line)
            elif "".join(token.text for token in line.value if token.kind not in "()") != "t+1":
                raise FormulaError(N_("t counts the steps from 1, and cannot be set."), place)
        return kept

    def _note_constant(self, line: Line, changing: set[str]) -> None:
        value = self.terms.constant(Parser(line.value, self.scope).whole())
        place = line.target.start
        if value is None or not math.isfinite(value):
            raise FormulaError(N_("The first value of a dial must be a finite number."), place)
        name = line.name.removesuffix("0")
        if line.name in self.first_values:
            raise FormulaError(N_("“{text}” is defined twice."), place, text=line.name)
        is_start = line.name in changing or (name in changing and not is_setting(name))
        if not is_start:
            self.first_values[line.name] = (value, line.target)
        elif value != 0 and (name, value) != ("t", 1):
            raise _starts_at_zero(name, place)

    def _meanings(self, line: Line) -> dict[str, Term]:
        meanings = {}
        for token, following in zip(line.value, [*kinds_of(line.value[1:]), ""], strict=True):
            if token.kind != "name":
                continue
            name = Reference.of(token).name
            is_set = name.removeprefix(OLD) in self.times
            is_familiar = is_set or name in ("t", "pi", *self.first_values) or is_setting(name)
            if following == "(" and not is_familiar and name not in _FIRST_VALUES:
                raise unknown_word(token._replace(text=self._spelling(token)), following)
            if is_set:
                meanings[token.text] = self._value_at(token)
            elif name == "pi" or (name, following) == ("e", "^"):
                meanings[token.text] = self.terms.named_constant(name)
            else:
                meanings[token.text] = self._input(token)
        return meanings

    def _input(self, token: Token) -> Term:
        """The step, or a dial."""
        name, offset = Reference.of(token)
        if name.startswith(OLD) or (offset is not None and not is_setting(name)):
            message = N_("“{text}” changes from step to step, but no line sets it.")
            raise FormulaError(message, token.start, text=self._spelling(token))
        if name != "t" and name not in self.dials:
            self.dials.append(name)
        return self.terms.symbol(name)

    def _value_at(self, token: Token) -> Term:
        """The value of a name that the rule sets, at the time that its index says."""
        name, offset = Reference.of(token)
        if name.startswith(OLD):
            return self._old(name.removeprefix(OLD), token)
        set_at = self.times[name]
        if offset is None or (offset == 0 and set_at is None):
            return self.current.get(name) or self._old(name, token)
        age = (set_at or 0) - offset
        if age == 0 and name in self.current:
            return self.current[name]
        if age == 0:
            message = N_("“{text}” is used before it is set. The last step's value is as in {old}.")
            old = "m_{t-1}" if offset == 0 else "m_t"
            raise FormulaError(message, token.start, text=self._spelling(token), old=old)
        if age == 1:
            return self._old(name, token)
        if age == 2 and name == "p":  # through the last move, so that the first step has none
            return self.terms.add(self._old("p", token), "-", self._old(self.last_move, token))
        raise unreadable_time(self._spelling(token), token.start)

    def _old(self, name: str, token: Token) -> Term:
        if name == "lr":  # it would stay 0, and nothing would move
            raise _starts_at_zero(self._spelling(token), token.start)
        if name != "p" and name not in self.state:
            self.state.append(name)
        return self.terms.symbol(OLD + name)

    def _set(self, name: str, term: Term) -> Term:
        self.values[name] = term
        self.echo.append(f"${name} = {term.latex}")
        return Term(term.nodes, f"${name}")

    def _is_taken(self, name: str) -> bool:
        names = {read.name for line in self.lines for read in line.reads}
        return name in names or name in self.times or name in self.values

    def _draft_name(self, name: str) -> str:
        """Each line needs a name of its own, for its own numbers to be shown."""
        stem = name.partition("_")[0]
        accented = [f"{stem}_{accent}" for accent in _DRAFT_ACCENTS]
        numbered = [f"{stem}{number}" for number in range(1, len(self.values) + 2)]
        fresh = (each for each in accented + numbered if not self._is_taken(each))
        return next(fresh, f"{stem}Line{len(self.values)}")

    def _add_moves(self, value: Tokens, point: Term) -> None:
        """In `p = p - a + b`, the moves are `-a` and `b`."""
        parser = Parser(value, self.scope)
        is_sum = all(value[index].kind not in ("if", "not") for index in top_level(value))
        if self.moves is None or not is_sum or parser.product().node != point.node:
            self.moves = None
            return
        while sign := parser.accept("+", "-"):
            first = parser.next
            term = parser.product()
            label = " ".join(parser.since(first).split())
            if sign.kind == "-":
                is_hidden_sum = first.start == first.end and term.binding < Binding.PRODUCT
                label = f"-({label})" if is_hidden_sum else f"-{label}"  # p -= a + b
                term = self.terms.negate(term)
            if label in self.moves:
                term = self.terms.add(self.moves[label], "+", term)
            self.moves[label] = term
        if parser.next.kind != "end":
            self.moves = None

    def _check_dials(self) -> None:
        check_dials(self.dials, reserved=("optimizer", "rule"))
        for name, (_, target) in self.first_values.items():
            if name not in self.dials:
                message = N_("“{text}” is given a value, but the rule does not use it.")
                raise FormulaError(message, target.start, text=self._spelling(target))

    def _first_value(self, name: str) -> float:
        if name in self.first_values:
            return self.first_values[name][0]
        return _RATE if name == self._rate() else _FIRST_VALUES.get(name, 1.0)

    def _rate(self) -> str | None:
        """α and γ are the rate only where there is no other. Beside η they are decays."""
        return next((each for each in _RATE_NAMES if each in self.dials), None)

    def _spelling(self, token: Token) -> str:
        return self.scope.typed[token.start : token.end]


def _is_constant(line: Line) -> bool:
    return not line.reads and all(token.text != "grad" for token in line.value)


def _starts_at_zero(name: str, place: int) -> FormulaError:
    message = N_(
        "“{text}” is kept from step to step, so it starts at 0. Use a dial and t instead, as in "
        "rate = lr*decay^t."
    )
    return FormulaError(message, place, text=name)


def _symbol(name: str) -> str:
    stem = re.sub(r"\d+$", "", name)
    index = name[len(stem) :]
    stem = _LETTER_OF.get(stem, stem)
    if stem in GREEK:
        stem = f"\\{stem}"
    elif len(stem) > 1:
        stem = r"\mathrm{" + stem.replace("_", r"\_") + "}"
    if not index:
        return stem
    return f"{stem}_{index}" if len(index) == 1 else f"{stem}_{{{index}}}"
