"""The course: a question at a time, beside its live scene."""

import streamlit as st

from downslope.ui import lessons, presenter, shell

shell.enter(desk="lesson")
places, here = lessons.locate()

if presenter.is_on():
    with st.container(key="presenting", horizontal=True, vertical_alignment="center"):
        with st.container(key="slide-text"):
            lessons.slide_text(here)
        lessons.slide_controls(places, here)
    lessons.picture(here)
else:
    with st.container(key="lesson-bar", horizontal=True, vertical_alignment="center"):
        lessons.navigation(places, here)
    with st.container(key="lesson-body", horizontal=True):
        with st.container(key="lesson-text", width=340):
            lessons.text(here)
        with st.container(key="stage", gap="xsmall"):
            lessons.picture(here)
