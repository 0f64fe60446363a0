"""Mounts the player's JavaScript. It and Plotly are served by this server, never from elsewhere."""

import hashlib
from collections.abc import Callable
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from downslope.player import PLOTLY_FOLDER, STATIC
from downslope.player.wire import to_bytes

# The addresses change with the content, so browsers can cache it for good.
_FINGERPRINT = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(STATIC.glob("*.js")))).hexdigest()[:10]
_LOADER = """
export default function (component) {{
  const address = (path) => new URL("component/" + path, document.baseURI).href;
  import(address("{scripts}/{module}.js")).then(({{ mount }}) => mount(component, address("{plotly}/plotly.min.js")));
}}
"""


def mount(module: str, key: str, data: Any, on_message: Callable[[Any], None]) -> None:
    # Declaring a component makes Streamlit serve its folder. These two are never rendered.
    scripts = declare_component(f"player-{_FINGERPRINT}", path=STATIC)
    library = declare_component(f"plotly-{plotly.__version__}", path=PLOTLY_FOLDER)
    loader = _LOADER.format(scripts=scripts.name, module=module, plotly=library.name)
    component = st.components.v2.component(f"downslope-{module}", js=loader, isolate_styles=False)

    def received() -> None:
        if message := st.session_state[key].get("message"):
            on_message(message)

    component(key=key, data=to_bytes(data), on_message_change=received)
