"""A time budget for long work, so that one visitor cannot stall a class. The library has none."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from downslope.errors import SceneError
from downslope.i18n import N_

_deadline: ContextVar[tuple[float, float] | None] = ContextVar("deadline", default=None)


class OverBudget(SceneError):
    pass


@contextmanager
def time_budget(seconds: float) -> Iterator[None]:
    token = _deadline.set((time.monotonic() + seconds, seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_budget() -> None:
    """Long loops call this now and then."""
    if (deadline := _deadline.get()) and time.monotonic() > deadline[0]:
        message = N_("This takes more than the {seconds:g} seconds that the server allows. Use fewer steps or runners.")
        raise OverBudget(message, seconds=deadline[1])
