"""Fonts for an exported figure. A character with no glyph is an error, never a box."""

import unicodedata
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from downslope.errors import SceneError
from downslope.i18n import N_

_DEFAULT = "DejaVu Sans"
_PREFERRED = (
    "CJK SC",
    "Sans SC",
    "YaHei",
    "PingFang",
    "Hiragino Sans GB",
    "WenQuanYi",
    "Sans CJK",
    "Hei",
)


def set_fonts(figure: Figure) -> None:
    """Also turns off `$…$` in every text that has been set, which leaves the ticks of log axes
    alone.
    """
    for text in figure.findobj(Text):
        if words := text.get_text():
            needed = (
                _family_with(character)
                for character in words
                if unicodedata.category(character)[0] != "C"
            )
            text.set_fontfamily(list(dict.fromkeys([_DEFAULT, *needed])))
            text.set_parse_math(words.startswith(r"$\mathdefault") and text.get_gid() is None)


@lru_cache(maxsize=4096)
def _family_with(character: str) -> str:
    def preference(name: str) -> tuple[bool, ...]:
        return name != _DEFAULT, *(part not in name for part in _PREFERRED)

    for name in sorted({font.name for font in font_manager.fontManager.ttflist}, key=preference):
        path = font_manager.findfont(font_manager.FontProperties(family=[name]))
        if "Last Resort" not in name and font_manager.get_font(path).get_char_index(ord(character)):
            return name
    message = N_(
        "No font on this machine has “{character}”. For Chinese, install Noto Sans CJK "
        "(fonts-noto-cjk on Debian), "
        "and then delete the font list in Matplotlib's cache folder. HTML export needs no font."
    )
    raise SceneError(message, character=character)
