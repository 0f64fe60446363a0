"""The player: JavaScript in `static/`, and the data that it is sent."""

from pathlib import Path

import plotly

STATIC = Path(__file__).with_name("static")
PLOTLY_FOLDER = Path(plotly.__file__).with_name("package_data")


def player_styles() -> str:
    sheets = (STATIC / f"{name}.css" for name in ("player", "board", "layouts"))
    return "".join(path.read_text(encoding="utf-8") for path in sheets)
