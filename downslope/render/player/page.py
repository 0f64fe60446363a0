"""One HTML file with the real player in it. It needs no server and no network."""

import base64
import gzip
import json
import re
from functools import cache
from html import escape

from downslope.i18n import language
from downslope.render.player import PLOTLY_FOLDER, STATIC, player_styles
from downslope.render.player.show import Show
from downslope.render.player.wire import to_bytes

_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Downslope: {title}</title>
<style>{styles}</style>
<script type="importmap">{modules}</script>
<body class="ds-figure-page">
<header class="ds-formula">{formula}</header>
<main></main>
<script type="module">
import {{ loadPacked, showAlone, unpacked }} from "downslope/alone.js";

await loadPacked("{plotly}");
showAlone(document.querySelector("main"), await unpacked("{show}"));
</script>
</html>
"""
# An untrusted notebook drops the frame, and then the table after it shows.
_CELL = """<style>iframe.downslope + table {{ display: none !important }}</style>
<iframe class="downslope" srcdoc="{page}" title="Downslope" allow="fullscreen"
style="width: 100%; height: 540px; border: 0"></iframe>{table}"""


def standalone_page(show: Show) -> str:
    return _PAGE.format(
        language=language(),
        title=escape(", ".join(runner["label"] for runner in show["runners"])),
        styles=player_styles(),
        modules=import_map(),
        formula=show["formula"],
        plotly=packed_plotly(),
        show=packed(to_bytes(show)),
    )


def notebook_html(show: Show) -> str:
    return _CELL.format(page=escape(standalone_page(show)), table=show["table"])


def packed(data: bytes) -> str:
    """Small, and in letters that cannot close a script."""
    return base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()


def import_map() -> str:
    """A page that is opened from disk may not fetch modules, so this holds their text."""
    modules = {
        f"downslope/{path.name}": _as_address(path.read_text(encoding="utf-8"))
        for path in sorted(STATIC.glob("*.js"))
    }
    return json.dumps({"imports": modules})


@cache
def packed_plotly() -> str:
    return packed((PLOTLY_FOLDER / "plotly.min.js").read_bytes())


def _as_address(module: str) -> str:
    source = re.sub(r'(from|import) "\./', r'\1 "downslope/', module)  # `data:` has no folder
    return "data:text/javascript;charset=utf-8;base64," + base64.b64encode(source.encode()).decode()
