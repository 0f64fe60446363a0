"""A race as a file. Each format is a function from a race to bytes."""

import secrets
from collections.abc import Callable
from pathlib import Path

from downslope.errors import SceneError, shortened
from downslope.export.tables import paths_csv
from downslope.i18n import N_
from downslope.races import Race
from downslope.scene import to_json

FORMATS: dict[str, Callable[[Race], bytes]] = {
    "csv": paths_csv,
    "json": lambda race: to_json(race.scene).encode(),
}


def save(race: Race, path: Path) -> None:
    ending = path.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        message = N_("The ending of {path} names no format. Use one of: {endings}.")
        raise SceneError(message, path=shortened(path.name), endings=", ".join(f".{each}" for each in FORMATS))
    write_whole(path, FORMATS[ending](race))


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the target and then rename, so that a failure leaves no half-written file."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SceneError(N_("Cannot write {path}: {reason}."), path=path, reason=error.strerror) from None
