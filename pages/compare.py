"""The whole truth about the race's scene: every rate, every start, every surface."""

import streamlit as st

from downslope.ui import compare, presets, shell

visit = shell.enter()

with st.container(key="compare-bar", horizontal=True, vertical_alignment="center"):
    compare.picker(visit)
    with st.container(key="headline", horizontal=True, vertical_alignment="center"):
        presets.formula(visit.document.scene)

compare.show(visit)
