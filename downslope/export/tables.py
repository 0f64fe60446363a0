"""CSV, at full precision."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from downslope.races import Race

COLUMNS = ["runner", "step", "x", "y", "loss"]


def path_rows(race: Race) -> Iterator[tuple[str, int, float, float, float]]:
    for runner, trace in zip(race.scene.runners, race.traces, strict=True):
        for step, ((x, y), loss) in enumerate(zip(trace.points.tolist(), trace.losses.tolist(), strict=True)):
            yield runner.label, step, x, y, loss


def paths_csv(race: Race) -> bytes:
    return to_csv(COLUMNS, path_rows(race))


def to_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet).writerows([_as_text(cell) for cell in row] for row in (headings, *rows))
    text = sheet.getvalue()
    # Excel reads anything beyond ASCII rightly only after a byte-order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _as_text(cell: object) -> object:
    """A spreadsheet would run a label such as `=1+1`. An apostrophe in front keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@＝＋－＠")) else cell
