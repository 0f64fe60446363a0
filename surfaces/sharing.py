"""What lets visitors share one process while a slow surface is being searched."""

from collections.abc import Callable
from contextlib import nullcontext
from contextvars import ContextVar
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")

# Searches call this between rounds. A server sets it to a function that may wait, or raise.
between_rounds: ContextVar[Callable[[], None]] = ContextVar("between_rounds", default=lambda: None)


class unlocked_property(cached_property[Value]):
    """In Python 3.11 a cached property has one lock for all instances, so one slow surface would hold up the rest."""

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()
