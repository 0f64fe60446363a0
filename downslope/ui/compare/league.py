"""The league table."""

import numpy as np
import streamlit as st
from markupsafe import Markup

from downslope.analyses.league import STARTS, STEPS, Round, league, league_csv
from downslope.analyses.tuning import COARSE_TRIALS, FINE_TRIALS
from downslope.budget import OverBudget
from downslope.i18n import _
from downslope.player.board import swatch
from downslope.player.markup import tag
from downslope.ui import forms
from downslope.ui.compare import controls
from downslope.ui.inbox import Visit
from downslope.ui.progress import with_progress


def tool(visit: Visit) -> None:
    method = _(
        "On each surface every runner gets {trials} trials, scored over the same {starts} starts. "
        "A cell gives its mean steps to the goal, where a run that has not arrived after {steps} "
        "counts as {penalty}, and the share that arrive."
    ).format(trials=COARSE_TRIALS + FINE_TRIALS, starts=STARTS, steps=STEPS, penalty=2 * STEPS)
    controls.show(visit, forms.caption(method))
    status, table, rounds = st.empty(), st.empty(), list[Round]()
    try:
        with with_progress(status, _("Tuning every runner on every surface…")):
            for finished in league(visit.document.scene):
                rounds.append(finished)
                table.html(_table(visit, rounds))
    except OverBudget:
        with status.container(horizontal=True, vertical_alignment="center"):
            words = _("The server's time ran out after {count} surfaces.")
            st.html(forms.caption(words.format(count=len(rounds))))
            st.button(_("Go on"))  # what is finished is cached, so the next run gets further
    data = league_csv(rounds)
    st.download_button(_("Download as CSV"), data, "league.csv", "text/csv", on_click="ignore")
    warning = _(
        "Two dimensions cannot tell you which optimizer to train a network with. Networks have "
        "millions of directions, noisy gradients and few bad minima, and they are judged on data "
        "that they have not seen. What carries over is why each method wins or loses here."
    )
    st.html(forms.caption(warning))


def _table(visit: Visit, rounds: list[Round]) -> Markup:
    runners = rounds[0].scene.runners
    names = [tag("th", swatch(runner), " ", runner.title, scope="col") for runner in runners]
    head = tag("tr", tag("th", _("Surface"), scope="col"), names)
    means = [tag("td", f"{rank:.1f}") for rank in np.mean([each.ranks for each in rounds], axis=0)]
    summary = tag("tr", tag("th", _("Mean rank"), scope="row"), means, class_="ds-total")
    body = tag("tbody", summary, [_row(visit, each) for each in rounds])
    table = tag("table", tag("thead", head), body)
    return tag("div", table, class_="ds-board ds-league", tabindex=0)


def _row(visit: Visit, round_: Round) -> Markup:
    cells = []
    for result, rank in zip(round_.results, round_.ranks, strict=True):
        score = [f"{result.steps:.0f} ", tag("small", f"{result.arrived:.0%}")]
        settings = ", ".join(f"{name} {value:g}" for name, value in result.settings.items())
        is_winner = result.arrived and rank == min(round_.ranks)
        style = "ds-winner" if is_winner else None
        cells.append(
            tag("td", score if result.arrived else _("never"), title=settings, class_=style)
        )
    title = _(round_.title) if round_.scene.surface.name else round_.title
    return tag("tr", tag("th", forms.scene_link(visit, title, round_.scene), scope="row"), cells)
