"""Makes a file only when it is asked for, and then offers it."""

import streamlit as st
from markupsafe import Markup

from downslope.i18n import _
from downslope.render.files import FORMATS, STILLS
from downslope.render.player.markup import edit, tag
from downslope.ui import forms
from downslope.ui.inbox import Visit
from downslope.ui.results import fetch
from downslope.ui.work import jobs

SECONDS_ALLOWED = 120


def chooser(figure: str = "race") -> Markup:
    endings = [ending for ending in FORMATS if ending != "json"] if figure == "race" else STILLS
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
    document = visit.document
    if document.export is None or document.export[0] != figure:
        return
    ending = document.export[1]
    file = fetch(
        visit, _("Drawing…"), jobs.export, document.scene, ending, figure, seconds=SECONDS_ALLOWED
    )
    if file:
        name = f"downslope-{figure}.{ending}"
        label = _("Download {name} ({size:,} KB)").format(name=name, size=len(file) // 1000 + 1)
        st.download_button(label, file, name, on_click="ignore", type="primary")
