"""The scoreboard as HTML."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from downslope.palette import SHAPES, on_dark
from downslope.player.markup import edit, tag
from downslope.scene import Runner
from downslope.scoreboard import Row


def swatch(runner: Runner) -> Markup:
    corners = ",".join(f"{50 + 34 * x:.0f}% {50 - 34 * y:.0f}%" for x, y in SHAPES[runner.shape])
    color = f"light-dark({runner.color},{on_dark(runner.color)})"
    return tag("span", class_="ds-swatch", style=f"background:{color};clip-path:polygon({corners})")


def board_html(
    runners: Sequence[Runner],
    headings: list[str],
    rows: list[Row],
    caption: str,
    offers: Mapping[int, Markup] | None = None,
) -> Markup:
    """`offers` are buttons to put beside a runner's note."""
    offers = offers or {}
    head = [tag("th", heading, scope="col") if heading else tag("td") for heading in headings]
    body = [_row(runners[row.runner], row) for row in rows]
    table = tag("table", tag("thead", tag("tr", head)), tag("tbody", body), data_testid="scoreboard")
    notes = [
        tag("p", f"* {row.label}: {row.note} ", offers.get(row.runner))
        for row in rows
        if row.note or row.runner in offers
    ]
    return tag("div", table, tag("p", caption), notes, class_="ds-board")


def _row(runner: Runner, row: Row) -> Markup:
    name = tag("button", swatch(runner), tag("span", row.label), type="button")
    return tag(
        "tr",
        tag("th", name, scope="row"),
        tag("td", row.outcome + " *" * bool(row.note)),
        tag("td", row.arrival),
        tag("td", row.final_loss),
        data_runner=row.runner,
        data_key=runner.shape,
        data_edit=edit("pick", value=runner.shape),
        title=f"{row.label}: {row.note or row.outcome}",
    )
