"""Writes a file so that a failure leaves no half of it."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from downslope.errors import SceneError, shortened
from downslope.i18n import N_

FORMATS = {
    "gif": N_("GIF: an animation that loops"),
    "mp4": N_("MP4: a video"),
    "html": N_("HTML: the player, working offline"),
    "png": N_("PNG: a picture"),
    "svg": N_("SVG: for slides"),
    "pdf": N_("PDF: for print"),
    "csv": N_("CSV: every point of every path"),
    "json": N_("JSON: the scene"),
}
STILLS = ("png", "svg", "pdf")
MOVIES = ("gif", "mp4")


def check_writable(path: Path) -> str:
    """Find out before the work whether it can be kept. Returns the format that the ending names."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        message = N_("The ending of {path} names no format. Use one of: {endings}.")
        endings = ", ".join(f".{each}" for each in FORMATS)
        raise SceneError(message, path=shortened(path.name), endings=endings)
    with _draft_of(path) as draft:
        draft.touch()
    return ending


def write_file(path: Path, make: Callable[[str], bytes]) -> None:
    """`make` is given the format that the path's ending names."""
    ending = check_writable(path)
    with _draft_of(path) as draft:
        draft.write_bytes(make(ending))
        draft.replace(path)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = N_("Cannot write {path}: {reason}.")
        raise SceneError(message, path=path, reason=error.strerror) from None
