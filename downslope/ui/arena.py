"""The layout of a race: presets on top, the player below, and at most one panel beside it."""

import streamlit as st

from downslope.races import Race
from downslope.ui import panels, presets, stage, visit, widgets


def show(race: Race) -> None:
    if st.context.is_embedded:
        with st.container(key="embedded"):
            widgets.page_problem()
            stage.show(race)
        visit.write_address()
        return

    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        presets.picker(race.scene)
        panel = panels.picker(race.scene)

    with st.container(key="headline", horizontal=True, vertical_alignment="center"):
        presets.headline(race.scene)

    with st.container(key="arena", horizontal=True):
        with st.container(key="stage", gap="xsmall"):
            widgets.page_problem()
            stage.show(race)
        if panel:
            with st.container(key="panel", width=panels.width(), border=True):
                panel(race)

    visit.write_address()
