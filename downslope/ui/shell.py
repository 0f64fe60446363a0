"""What surrounds every page: settings, styles, language and navigation."""

import sys
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from downslope.budget import serving
from downslope.i18n import LANGUAGES, _, language, use_language
from downslope.player import STATIC

_HERE = Path(__file__).parent
_STYLES = "".join(path.read_text(encoding="utf-8") for path in (STATIC / "player.css", _HERE / "page.css"))
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")
_is_running: ContextVar[bool] = ContextVar("is_running", default=False)

# Visitors are threads, and each reply changes hands a few hundred times. Beside one visitor's long
# computation, Python's usual 5 ms for each would add up to seconds.
sys.setswitchinterval(0.0002)


def run() -> None:
    st.set_page_config(page_title="Downslope", page_icon=_LOGO, layout="wide")
    st.html(f"<style>{_STYLES}</style>")
    if "lang" in st.query_params:
        st.session_state["language"] = st.query_params["lang"]
    use_language(st.session_state.get("language", st.context.locale))
    pages = [
        st.Page("pages/race.py", title=_("Race"), url_path="home", default=True),
        st.Page("pages/race.py", title=_("Race"), url_path="race", visibility="hidden"),
        st.Page("pages/compare.py", title=_("Compare")),
        st.Page("pages/network.py", title=_("Network")),
        st.Page("pages/lessons.py", title=_("Lessons")),
        st.Page("pages/reference.py", title=_("Reference")),
    ]
    page = st.navigation(pages, position="hidden" if st.context.is_embedded else "top")
    if not st.context.is_embedded:
        st.logo(str(_HERE / "wordmark.svg"))
        other = next(code for code in LANGUAGES if code != language())
        st.button(
            LANGUAGES[other], key="other-language", type="tertiary", on_click=lambda: st.query_params.update(lang=other)
        )
    token = _is_running.set(True)
    try:
        with serving():
            page.run()
    finally:
        _is_running.reset(token)


def enter(desk: str = "own") -> None:
    """Every page calls this first. A server that has just started runs a linked page without `app.py`.

    Each desk has a scene of its own, so that a lesson does not overwrite the visitor's race.
    """
    if not _is_running.get():
        run()
        st.stop()
    st.session_state["desk"] = desk
