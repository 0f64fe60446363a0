"""The whole truth about the race's scene: every rate, every start, every surface."""

import streamlit as st

from downslope.ui import compare, presets, shell, visit, widgets

shell.enter()
race = visit.current_race()
visit.write_address()

with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
    compare.picker(race.scene)
    with st.container(key="headline", horizontal=True, vertical_alignment="center"):
        presets.formula(race.scene)

widgets.page_problem()
compare.show(race)
