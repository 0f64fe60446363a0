"""Shows a race, and acts on what the player reports."""

from typing import Any

import streamlit as st

from downslope.budget import OverBudget
from downslope.figures.animation import animated_figure
from downslope.figures.theme import DARK, LIGHT
from downslope.i18n import _
from downslope.network.show import network_show
from downslope.player.show import Show, race_board, race_show
from downslope.races import Race
from downslope.scene import Scene
from downslope.ui import component, visit, widgets
from downslope.ui.progress import with_progress

PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False, "modeBarButtonsToRemove": ["sendChartToCloud"]}


def show(race: Race) -> None:
    state = visit.get()
    if race.scene.view.animation == "plotly":
        figure = animated_figure(*race.drawn(), DARK if st.context.theme.type == "dark" else LIGHT)
        st.plotly_chart(figure, theme=None, height=540, config=PLOTLY_CONFIG)
        st.html(race_board(race.scene, race.traces))
        return
    panel = st.session_state.get("panel-choice")
    picked = state.picked if panel in ("runners", "step") else None
    if race.scene.surface.is_network:
        try:
            with with_progress(st.empty(), _("Measuring the plane…")):
                data = network_show(race)
        except OverBudget as error:
            widgets.notice(str(error))
            return
        mount(data, picked)
        return
    inspected = state.picked if panel == "step" or race.scene.view.anatomy is not None else None
    mount(race_show(race.scene, race.traces, inspected, state.playhead), picked)


def mount(data: Show, picked: int | None = None) -> None:
    state = visit.get()
    data = data | {
        "epoch": state.epoch,
        "ack": state.ack,
        "picked": picked,
    }
    component.mount("mount", "player", data, _act_on)


def _act_on(message: dict[str, Any]) -> None:
    state, change = visit.get(), message["change"]
    state.ack = message["id"]
    if message["epoch"] != state.epoch:
        return  # meant for a scene that has since been replaced

    def changed(scene: Scene) -> Scene:
        if "start" in change:
            x, y = change["start"]
            scene = scene.but(start=(x, y if scene.terrain.dimension == 2 else 0.0))
        return scene.with_view(**{name: change[name] for name in ("mode", "zoom", "camera", "speed") if name in change})

    if "pick" in change:
        state.picked = max(int(change["pick"]), 0)
        if st.session_state.get("panel-choice") != "step":
            st.session_state["panel-choice"] = "runners"
    state.playhead = max(int(change.get("playhead", state.playhead)), 0)
    if change.keys() - {"pick", "playhead"}:
        state.attempt(visit.PAGE, changed)
        state.holds_address |= bool(change.get("dragging"))
