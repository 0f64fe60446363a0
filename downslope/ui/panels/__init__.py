"""The panels of the race. At most one is open."""

from collections.abc import Callable

import streamlit as st

from downslope.challenges import is_open
from downslope.i18n import N_, _
from downslope.races import Race
from downslope.scene import Scene
from downslope.ui.panels import network, runners, share, step, surface, tune, view

_PANELS = {
    "network": (N_("Network"), network.panel),
    "surface": (N_("Surface"), surface.panel),
    "runners": (N_("Runners"), runners.panel),
    "tune": (N_("Tune"), tune.panel),
    "step": (N_("Step"), step.panel),
    "view": (N_("View"), view.panel),
    "share": (N_("Share"), share.panel),
}


def picker(scene: Scene) -> Callable[[Race], None] | None:
    left_out = ["surface", "tune", "step"] if scene.surface.is_network else ["network"]
    if scene.challenge:
        left_out += ["network", "tune", *([] if is_open(scene, "start") else ["surface"])]
    titles = {name: _(title) for name, (title, _panel) in _PANELS.items() if name not in left_out}
    name = st.segmented_control(
        _("Settings"), list(titles), format_func=titles.__getitem__, key="panel-choice", label_visibility="collapsed"
    )
    return _PANELS[name][1] if name else None


def opened() -> str | None:
    name: str | None = st.session_state.get("panel-choice")
    return name


def width() -> int:
    """A rule with its numbers in it needs more room."""
    return 440 if opened() == "step" else 350
