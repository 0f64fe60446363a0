"""The presenter view: the picture alone, large, with next and previous on a clicker's keys."""

from collections.abc import Callable

import streamlit as st

from downslope.i18n import _


def is_on() -> bool:
    return "present" in st.query_params


def switch() -> None:
    """The button that enters it, or leaves it."""
    if is_on():
        st.button(_("Exit"), on_click=_leave, shortcut="Esc", type="tertiary")
    else:
        st.button(_("Present"), on_click=lambda: st.query_params.update(present="1"), icon=":material/present_to_all:")


def _leave() -> None:
    st.query_params.pop("present", None)


def turners(previous: Callable[[], None] | None, following: Callable[[], None] | None) -> None:
    """Clickers send Page Up and Page Down. Outside the presenter view those keys still scroll."""
    for key, label, turn, shortcut in (
        ("previous", _("Previous"), previous, "PageUp"),
        ("next", _("Next"), following, "PageDown"),
    ):
        st.button(label, key=key, on_click=turn, disabled=turn is None, shortcut=shortcut if is_on() else None,
                  type="tertiary" if is_on() else "secondary")  # fmt: skip
