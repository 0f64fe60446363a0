"""The race: presets on top, the player below, and at most one panel beside it."""

import streamlit as st

from downslope.ui import panels, presets, shell, stage, visit, widgets

shell.enter()
race = visit.current_race()

with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
    presets.picker(race.scene)
    panel = panels.picker()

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
