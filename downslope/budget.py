"""Time budgets and progress for long work, so that one visitor cannot stall a class. The library has neither."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from downslope.errors import SceneError
from downslope.i18n import N_
from downslope.surfaces import between_rounds

Item = TypeVar("Item")


class OverBudget(SceneError):
    pass


@dataclass
class _Work:
    seconds: float
    report: Callable[[float], None] | None
    started: float = field(default_factory=time.monotonic)
    reported: float = field(default_factory=time.monotonic)
    span: tuple[float, float] = (0.0, 1.0)  # the part of the whole that is in hand: where it begins, and its size
    done: float = 0.0


_work: ContextVar[_Work | None] = ContextVar("work", default=None)
_replies: dict[int, float] = {}  # when each reply under way began, by thread
_BRIEF = 0.25  # seconds


@contextmanager
def time_budget(seconds: float, report: Callable[[float], None] | None = None) -> Iterator[None]:
    """`report` is told the share done, a few times a second. It may raise, to stop the work."""
    work = _Work(seconds, report)
    tokens = _work.set(work), between_rounds.set(lambda: _check(work))
    try:
        yield
    finally:
        _work.reset(tokens[0])
        between_rounds.reset(tokens[1])


@contextmanager
def serving() -> Iterator[None]:
    """Around each reply to a visitor. Long work waits while a reply is young, so quick changes stay quick."""
    _replies[threading.get_ident()] = time.monotonic()
    try:
        yield
    finally:
        _replies.pop(threading.get_ident(), None)


def _give_way() -> None:
    for _ in range(20):
        if not any(time.monotonic() - begun < _BRIEF for begun in list(_replies.values())):
            return
        time.sleep(0.005)


def has_budget() -> bool:
    return _work.get() is not None


def in_parts(items: Sequence[Item]) -> Iterator[Item]:
    """Loop over items that are each an equal part of the work in hand."""
    work = _work.get() or _Work(0, None)
    begin, size = work.span
    try:
        for index, item in enumerate(items):
            work.span = begin + size * index / len(items), size / len(items)
            check_budget(0)
            yield item
    finally:
        work.span = begin, size


def check_budget(share: float) -> None:
    """Long loops call this now and then, with how far they have got."""
    if work := _work.get():
        work.done = work.span[0] + work.span[1] * share
        _check(work)


def _check(work: _Work) -> None:
    now, done = time.monotonic(), work.done
    elapsed = now - work.started
    # Give up early on work that plainly will not make it.
    is_hopeless = work.report and elapsed > work.seconds / 8 and elapsed > 3 * work.seconds * done > 0
    if elapsed > work.seconds or is_hopeless:
        message = N_(
            "This takes more than the {seconds:g} seconds that the server allows. "
            "Use fewer steps or runners, or a simpler loss."
        )
        raise OverBudget(message, seconds=work.seconds)
    if elapsed > _BRIEF:
        _give_way()
    if work.report and now - work.reported > 0.2:
        work.reported = now
        work.report(min(done, 1))
