"""Fonts for an exported figure. A character with no glyph is an error, never a box."""

import unicodedata
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.artist import Artist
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


def as_text(words: str) -> str:
    """Matplotlib reads `$…$` as mathematics. A label must stay text."""
    return words.replace("$", r"\$")


def set_fonts(whole: Artist) -> None:
    """Each text in it keeps its font, and falls back on others for what that may lack."""
    for text in whole.findobj(Text):
        needed = [
            _family_with(character)
            for character in text.get_text()
            if not character.isascii() and unicodedata.category(character)[0] != "C"
        ]
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *needed])))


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
