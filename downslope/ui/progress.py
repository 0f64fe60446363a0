"""A time budget with a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from downslope.budget import OverBudget, time_budget
from downslope.i18n import _

SECONDS_ALLOWED = 30


@contextmanager
def with_progress(
    place: DeltaGenerator, text: str, on_stop: Callable[[], None] | None = None, seconds: float = SECONDS_ALLOWED
) -> Iterator[None]:
    """Streamlit stops a script at its next call once a control has changed, so the bar is also the brake."""
    bar: DeltaGenerator | None = None

    def report(share: float) -> None:
        nonlocal bar
        if bar is None:
            with place.container(horizontal=True, vertical_alignment="center"):
                bar = st.empty()
                if on_stop:
                    st.button(_("Stop"), on_click=on_stop, key=f"stop-{text}")
        bar.progress(share, text)

    try:
        with time_budget(seconds, report):
            yield
    except OverBudget:
        place.empty()
        raise
    place.empty()
