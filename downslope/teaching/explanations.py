"""Why each method shines and fails where it does, and what the symbols of its rule stand for."""

from downslope.optimizers import Optimizer


def why(kind: type[Optimizer], side: str) -> str:
    """`side` is "shines" or "fails"."""
    return ""


def symbols_of(kind: type[Optimizer]) -> list[tuple[str, str]]:
    """Each as LaTeX, with its meaning. The hyperparameters are not among them."""
    return []
