"""Every method: its idea, rule, hyperparameters and paper, and where it shines and fails."""

import streamlit as st

from downslope.ui import reference, shell

shell.enter()

menu, page = st.columns([1, 2], gap="large")
with menu:
    method = reference.picker()
with page:
    reference.entry(method)
