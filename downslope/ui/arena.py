"""The layout of a race: presets on top, the player below, and at most one panel beside it."""

import streamlit as st

from downslope.races import Race
from downslope.ui import challenge, panels, presenter, presets, stage, visit, widgets


def show(race: Race) -> None:
    if st.context.is_embedded or presenter.is_on():
        _alone(race)
    else:
        _with_controls(race)
    visit.write_address()


def _alone(race: Race) -> None:
    if presenter.is_on():
        with st.container(key="presenting", horizontal=True, vertical_alignment="center"):
            with st.container(key="slide-text"):
                presets.caption(race.scene)
            presenter.turners(*presets.neighbours(race.scene))
            presenter.switch()
    with st.container(key="alone"):
        widgets.page_problem()
        stage.show(race)


def _with_controls(race: Race) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        if race.scene.challenge:
            challenge.banner(race)
        else:
            presets.picker(race.scene)
        panel = panels.picker(race.scene)

    with st.container(key="headline", horizontal=True, vertical_alignment="center"):
        presets.formula(race.scene)
        if race.scene.challenge:
            challenge.result(race)
        else:
            presets.caption(race.scene)

    with st.container(key="arena", horizontal=True):
        with st.container(key="stage", gap="xsmall"):
            widgets.page_problem()
            stage.show(race, panels.opened())
        if panel:
            with st.container(key="panel", width=panels.width(), border=True):
                panel(race)
