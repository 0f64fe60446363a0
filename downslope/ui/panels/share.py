"""The panel for taking a scene elsewhere, and bringing one in."""

from html import escape
from urllib.parse import urlsplit

import segno
import streamlit as st

from downslope.i18n import _
from downslope.races import Race
from downslope.scene import from_json, to_json
from downslope.ui import challenge, exports, visit, widgets


def panel(race: Race) -> None:
    page = st.context.url or ""
    link = page + "/" * (not page.endswith(("/", "/network", "/race"))) + race.link()
    widgets.caption(_("This link holds the whole scene. So does the address bar."))
    st.code(link, language=None)
    if urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"):
        widgets.caption(_("It names this computer, so it opens only here. To reach a class, see docs/hosting.md."))
    if st.button(_("Show a QR code"), width="stretch"):
        st.dialog(_("Scan to open this scene"), width="medium")(_qr_code)(link)
    if section := widgets.section(_("Embed the player in a page"), "embed"):
        source = escape(f"{link}&embed=true")
        section.code(
            f'<iframe src="{source}" width="100%" height="560" allow="fullscreen" title="Downslope"></iframe>', "html"
        )
    if section := widgets.section(_("Save a picture, an animation or data"), "export"):
        with section:
            exports.controls(race)
    if (
        not race.scene.challenge
        and not race.scene.surface.is_network
        and (section := widgets.section(_("Set a challenge"), "challenge"))
    ):
        with section:
            challenge.editor(race.scene)
    st.download_button(_("Download the scene"), to_json(race.scene), "scene.json", "application/json",
                       on_click="ignore", width="stretch")  # fmt: skip
    _upload()


def _qr_code(link: str) -> None:
    try:
        image = segno.make(link, error="l", boost_error=False).png_data_uri(scale=8, border=4)
    except segno.DataOverflowError:
        widgets.notice(_("This scene is too long for a QR code. Share the link or the file."))
        return
    st.html(f'<img class="ds-qr" src="{image}" alt="{escape(_("QR code of the link"))}">')


def _upload() -> None:
    state = visit.get()

    def opened() -> None:
        state.problems.pop("upload", None)
        if file := st.session_state["upload"]:
            state.attempt("upload", lambda _scene: from_json(file.getvalue()), anew=True)

    st.file_uploader(_("Open a scene file (JSON)"), key="upload", on_change=opened)
    widgets.problem("upload")
