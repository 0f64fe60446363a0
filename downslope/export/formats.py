"""Which function makes which format, and writing the result."""

import secrets
from pathlib import Path

from downslope.errors import SceneError, look_up, shortened
from downslope.export import movies, stills
from downslope.export.page import standalone_page
from downslope.export.tables import paths_csv
from downslope.i18n import N_
from downslope.races import Race
from downslope.scene import to_json

FORMATS = ("gif", "mp4", "html", "png", "svg", "pdf", "csv", "json")
STILLS = ("png", "svg", "pdf")


def render(race: Race, ending: str, figure: str = "race") -> bytes:
    figure = look_up(figure, stills.FIGURES)
    if ending in STILLS:
        return stills.still(race, figure, ending)
    if figure != "race":
        raise SceneError(N_("This figure can be saved as .png, .svg or .pdf."))
    if ending == "json":
        return to_json(race.scene).encode()
    if ending == "html":
        return standalone_page(race).encode()
    return {"gif": movies.gif, "mp4": movies.mp4, "csv": paths_csv}[ending](race)


def save(race: Race, path: Path, figure: str = "race") -> None:
    """Writes beside the target and then renames, so that a failure leaves no half-written file."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        message = N_("The ending of {path} names no format. Use one of: {endings}.")
        raise SceneError(message, path=shortened(path.name), endings=", ".join(f".{each}" for each in FORMATS))
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.touch()  # find out before the work whether it can be kept
        try:
            draft.write_bytes(render(race, ending, figure))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SceneError(N_("Cannot write {path}: {reason}."), path=path, reason=error.strerror) from None
