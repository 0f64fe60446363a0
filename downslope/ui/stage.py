"""Shows a race, and acts on what the player reports."""

from typing import Any

import streamlit as st

from downslope.budget import OverBudget
from downslope.challenges import is_open
from downslope.figures.animation import animated_figure
from downslope.figures.theme import DARK, LIGHT
from downslope.i18n import _
from downslope.network.show import network_show
from downslope.player.show import Show, race_board, race_show, without_result
from downslope.races import Race
from downslope.scene import Scene
from downslope.ui import component, visit, widgets
from downslope.ui.progress import with_progress

PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False}


def show(race: Race, panel: str | None = None, concealed: bool = False) -> None:
    """`panel` is the one that is open beside it."""
    state, scene = visit.get(), race.scene
    inspected = state.picked if panel == "step" or scene.view.anatomy is not None else None
    try:
        with with_progress(st.empty(), _("Drawing…")):
            if scene.view.animation == "plotly" and not concealed:
                _plain_animation(race)
                return
            data = (
                network_show(race)
                if scene.surface.is_network
                else race_show(scene, race.traces, inspected, state.playhead)
            )
    except OverBudget as error:
        widgets.notice(str(error))
        return
    mount(without_result(data, scene) if concealed else data, state.picked if panel in ("runners", "step") else None)


def mount(data: Show, picked: int | None = None) -> None:
    state = visit.get()
    from_here = {"epoch": state.epoch, "ack": state.ack, "picked": picked}
    from_here["isStartFixed"] = not (data["steps"] and is_open(state.scene, "start"))
    component.mount("mount", "player", data | from_here, _act_on)


def _plain_animation(race: Race) -> None:
    figure = animated_figure(*race.drawn(), DARK if st.context.theme.type == "dark" else LIGHT)
    st.plotly_chart(figure, theme=None, height=540, config=PLOTLY_CONFIG)
    st.html(race_board(race.scene, race.traces))


def _act_on(message: dict[str, Any]) -> None:
    state, change = visit.get(), message["change"]
    state.ack = message["id"]
    if message["epoch"] != state.epoch:
        return  # meant for a scene that has since been replaced
    view = {name: change[name] for name in ("mode", "zoom", "camera", "speed") if name in change}

    def changed(scene: Scene) -> Scene:
        if "start" in change:
            x, y = change["start"]
            scene = scene.but(start=(x, y if scene.terrain.dimension == 2 else 0.0))
        return scene.with_view(**view)

    if "pick" in change:
        state.picked = max(int(change["pick"]), 0)
        if st.session_state.get("panel-choice") != "step":
            st.session_state["panel-choice"] = "runners"
    state.playhead = max(int(change.get("playhead", state.playhead)), 0)
    if view or "start" in change:
        state.attempt(visit.PAGE, changed)
        state.holds_address |= bool(change.get("dragging"))
