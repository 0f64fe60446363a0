"""Still figures side by side, which follow the theme and can be clicked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from downslope.figures.theme import THEMES, Figure, Theme
from downslope.scene import Scene
from downslope.ui import component, visit


@dataclass(frozen=True)
class Sheet:
    draw: Callable[[Theme], Figure]
    description: str  # for those who cannot see it
    heading: str = ""  # HTML
    legend: str = ""  # HTML


def mount(sheets: list[Sheet], race_at: Callable[[int, float, float], Scene] | None = None) -> None:
    """`race_at` gives the scene to open for a click on a sheet at (x, y)."""

    def clicked(message: dict[str, Any]) -> None:
        if race_at:
            visit.get().attempt(visit.PAGE, lambda _scene: race_at(message["index"], *message["at"]), anew=True)
            visit.get().wants_player = visit.PAGE not in visit.get().problems

    data = [
        {"figures": {theme.name: each.draw(theme) for theme in THEMES}, "description": each.description,
         "heading": each.heading, "legend": each.legend, "clickable": race_at is not None}
        for each in sheets
    ]  # fmt: skip
    with st.container(key="sheets"):
        component.mount("maps", "maps", data, clicked)
