"""Every method: its idea, rule, hyperparameters and paper, and where it shines and fails."""

import streamlit as st

from downslope.ui import reference, shell

visit = shell.enter()

menu, page = st.columns([1, 2], gap="large")
with menu:
    reference.picker(visit)
with page:
    reference.entry(visit)
