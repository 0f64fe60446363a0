"""A worker process: it reads a request, and writes its progress and then its result, as pickles.

It is started afresh, never forked, so it is the same on every system.
"""

import logging
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from downslope.errors import SceneError
from downslope.i18n import N_, speaking
from downslope.progress import listening
from downslope.ui.work import jobs  # noqa: F401  # now, and not on a visitor's time
from downslope.ui.work.requests import OverBudget, Request

REPORT_EVERY = 0.2  # seconds
LOW_PRIORITY = 15


class _Dropped(Exception):
    pass


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    def send(kind: str, value: Any) -> None:
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    def is_still_wanted(share: float) -> bool:
        send("progress", share)
        return bool(pickle.load(requests))

    while True:
        request: Request = pickle.load(requests)
        try:
            with speaking(request.language), listening(_listener(request, is_still_wanted)):
                send("result", pickle.dumps(request.function(*request.arguments)))
        except _Dropped:
            send("dropped", None)
        except SceneError as error:
            send("result", pickle.dumps(error))
        except (EOFError, BrokenPipeError):
            raise
        except Exception:
            logging.getLogger(__name__).exception("%s failed.", request.function.__name__)
            send("result", pickle.dumps(SceneError(N_("This could not be worked out."))))


def _listener(
    request: Request, is_still_wanted: Callable[[float], bool]
) -> Callable[[float], None]:
    began = time.process_time()
    reported = time.monotonic()

    def hear(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported < REPORT_EVERY:
            return
        reported = time.monotonic()
        if time.process_time() - began > request.seconds:
            message = N_(
                "This takes more than the {seconds:g} seconds that the server allows. "
                "Use fewer steps or runners, or a simpler loss."
            )
            raise OverBudget(message, seconds=request.seconds)
        if not is_still_wanted(min(share, 1)):
            raise _Dropped

    return hear


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, whose end ends this
    if "--low-priority" in sys.argv and sys.platform != "win32":
        os.nice(LOW_PRIORITY)
    # Under PYTHONUNBUFFERED, a signal can cut a write to `sys.stdout.buffer` short.
    pipe = os.fdopen(sys.stdout.fileno(), "wb")
    sys.stdout = sys.stderr  # a stray print must not garble a reply
    with suppress(EOFError, BrokenPipeError):
        serve(sys.stdin.buffer, pipe)
