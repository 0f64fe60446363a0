"""Makes a file only when it is asked for, with progress, and then offers it."""

from collections.abc import Sequence

import streamlit as st

from downslope.errors import SceneError
from downslope.export.worker import FORMATS, export_aside
from downslope.i18n import _
from downslope.races import Race
from downslope.ui import widgets
from downslope.ui.progress import with_progress


def controls(race: Race, endings: Sequence[str] = tuple(FORMATS), figure: str = "race") -> None:
    titles = {ending: _(FORMATS[ending]) for ending in endings}
    ending = st.selectbox(_("Export"), list(titles), format_func=titles.__getitem__, key=f"export-{figure}")
    wanted, place = (race.scene, ending, figure), st.empty()
    made, data = st.session_state.get("exported", (None, b""))
    if made != wanted:
        if not place.button(_("Make the file"), width="stretch"):
            return
        try:
            with with_progress(place, _("Drawing…"), seconds=120):
                data = export_aside(race.scene, ending, figure)
        except SceneError as error:
            widgets.notice(str(error))
            return
        st.session_state["exported"] = wanted, data
    name = f"downslope-{figure}.{ending}"
    label = _("Download {name} ({size:,} KB)").format(name=name, size=len(data) // 1000 + 1)
    place.download_button(label, data, name, on_click="ignore", type="primary", width="stretch")
