"""The scoreboard as HTML."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from downslope.render.player.markup import edit, tag
from downslope.render.scoreboard import Row, Scoreboard
from downslope.scene import Runner
from downslope.scene.palette import SHAPES, on_dark


def swatch(runner: Runner) -> Markup:
    look = runner.look
    corners = ",".join(f"{50 + 34 * x:.0f}% {50 - 34 * y:.0f}%" for x, y in SHAPES[look.shape])
    color = f"light-dark({look.color},{on_dark(look.color)})"
    return tag("span", class_="ds-swatch", style=f"background:{color};clip-path:polygon({corners})")


def board_html(
    runners: Sequence[Runner], board: Scoreboard, offers: Mapping[int, Markup] | None = None
) -> Markup:
    """The player shows one reason at a time. `offers` are buttons to put beside them."""
    head = [tag("th", heading, scope="col") if heading else tag("td") for heading in board.headings]
    body = [_row(runners[row.runner], row) for row in board.rows]
    table = tag(
        "table", tag("thead", tag("tr", head)), tag("tbody", body), data_testid="scoreboard"
    )
    reasons = [
        tag(
            "p",
            tag("b", row.cells[0]),
            f": {row.reason} ",
            (offers or {}).get(row.runner),
            data_reason=row.runner,
            data_has_failed=row.has_failed,
        )
        for row in board.rows
        if row.reason
    ]
    why = tag("div", reasons, class_="ds-reasons") if reasons else None
    return tag("div", table, tag("p", board.caption), why, class_="ds-board")


def _row(runner: Runner, row: Row) -> Markup:
    name = tag("button", swatch(runner), tag("span", row.cells[0]), type="button")
    return tag(
        "tr",
        tag("th", name, scope="row"),
        [tag("td", cell) for cell in row.cells[1:]],
        data_runner=row.runner,
        data_key=runner.look.shape,
        data_edit=edit("pick", value=runner.look.shape),
    )
