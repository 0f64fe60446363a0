"""One HTML file with the real player in it. It needs no server and no network."""

import base64
import json
import re
from html import escape

from downslope.i18n import language
from downslope.render.player import PLOTLY_FOLDER, STATIC
from downslope.render.player.show import Show
from downslope.render.player.wire import to_bytes

_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Downslope: {title}</title>
<style>
{styles}
html {{
  color-scheme: light dark;
  background: light-dark(#ffffff, #0f141b);
  --ds-height: calc(100vh - 16px);
}}
</style>
<script>{plotly}</script>
<script type="importmap">{modules}</script>
<body><main></main>
<script type="module">
import {{ Player }} from "downslope/player.js";
import {{ fromBytes }} from "downslope/wire.js";

const bytes = Uint8Array.from(atob("{show}"), (character) => character.charCodeAt(0));
const show = fromBytes(bytes).data;
const player = new Player(window.Plotly);
const dark = matchMedia("(prefers-color-scheme: dark)");
document.querySelector("main").append(Object.assign(player.root, {{ player }}));
(dark.onchange = () => player.update(show, dark.matches ? "dark" : "light"))();
</script>
</html>
"""


def standalone_page(show: Show) -> str:
    modules = {
        f"downslope/{path.name}": _as_address(path.read_text(encoding="utf-8"))
        for path in STATIC.glob("*.js")
    }
    return _PAGE.format(
        language=language(),
        title=escape(", ".join(runner["label"] for runner in show["runners"])),
        styles=(STATIC / "player.css").read_text(encoding="utf-8"),
        plotly=(PLOTLY_FOLDER / "plotly.min.js").read_text(encoding="utf-8"),
        modules=json.dumps({"imports": modules}),
        show=base64.b64encode(to_bytes(show)).decode(),  # so that no label can close the script
    )


def notebook_html(show: Show) -> str:
    frame = f'srcdoc="{escape(standalone_page(show))}" title="Downslope" allow="fullscreen"'
    return f'<iframe {frame} style="width: 100%; height: 520px; border: 0"></iframe>'


def _as_address(module: str) -> str:
    """A module in a `data:` address cannot import by relative path, so the import map names its
    neighbours.
    """
    source = re.sub(r'from "\./', 'from "downslope/', module)
    return "data:text/javascript;charset=utf-8;base64," + base64.b64encode(source.encode()).decode()
