"""What surrounds every page: settings, styles and navigation."""

from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from downslope.i18n import _
from downslope.player import STATIC

_HERE = Path(__file__).parent
_STYLES = "".join(path.read_text(encoding="utf-8") for path in (STATIC / "player.css", _HERE / "page.css"))
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")
_is_running: ContextVar[bool] = ContextVar("is_running", default=False)


def run() -> None:
    st.set_page_config(page_title="Downslope", page_icon=_LOGO, layout="wide")
    st.html(f"<style>{_STYLES}</style>")
    if not st.context.is_embedded:
        st.logo(str(_HERE / "wordmark.svg"))
    pages = [
        st.Page("pages/race.py", title=_("Race"), url_path="home", default=True),
        st.Page("pages/race.py", title=_("Race"), url_path="race", visibility="hidden"),
        st.Page("pages/compare.py", title=_("Compare")),
        st.Page("pages/network.py", title=_("Network")),
        st.Page("pages/reference.py", title=_("Reference")),
    ]
    token = _is_running.set(True)
    try:
        st.navigation(pages, position="hidden" if st.context.is_embedded else "top").run()
    finally:
        _is_running.reset(token)


def enter() -> None:
    """Every page calls this first. A server that has just started runs a linked page without `app.py`."""
    if not _is_running.get():
        run()
        st.stop()
