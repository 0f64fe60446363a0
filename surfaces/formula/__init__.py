"""Typed losses and rules: text → tokens → statements → words → graph → derivatives → tape."""

from .reader import Formula, read_formula
from .vocabulary import plain_name

__all__ = ["Formula", "plain_name", "read_formula"]
