"""The league table."""

from html import escape

import numpy as np
import streamlit as st

from downslope.analyses.league import STARTS, STEPS, Round, league, league_csv
from downslope.analyses.tuning import COARSE_TRIALS, FINE_TRIALS
from downslope.budget import OverBudget
from downslope.i18n import _
from downslope.player.board import swatch
from downslope.races import Race
from downslope.scene import Runner, to_link
from downslope.ui import widgets
from downslope.ui.progress import with_progress


def tool(race: Race) -> None:
    method = _(
        "On each surface every runner gets {trials} trials, scored over the same {starts} starts. A cell gives its "
        "mean steps to the goal, where a run that has not arrived after {steps} counts as {penalty}, and the "
        "share that arrive."
    )
    widgets.caption(method.format(trials=COARSE_TRIALS + FINE_TRIALS, starts=STARTS, steps=STEPS, penalty=2 * STEPS))
    status, table, rounds = st.empty(), st.empty(), list[Round]()
    try:
        with with_progress(status, _("Tuning every runner on every surface…")):
            for finished in league(race.scene):
                rounds.append(finished)
                table.html(_table(race.scene.runners, rounds))
    except OverBudget:
        with status.container(horizontal=True, vertical_alignment="center"):
            widgets.caption(_("The server's time ran out after {count} surfaces.").format(count=len(rounds)))
            st.button(_("Go on"))  # what is finished is cached, so the next run gets further
    st.download_button(_("Download as CSV"), league_csv(rounds), "league.csv", "text/csv", on_click="ignore",
                       icon=":material/download:")  # fmt: skip
    widgets.caption(_(
        "Two dimensions cannot tell you which optimizer to train a network with. Networks have millions of directions, "
        "noisy gradients and few bad minima, and they are judged on data that they have not seen. "
        "What carries over is why each method wins or loses here."
    ))  # fmt: skip


def _table(runners: tuple[Runner, ...], rounds: list[Round]) -> str:
    names = "".join(
        f'<th scope="col">{swatch(runner, n)} {escape(runner.title)}</th>' for n, runner in enumerate(runners)
    )
    means = "".join(f"<td>{rank:.1f}</td>" for rank in np.mean([each.ranks for each in rounds], axis=0))
    head = f'<tr><th scope="col">{escape(_("Surface"))}</th>{names}</tr>'
    summary = f'<tr class="ds-total"><th scope="row">{escape(_("Mean rank"))}</th>{means}</tr>'
    table = f"<table><thead>{head}</thead><tbody>{summary}{''.join(map(_row, rounds))}</tbody></table>"
    return f'<div class="ds-board ds-league" tabindex="0">{table}</div>'


def _row(round_: Round) -> str:
    cells = []
    for result, rank in zip(round_.results, round_.ranks, strict=True):
        text = f"{result.steps:.0f} <small>{result.arrived:.0%}</small>" if result.arrived else escape(_("never"))
        settings = ", ".join(f"{name} {value:g}" for name, value in result.settings.items())
        is_winner = result.arrived and rank == min(round_.ranks)
        cells.append(f'<td title="{settings}" class="{"ds-winner" if is_winner else ""}">{text}</td>')
    title = escape(_(round_.title) if round_.scene.surface.name else round_.title)
    return f'<tr><th scope="row"><a href="./{to_link(round_.scene)}">{title}</a></th>{"".join(cells)}</tr>'
