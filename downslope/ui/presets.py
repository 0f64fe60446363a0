"""The row of presets, and the line that says what is on screen."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from downslope.i18n import _
from downslope.presets import PRESETS
from downslope.scene import Scene, preset
from downslope.ui import visit, widgets

IN_THE_ROW = 7


def picker(scene: Scene) -> None:
    state, current = visit.get(), _matching(scene)
    titles = {name: _(entry.title) for name, entry in PRESETS.items() if entry.is_network == scene.surface.is_network}
    in_row = list(titles)[:IN_THE_ROW]
    widgets.bound(
        st.pills, _("Presets"), "preset", current if current in in_row else None,
        lambda _scene, name: preset(name or current), anew=True,
        options=in_row, format_func=titles.get, label_visibility="collapsed",
    )  # fmt: skip
    if len(titles) > IN_THE_ROW:
        st.menu_button(
            titles[current] if current and current not in in_row else _("More"), list(titles)[IN_THE_ROW:],
            format_func=titles.__getitem__, key="more-presets", size="medium", type="tertiary",
            on_click=lambda: state.open(preset(st.session_state["more-presets"])),
        )  # fmt: skip
    st.space("stretch")


def formula(scene: Scene) -> None:
    st.latex(rf"\textstyle {scene.terrain.latex}", width="content")


def caption(scene: Scene) -> None:
    if name := _matching(scene):
        widgets.caption(_(PRESETS[name].caption))


def neighbours(scene: Scene) -> list[Callable[[], None] | None]:
    """What opens the preset before this one, and the one after. A scene of one's own is not left by accident."""
    state, current = visit.get(), _matching(scene)
    names = [None, *(name for name, entry in PRESETS.items() if entry.is_network == scene.surface.is_network), None]
    around = [names[names.index(current) + side] for side in (-1, 1)] if current else [None, None]
    return [partial(lambda name: state.open(preset(name)), name) if name else None for name in around]


def _matching(scene: Scene) -> str | None:
    """The preset that this scene is, however it is looked at."""
    for name, entry in PRESETS.items():
        is_candidate = entry.scene["surface"].get("name") == scene.surface.name  # spares building the others
        if is_candidate and preset(name).model_copy(update={"view": scene.view, "compare": scene.compare}) == scene:
            return name
    return None
