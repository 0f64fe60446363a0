"""Controls that several tools share."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from downslope.analyses.tuning import measure_of
from downslope.i18n import _
from downslope.races import Race
from downslope.scene import Scene
from downslope.ui import exports, widgets


def setter(field: str) -> widgets.Apply:
    return lambda scene, value: scene.but(compare=scene.compare.but(**{field: value}))


def row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def menu(label: str, field: str, value: Any, titles: Mapping[Any, str], width: int = 190) -> None:
    widgets.bound(st.selectbox, label, f"compare-{field}", value, setter(field), options=list(titles),
                  format_func=titles.get, width=width)  # fmt: skip


def measure(scene: Scene) -> None:
    can_choose = scene.goal.kind != "leave"
    titles = {"steps": _("Steps to the goal") if can_choose else _("Steps to escape"), "loss": _("Final loss")}
    widgets.choice(_("Measure"), "measure", measure_of(scene), titles, setter("measure"), disabled=not can_choose)


def export(race: Race, figure: str) -> None:
    popover = st.popover(_("Save"), key="save", on_change="rerun")
    if popover.open:
        with popover:
            exports.controls(race, ("png", "svg", "pdf"), figure)
