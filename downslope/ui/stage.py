"""Runs a page's scene, and shows it in the player."""

import streamlit as st
from markupsafe import Markup

from downslope.budget import OverBudget
from downslope.challenges import is_open
from downslope.engine import Outcome
from downslope.figures.animation import animated_figure
from downslope.figures.theme import DARK, LIGHT
from downslope.i18n import _
from downslope.network.show import network_show
from downslope.player.markup import edit
from downslope.player.show import Show, race_board, race_show, without_result
from downslope.player.wire import to_bytes
from downslope.races import Race, race
from downslope.ui import component, forms
from downslope.ui.inbox import Visit
from downslope.ui.progress import with_progress

PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False}


def show_notices(visit: Visit, shown_elsewhere: str = "") -> None:
    notices = forms.Controls(visit.document).page_notices(shown_elsewhere)
    forms.show(visit, "notices", notices)


def run(visit: Visit) -> Race | None:
    scene, status = visit.document.scene, st.empty()
    try:
        with with_progress(status, _("Training…") if scene.surface.is_network else _("Racing…")):
            return race(scene)
    except OverBudget as error:
        status.html(forms.alert(str(error)))
        return None


def show(visit: Visit, race: Race, panel: str | None = None, concealed: bool = False) -> None:
    """`panel` is the one that is open beside it."""
    document, scene, status = visit.document, race.scene, st.empty()
    is_inspected = panel == "step" or scene.view.anatomy is not None
    try:
        with with_progress(status, _("Drawing…")):
            if scene.view.animation == "plotly" and not concealed:
                _plain_animation(visit, race)
                return
            if scene.surface.is_network:
                data = network_show(race)
            else:
                inspected = document.picked if is_inspected else None
                data = race_show(scene, race.traces, inspected, document.playhead)
    except OverBudget as error:
        status.html(forms.alert(str(error)))
        return
    data["board"] = _board(race)
    picked = document.picked if panel in ("runners", "step") else None
    mount(visit, without_result(data, scene) if concealed else data, picked)


def mount(visit: Visit, data: Show, picked: int | None = None) -> None:
    document = visit.document
    from_app = {
        "page": visit.page,
        "applied": visit.tab.applied,
        "opening": document.opening,
        "surface": document.surface_digest,
        "picked": picked,
        "isStartFixed": not (data["steps"] and is_open(document.scene, "start")),
    }
    component.mount("player", "player", to_bytes(data | from_app))


def _board(race: Race) -> Markup:
    """With a way out for each runner that blows up. In a challenge, finding that is the task."""
    offers = {
        place: forms.button(
            _("Use a rate that works"), edit("working-rate", runner=runner.shape), class_="ds-offer"
        )
        for place, (runner, trace) in enumerate(zip(race.scene.runners, race.traces, strict=True))
        if trace.outcome in (Outcome.DIVERGED, Outcome.UNDEFINED)
        if runner.has_rate and not race.scene.challenge
    }
    return race_board(race.scene, race.traces, offers)


def _plain_animation(visit: Visit, race: Race) -> None:
    figure = animated_figure(*race.drawn(), DARK if st.context.theme.type == "dark" else LIGHT)
    st.plotly_chart(figure, theme=None, height=540, config=PLOTLY_CONFIG)
    forms.show(visit, "plain-board", _board(race))
