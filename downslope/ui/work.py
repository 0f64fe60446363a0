"""Long work on a page: it shows progress, stops when a control changes, and paints coarse results first."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import streamlit as st

from downslope.budget import OverBudget
from downslope.i18n import _
from downslope.ui import forms
from downslope.ui.progress import with_progress

Result = TypeVar("Result")


def coarse_to_fine(
    what: Hashable,
    sizes: Sequence[int],
    compute: Callable[[int], Result],
    paint: Callable[[Result], None],
) -> None:
    """Paint the finest result so far, work out the next, and run the page again to paint that."""
    progress = st.session_state.get("refining")
    if progress is None or progress["what"] != (what, sizes):
        progress = st.session_state["refining"] = {
            "what": (what, sizes),
            "done": 0,
            "result": None,
            "refused": None,
        }
    status = st.container(key="status", height=44, border=False).empty()
    if progress["done"]:
        paint(progress["result"])
    if progress["done"] < len(sizes) and not progress["refused"]:
        size = sizes[progress["done"]]
        try:
            with with_progress(status, _("Working at a resolution of {size}…").format(size=size)):
                progress.update(result=compute(size), done=progress["done"] + 1)
        except OverBudget as error:
            progress["refused"] = error
        st.rerun()
    with status:
        if progress["refused"] and progress["done"]:
            sentence = _(
                "This has a resolution of {size}: a finer one would take longer than the server allows."
            )
            st.html(forms.caption(sentence.format(size=sizes[progress["done"] - 1])))
        elif progress["refused"]:
            st.html(forms.alert(str(progress["refused"])))
