"""The scoreboard as HTML. Everything that a user wrote is escaped here."""

from collections.abc import Sequence
from html import escape

from downslope.palette import SHAPES, on_dark, shape_name
from downslope.scene import Runner
from downslope.scoreboard import Row


def swatch(runner: Runner, index: int) -> str:
    corners = ",".join(f"{50 + 34 * x:.0f}% {50 - 34 * y:.0f}%" for x, y in SHAPES[shape_name(index)])
    style = f"background:light-dark({runner.color},{on_dark(runner.color)});clip-path:polygon({corners})"
    return f'<span class="ds-swatch" style="{style}"></span>'


def board_html(runners: Sequence[Runner], headings: list[str], rows: list[Row], caption: str) -> str:
    head = "".join(f'<th scope="col">{escape(heading)}</th>' if heading else "<td></td>" for heading in headings)
    body = "".join(
        f'<tr data-runner="{row.runner}" title="{escape(f"{row.label}: {row.note or row.outcome}")}">'
        f'<th scope="row"><button type="button">{swatch(runners[row.runner], row.runner)}'
        f"<span>{escape(row.label)}</span></button></th>"
        f"<td>{escape(row.outcome)}{' *' * bool(row.note)}</td>"
        f"<td>{escape(row.arrival)}</td><td>{escape(row.final_loss)}</td></tr>"
        for row in rows
    )
    notes = "".join(f"<p>* {escape(row.label)}: {escape(row.note)}</p>" for row in rows if row.note)
    table = f'<table data-testid="scoreboard"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="ds-board">{table}<p>{escape(caption)}</p>{notes}</div>'
