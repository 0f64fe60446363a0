"""Mounts our JavaScript in the page. It and Plotly come from this server, never from elsewhere."""

import hashlib
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from downslope.player import PLOTLY_FOLDER, STATIC

# The addresses change with the content, so browsers can cache it for good.
_SCRIPTS = b"".join(path.read_bytes() for path in sorted(STATIC.rglob("*.js")))
_FINGERPRINT = hashlib.sha256(_SCRIPTS).hexdigest()[:10]
_LOADER = """
export default async function (component) {{
  const address = (path) => new URL("component/" + path, document.baseURI).href;
  component.parentElement.latest = component; // imports may finish in any order
  const {{ mount }} = await import(address("{scripts}/app/{module}.js"));
  mount(component.parentElement.latest, address("{plotly}/plotly.min.js"));
}}
"""


def mount(module: str, key: str, data: Any = None, **options: Any) -> Any:
    """Calls `mount` of `static/app/<module>.js` with `data`."""
    # Declaring a component makes Streamlit serve its folder. These two are never rendered.
    scripts = declare_component(f"player-{_FINGERPRINT}", path=STATIC)
    library = declare_component(f"plotly-{plotly.__version__}", path=PLOTLY_FOLDER)
    loader = _LOADER.format(scripts=scripts.name, module=module, plotly=library.name)
    component = st.components.v2.component(f"downslope-{module}", js=loader, isolate_styles=False)
    return component(key=key, data=data, **options)
