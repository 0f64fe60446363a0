"""Typed losses: text → tokens → statements → words → graph → derivatives → tape."""

from .reader import Formula, plain_name, read_formula

__all__ = ["Formula", "plain_name", "read_formula"]
