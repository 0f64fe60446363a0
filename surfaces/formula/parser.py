"""Reads tokens as mathematics, by recursive descent.

Where people disagree about what a spelling means (`x/2y`), it is refused, not guessed.
"""

import math
from collections.abc import Mapping
from functools import reduce

from ..base import N_, FormulaError
from .cursor import Cursor
from .terms import FUNCTIONS, Term, Terms, name_latex
from .tokens import BRACKETS, Token
from .words import ambiguous

_FENCED = {"⟦": "abs", "⌊": "floor", "⌈": "ceil"}
_FACTOR_STARTS = ("name", "function", "frac", "root", "√", "∛", "∑", "∏", *BRACKETS)
_MAX_SERIES_TERMS = 4
_MAX_INDEX = 99


class Parser(Cursor):
    def __init__(
        self, typed: str, tokens: list[Token], terms: Terms, known: Mapping[str, Term]
    ) -> None:
        super().__init__(typed, tokens)
        self.terms = terms
        self.known = dict(
            known
        )  # names that stand for something else: definitions, constants, an index
        self.mentions: dict[str, Token] = {}
        self._in_bars = False
        self._in_series = False

    def whole(self) -> Term:
        term = self.sum()
        self.expect("end")
        return term

    def sum(self) -> Term:
        total = self.product()
        while sign := self.accept("+", "-"):
            total = self.terms.add(total, sign.kind, self.product())
        return total

    def product(self) -> Term:
        first = self.next
        result = self.factor()
        while True:
            if self.accept("*") or self._factor_follows():
                result = self.terms.multiply(result, self.factor())
            elif slash := self.accept("/"):
                below = self.next
                divisor = self.factor()
                if self._factor_follows():
                    self._require_coefficient(first, slash, below, result)
                result = self.terms.divide(result, divisor)
            else:
                return result

    def factor(self) -> Term:
        """A signed power."""
        if sign := self.accept("+", "-"):
            with self.nested():
                operand = self.factor()
            return self.terms.negate(operand) if sign.kind == "-" else operand
        first = self.next
        base = self.atom()
        while self.ahead(3) == [".", "function", "("]:  # PyTorch's x.pow(2)
            self.take()
            function = self.take()
            base = self._call(function, [base, *self._arguments(function)])
        if not (caret := self.accept("^")):
            return base
        above = self.next
        with self.nested():
            exponent = self.factor()
        if above.kind not in BRACKETS:
            self._require_clear_exponent(first, caret, above, base)
        return self.terms.power(base, exponent)

    def atom(self) -> Term:
        if self.next.kind not in (*_FACTOR_STARTS, "number", "|"):
            raise self.unexpected()
        token = self.take()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise FormulaError(
                    N_("The number {text} is too large."), token.start, text=token.text
                )
            return self.terms.number(float(token.text))
        if token.kind == "name":
            return self._name(token)
        with self.nested():
            if token.kind == "function":
                return self._function(token)
            if token.kind in ("∑", "∏"):
                return self._series(token)
            if token.kind == "frac":
                return self.terms.divide(self._latex_argument(), self._latex_argument())
            if token.kind in ("root", "√", "∛"):
                return self._root(token)
            outer, self._in_bars = self._in_bars, token.kind == "|"
            inside = self.sum()
            if token.kind == "|" and self.next.kind != "|":
                raise FormulaError(N_("The bracket “{text}” is not closed."), token.start, text="|")
            self.expect(BRACKETS.get(token.kind, "|"))
            self._in_bars = outer
            fence = "abs" if token.kind == "|" else _FENCED.get(token.kind)
            return self.terms.call(fence, [inside]) if fence else inside

    def _factor_follows(self) -> bool:
        return self.next.kind in _FACTOR_STARTS or (self.next.kind == "|" and not self._in_bars)

    def _name(self, token: Token) -> Term:
        name = token.text
        if (index := self._index(name)) is not None:
            name = f"{name.lower()}_{index}"
        if name in self.known:
            return self.known[name]
        self.mentions.setdefault(name, token._replace(end=self.last.end))
        return self.terms.symbol(name)

    def _index(self, name: str) -> int | str | None:
        """The index in `x_1`, `x_{i+1}`, `x[0]` or MATLAB's `x(1)`, if one follows."""
        if self.accept("_"):
            at = self.next
            self.split_digit()
            if at.kind == "name" and at.text not in self.known:
                return self.take().text
            if (
                self.ahead(3) == ["{", "name", "}"]
                and self.tokens[self.index + 1].text not in self.known
            ):
                self.index += 3
                return self.tokens[self.index - 2].text
            with self.nested():
                return self._whole_number(self.atom(), at)
        if name in self.known:
            return None
        for form in (["[", "number", "]"], ["(", "number", ")"]):
            if (
                self.ahead(len(form)) == form
                and self.tokens[self.index + len(form) - 2].text.isdecimal()
            ):
                self.index += len(form)
                return int(self.tokens[self.index - 2].text)
        if self.ahead(4) == ["[", "-", "number", "]"]:
            raise FormulaError(
                N_("An index must be a small whole number, 0 or more."), self.next.start
            )
        return None

    def _whole_number(self, term: Term, at: Token) -> int:
        value = self.terms.graph.constant(term.node)
        if value is None or value not in range(_MAX_INDEX + 1):
            raise FormulaError(N_("An index must be a small whole number, 0 or more."), at.start)
        return int(value)

    def _function(self, function: Token) -> Term:
        base = self.atom() if function.text == "log" and self.accept("_") else None
        exponent = None
        if self.accept("^"):
            is_negated = self.accept("-")
            exponent = self.terms.negate(self.atom()) if is_negated else self.atom()
            if self.terms.graph.constant(exponent.node) == -1:
                raise ambiguous(function.start, f"arc{function.text}(…)", f"1/{function.text}(…)")
        arguments = (
            self._arguments(function)
            if self.next.kind in ("(", "[", "{")
            else [self._bare_argument(function)]
        )
        result = self._call(function, [*arguments, base] if base else arguments)
        return self.terms.power(result, exponent) if exponent else result

    def _arguments(self, function: Token) -> list[Term]:
        closing = BRACKETS[self.take().kind]
        outer, self._in_bars = self._in_bars, False
        arguments = [] if self.next.kind == closing else [self.sum()]
        while self.next.kind == ",":
            if FUNCTIONS[function.text][0] == 1 and self.at_decimal_comma:
                raise self.unexpected()
            self.take()
            arguments.append(self.sum())
        self.expect(closing)
        self._in_bars = outer
        return arguments

    def _bare_argument(self, function: Token) -> Term:
        """The `2πx` of `cos 2πx`. It ends at an operator or at the next function."""
        first = self.next
        argument = self.factor()
        while self.next.kind in ("name", "frac") or (
            self.next.kind == "(" and self._is_constant(argument)
        ):
            argument = self.terms.multiply(argument, self.factor())
        is_open_ended = self.next.kind in ("/", "(") or (
            self.next.kind == "*" and self._is_constant(argument)
        )
        if is_open_ended:
            name, inside = self.typed[function.start : first.start].strip(), self.since(first)
            place = self.next
            self.accept("/", "*")
            self.factor()
            rest = self.since(place)
            raise ambiguous(place.start, f"{name}({inside}{rest})", f"{name}({inside}){rest}")
        return argument

    def _call(self, function: Token, arguments: list[Term]) -> Term:
        fewest, most = FUNCTIONS[function.text]
        if not fewest <= len(arguments) <= most:
            message = N_("{name} takes {wanted} argument(s), and has {count} here.")
            raise FormulaError(
                message, function.start, name=function.text, wanted=fewest, count=len(arguments)
            )
        return self.terms.call(function.text, arguments)

    def _latex_argument(self) -> Term:
        self.split_digit()
        return self.atom()

    def _root(self, sign: Token) -> Term:
        if sign.kind == "root" and self.next.kind == "[":
            degree, inside = self.atom(), self.atom()
            is_cube = self.terms.graph.constant(degree.node) == 3
            return self.terms.call("cbrt", [inside]) if is_cube else self.terms.root(degree, inside)
        first = self.next
        inside = self.atom()
        if (
            sign.kind != "root"
            and first.kind not in BRACKETS
            and self.next.kind == "name"
            and self.touching
        ):
            near, far = self.since(first), self._next_factor_text()
            raise ambiguous(sign.start, f"{sign.text}({near}{far})", f"{sign.text}({near}){far}")
        return self.terms.call("cbrt" if sign.kind == "∛" else "sqrt", [inside])

    def _series(self, sign: Token) -> Term:
        r"""`\sum_{i=1}^{n}` and `\prod`, written out: the body is read once for each index."""
        if self._in_series or self.ahead(4) != ["_", "{", "name", "="]:
            raise FormulaError(
                N_("Write a sum as {example}, and not inside another."),
                sign.start,
                example=r"\sum_{i=1}^{n}",
            )
        index = self.tokens[self.index + 2].text
        self.index += 4
        self._in_series = True
        first = self._whole_number(self.sum(), sign)
        self.expect("}")
        self.expect("^")
        last = self._whole_number(self._latex_argument(), sign)
        if not 0 <= last - first < _MAX_SERIES_TERMS:
            raise FormulaError(
                N_("A sum may have 1 to {limit} terms."), sign.start, limit=_MAX_SERIES_TERMS
            )
        body, outer, parts = self.index, dict(self.known), []
        for value in range(first, last + 1):
            self.index, self.known[index] = body, self.terms.number(float(value))
            part = self.product()
            while sign.kind == "∑" and self._next_term_mentions(index):
                part = self.terms.add(part, self.take().kind, self.product())
            parts.append(part)
        self.known, self._in_series = outer, False
        if sign.kind == "∏":
            return reduce(self.terms.multiply, parts)
        return reduce(lambda a, b: self.terms.add(a, "+", b), parts)

    def _next_term_mentions(self, index: str) -> bool:
        """A term that uses the index can only belong to the sum, brackets or none."""
        depth = 0
        for token in self.tokens[self.index + 1 :] if self.next.kind in ("+", "-") else []:
            depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
            if depth < 0 or token.kind in ("∑", "∏") or (depth == 0 and token.kind in ("+", "-")):
                break
            if token.kind == "name" and token.text == index:
                return True
        return False

    def _require_coefficient(self, first: Token, slash: Token, below: Token, above: Term) -> None:
        """After a division, only a numeric fraction may go on without an operator: `1/2x`."""
        is_numeric = below.kind == "number" and below == self.last and self._is_constant(above)
        if not is_numeric or self.next.text == "π":
            top, near = self.typed[first.start : slash.start].strip(), self.since(below)
            far = self._next_factor_text()
            raise ambiguous(slash.start, f"{top}/({near}{far})", f"({top}/{near}){far}")

    def _require_clear_exponent(self, first: Token, caret: Token, above: Token, base: Term) -> None:
        """`x^2y` is x²y to everyone. `e^2x`, `e^xy` and `x^1/2` divide opinion."""
        left, near = self.typed[first.start : caret.start], self.since(above)
        if self.last.kind == "number" and near in ("1", "-1") and self.ahead(2) == ["/", "number"]:
            far = f"/{self.tokens[self.index + 1].text}"
        elif not (self.touching and self._factor_follows()) or self.last.kind in (
            *BRACKETS.values(),
            "|",
        ):
            return
        elif self._is_constant(base) if self.last.kind == "number" else self.next.kind == "name":
            if left.strip() in ("pi", "π", r"\pi") or self.typed[self.next.start] == "\\":
                return
            far = self._next_factor_text()
        else:
            return
        raise ambiguous(caret.start, f"{left}^({near}{far})", f"({left}^{near}){far}")

    def _next_factor_text(self) -> str:
        gap, first = "" if self.touching else " ", self.next
        self.factor()
        return gap + self.since(first)

    def _is_constant(self, term: Term) -> bool:
        return self.terms.graph.constant(term.node) is not None


def defined(name: str, term: Term) -> Term:
    """A term that computes as its definition and is shown by its name."""
    return Term(term.node, name_latex(name))
