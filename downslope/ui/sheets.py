"""Still figures side by side, which follow the theme and can be clicked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from downslope.figures.theme import THEMES, Figure, Theme
from downslope.optimizers import Array
from downslope.player.wire import to_bytes
from downslope.ui import component
from downslope.ui.inbox import Visit


@dataclass(frozen=True)
class Sheet:
    draw: Callable[[Theme], Figure]
    description: str  # for those who cannot see it
    heading: str = ""  # HTML
    legend: str = ""  # HTML
    # A click races the nearest cell. For x and then y: the path in the scene, and the cells' values.
    cells: Mapping[str, Array] = field(default_factory=dict)
    runner: str | None = None  # whose settings those are


def mount(visit: Visit, sheets: list[Sheet]) -> None:
    drawn = [
        {
            "figures": {theme.name: sheet.draw(theme) for theme in THEMES},
            "description": sheet.description,
            "heading": sheet.heading,
            "legend": sheet.legend,
            "cells": [{"path": path, "values": values} for path, values in sheet.cells.items()],
            "runner": sheet.runner,
        }
        for sheet in sheets
    ]
    with st.container(key="sheets"):
        component.mount("maps", "maps", to_bytes({"page": visit.page, "sheets": drawn}))
