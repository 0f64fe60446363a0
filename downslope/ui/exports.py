"""Makes a file only when it is asked for, with progress, and then offers it."""

import streamlit as st
from markupsafe import Markup

from downslope.errors import SceneError
from downslope.export.worker import FORMATS, export_aside
from downslope.i18n import _, language
from downslope.player.markup import edit, tag
from downslope.ui import forms
from downslope.ui.inbox import Visit
from downslope.ui.progress import with_progress

SECONDS_ALLOWED = 120


def chooser(figure: str = "race") -> Markup:
    endings = FORMATS if figure == "race" else ("png", "svg", "pdf")
    titles = {ending: _(FORMATS[ending]) for ending in endings}
    return tag(
        "form",
        tag("input", type="hidden", name="figure", value=figure),
        forms.select(_("Save a picture, an animation or data"), titles, None, None, name="ending"),
        tag("button", _("Make the file")),
        data_edit=edit("export"),
        data_key=figure,
        class_="ds-export",
    )


def offer(visit: Visit, figure: str = "race") -> None:
    """The file that was asked for, if any was."""
    document, place = visit.document, st.empty()
    if document.export is None or document.export[0] != figure:
        return
    ending = document.export[1]
    wanted = (document.scene, document.export, language())
    made, data = st.session_state.get("exported", (None, b""))
    if made != wanted:
        try:
            with with_progress(place, _("Drawing…"), SECONDS_ALLOWED):
                data = export_aside(document.scene, ending, figure)
        except SceneError as error:
            place.html(forms.alert(str(error)))
            return
        st.session_state["exported"] = wanted, data
    name = f"downslope-{figure}.{ending}"
    label = _("Download {name} ({size:,} KB)").format(name=name, size=len(data) // 1000 + 1)
    place.download_button(label, data, name, on_click="ignore", type="primary")
