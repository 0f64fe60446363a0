"""The terms of an update rule. A node stands for all coordinates at once, however many."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base import N_, Array, FormulaError
from .graph import Entry, Graph, Node
from .terms import Binding, Term, call_latex
from .vectors import VectorTerms

OLD = "old_"  # before the name of a value that the last step left


class RuleGraph(Graph):
    """A graph with two more operations: `grad`, and `sum` over the coordinates."""

    def __init__(self) -> None:
        super().__init__()
        self.vectors: set[Node] = set()  # the nodes that have a value for each coordinate

    def _store(self, entry: Entry) -> Node:
        node = super()._store(entry)
        is_kept = isinstance(entry.label, str) and entry.label.startswith(OLD)
        if is_kept or (entry.operation != "sum" and self.vectors.intersection(entry.inputs)):
            self.vectors.add(node)
        return node

    def evaluate(
        self, nodes: Sequence[Node], inputs: Mapping[str, Any], grad: Callable[[Array], Array]
    ) -> dict[Node, Any]:
        """Uses only what can be recorded, since it is also run on symbolic arrays."""
        own: dict[str, Callable[..., Any]] = {
            "grad": grad,
            "sum": lambda vector: vector.sum(axis=0),
            "where": np.where,
            "div": np.divide,  # Python's floats would raise at 0
        }
        values: dict[Node, Any] = {}
        for node in nodes:
            operation, parts, label = self.entries[node]
            if label is None:
                compute = own.get(operation) or self.function(node)
                values[node] = compute(*[values[each] for each in parts])
            else:
                values[node] = inputs[label] if isinstance(label, str) else label
        return values


class RuleTerms(VectorTerms):
    """The echo is in the notation of the Step panel: `$name` for a value, `*` for a product."""

    graph: RuleGraph

    def __init__(self) -> None:
        super().__init__()
        self.graph = RuleGraph()

    def symbol(self, name: str) -> Term:
        return Term((self.graph.symbol(name),), f"${name}")

    def has_entries(self, term: Term) -> bool:
        return term.node in self.graph.vectors

    def spread(self, term: Term) -> Node:
        """A node with the shape of the point, even if the term is one number."""
        if self.has_entries(term):
            return term.node
        zeros = self.multiply(self.number(0), self.symbol(f"{OLD}p"))
        return self.add(term, "+", zeros).node

    def times_sign(self, right: str) -> str:
        return r" \cdot " if right[0].isdecimal() else " * "

    def call(self, name: str, arguments: Sequence[Term]) -> Term:
        if name != "grad":
            return super().call(name, arguments)
        (point,) = arguments
        nodes = (self.graph.apply("grad", self.spread(point)),)
        return Term(nodes, rf"\nabla f\left({point.latex}\right)", Binding.POWER)

    def transpose(self, a: Term) -> Term:
        return replace(a, is_row=not a.is_row)

    def multiply(self, a: Term, b: Term) -> Term:
        if b.is_row and self.has_entries(a):
            raise _no_matrices()
        if a.is_row and self.has_entries(b):
            return self.dot(a, b)
        return replace(super().multiply(a, b), is_row=a.is_row or b.is_row)

    def matmul(self, a: Term, b: Term) -> Term:
        nodes = (self.graph.apply("sum", self.graph.apply("mul", a.node, b.node)),)
        return Term(nodes, rf"\left\langle {a.latex}, {b.latex}\right\rangle ")

    def total(self, name: str, a: Term, axis: int | None = None) -> Term:
        if name not in ("sum", "mean"):
            raise _no_matrices()
        node = self.graph.apply("sum", a.node)
        if name == "mean":
            count = self.graph.apply("sum", self.spread(self.number(1)))
            node = self.graph.apply("div", node, count)
        return Term((node,), call_latex(name, [a]), Binding.POWER)

    def vector(self, entries: Sequence[Term]) -> Term:
        raise _no_matrices()

    def matrix(self, rows: Sequence[Sequence[Term]]) -> Term:
        raise _no_matrices()


def _no_matrices() -> FormulaError:
    message = N_("A rule works coordinate by coordinate. Only norm, dot, sum and mean span them.")
    return FormulaError(message)
