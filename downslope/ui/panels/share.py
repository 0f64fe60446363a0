"""The panel for taking a scene elsewhere, and bringing one in."""

import streamlit as st

from downslope.i18n import _
from downslope.races import Race
from downslope.scene import from_json, to_json
from downslope.ui import visit, widgets


def panel(race: Race) -> None:
    widgets.caption(_("This link holds the whole scene. So does the address bar."))
    st.code((st.context.url or "").rstrip("/") + "/" + race.link(), language=None)
    st.download_button(_("Download the scene"), to_json(race.scene), "scene.json", "application/json",
                       on_click="ignore", icon=":material/download:")  # fmt: skip
    _upload()


def _upload() -> None:
    state = visit.get()

    def opened() -> None:
        state.problems.pop("upload", None)
        if file := st.session_state["upload"]:
            state.attempt("upload", lambda _scene: from_json(file.getvalue()), anew=True)

    st.file_uploader(_("Open a scene file (JSON)"), key="upload", on_change=opened)
    widgets.problem("upload")
