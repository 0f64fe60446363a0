"""The league table."""

import numpy as np
import streamlit as st
from markupsafe import Markup

from downslope.analyses.league import STARTS, STEPS, Round, entrants, venues
from downslope.analyses.tuning import COARSE_TRIALS, FINE_TRIALS, NEVER
from downslope.errors import SceneError
from downslope.i18n import _
from downslope.render.player.board import swatch
from downslope.render.player.markup import tag
from downslope.render.tables import league_csv
from downslope.scene import Runner
from downslope.ui import forms
from downslope.ui.compare import controls
from downslope.ui.inbox import Visit
from downslope.ui.results import show_failure
from downslope.ui.waiting import waiting
from downslope.ui.work import jobs
from downslope.ui.work.requests import ask


def tool(visit: Visit) -> None:
    scene = visit.document.scene
    method = _(
        "On each surface every runner gets {trials} trials, and keeps the one that arrives most "
        "reliably from the same {starts} starts, and then soonest. A cell gives its mean steps to "
        "the goal, where a run that has not arrived after {steps} counts as {penalty}, and the "
        "share that arrive. A link races the first of those starts alone, which another may win."
    ).format(trials=COARSE_TRIALS + FINE_TRIALS, starts=STARTS, steps=STEPS, penalty=NEVER * STEPS)
    if any(runner.perturbations.batch for runner in scene.runners):
        method += " " + _("These surfaces have no data, so the runners use no batches.")
    controls.show(visit, forms.caption(method))

    status, table = st.empty(), st.empty()
    runners, rounds, rows = entrants(scene), list[Round](), list[Markup]()
    try:
        for venue in venues(scene):
            with waiting(status, _("Tuning every runner on every surface…")):
                rounds.append(ask(jobs.league_round, tuple(venue.items())))
            rows.append(_row(visit, runners, rounds[-1]))
            table.html(_table(runners, rounds, rows))
    except SceneError as error:
        with status:
            show_failure(visit, error, key="failure-league")
    st.download_button(
        _("Download as CSV"), league_csv(rounds), "league.csv", "text/csv", on_click="ignore"
    )
    warning = _(
        "Two dimensions cannot tell you which optimizer to train a network with. Networks have "
        "millions of directions, noisy gradients and few bad minima, and they are judged on data "
        "that they have not seen. What carries over is why each method wins or loses here."
    )
    st.html(forms.caption(warning))


def _table(runners: tuple[Runner, ...], rounds: list[Round], rows: list[Markup]) -> Markup:
    names = [tag("th", swatch(runner), " ", runner.title, scope="col") for runner in runners]
    last = tag("th", _("Wins the linked race"), scope="col")
    head = tag("tr", tag("th", _("Surface"), scope="col"), names, last)
    means = [tag("td", f"{rank:.1f}") for rank in np.mean([each.ranks for each in rounds], axis=0)]
    summary = tag("tr", tag("th", _("Mean rank"), scope="row"), means, tag("td"), class_="ds-total")
    table = tag("table", tag("thead", head), tag("tbody", summary, rows))
    return tag("div", table, class_="ds-board ds-league", tabindex=0)


def _row(visit: Visit, runners: tuple[Runner, ...], round_: Round) -> Markup:
    cells = []
    for result, rank in zip(round_.results, round_.ranks, strict=True):
        score = result.score
        words = [f"{score.steps:.0f} ", tag("small", f"{score.arrived:.0%}")]
        settings = ", ".join(f"{name} {value:g}" for name, value in result.settings.items())
        style = "ds-winner" if score.arrived and rank == min(round_.ranks) else None
        cells.append(
            tag("td", words if score.arrived else _("never"), title=settings, class_=style)
        )
    surface, first = round_.scene.surface, round_.first_from_there
    title = _(surface.blueprint.title) if surface.blueprint else surface.text
    link = tag("th", forms.scene_link(visit, title, round_.scene), scope="row")
    return tag("tr", link, cells, tag("td", "–" if first is None else runners[first].title))
