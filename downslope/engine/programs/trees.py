"""A rule's state is a nest of dicts, lists and tuples, with arrays and numbers as its leaves."""

from collections.abc import Iterable
from typing import Any


def leaves(tree: Any) -> list[Any]:
    if isinstance(tree, dict):
        tree = [tree[key] for key in sorted(tree)]
    if isinstance(tree, list | tuple):
        return [leaf for branch in tree for leaf in leaves(branch)]
    return [tree]


def with_leaves(tree: Any, new: Iterable[Any]) -> Any:
    """The same nest, holding other leaves."""
    remaining = iter(new)
    if isinstance(tree, dict):
        branches = {key: with_leaves(tree[key], remaining) for key in sorted(tree)}
        return {key: branches[key] for key in tree}
    if isinstance(tree, list | tuple):
        build = getattr(tree, "_make", type(tree))  # a named tuple has its own way
        return build([with_leaves(branch, remaining) for branch in tree])
    return next(remaining)


def outline(tree: Any) -> Any:
    """Equal for nests that differ only in their leaves."""
    return with_leaves(tree, [None] * len(leaves(tree)))
