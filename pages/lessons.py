"""The course: a question at a time, beside its live scene."""

import streamlit as st

from downslope.ui import forms, lessons, shell
from downslope.ui.state.places import locate

visit = shell.enter()
location = locate(visit.tab)
forms.show(visit, "course-notices", [forms.alert(str(problem)) for problem in location.problems])

if visit.tab.is_presenting:
    lessons.slide(visit, location.here)
    lessons.picture(visit, location.here)
else:
    lessons.navigation(visit, location)
    with st.container(key="lesson-body", horizontal=True):
        with st.container(key="lesson-text", width=340):
            lessons.text(visit, location.here)
        with st.container(key="stage", gap="xsmall"):
            lessons.picture(visit, location.here)
