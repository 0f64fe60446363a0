"""The row of presets, and the line that says what is on screen."""

import streamlit as st

from downslope.i18n import _
from downslope.presets import PRESETS
from downslope.scene import Scene, preset
from downslope.ui import widgets


def picker(scene: Scene) -> None:
    titles = {name: _(entry.title) for name, entry in PRESETS.items()}
    current = _matching(scene)
    widgets.bound(
        st.pills, _("Presets"), "preset", current, lambda _scene, name: preset(name or current), anew=True,
        options=list(titles), format_func=titles.get, label_visibility="collapsed", width="stretch",
    )  # fmt: skip


def headline(scene: Scene) -> None:
    st.latex(rf"\textstyle {scene.terrain.latex}", width="content")
    if name := _matching(scene):
        widgets.caption(_(PRESETS[name].caption))


def _matching(scene: Scene) -> str | None:
    """The preset that this scene is, however it is looked at."""
    for name, entry in PRESETS.items():
        is_candidate = entry.scene["surface"].get("name") == scene.surface.name  # spares building the others
        if is_candidate and preset(name).model_copy(update={"view": scene.view}) == scene:
            return name
    return None
