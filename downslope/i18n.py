"""Translation. Each visitor's script runs in its own thread, and so has its own translator."""

import gettext
from contextvars import ContextVar

_translator: ContextVar[gettext.NullTranslations] = ContextVar("translator")
_ENGLISH = gettext.NullTranslations()


def _(message: str) -> str:
    return _translator.get(_ENGLISH).gettext(message) if message else ""


def N_(message: str) -> str:
    """Mark text for translation. It is translated where it is shown."""
    return message
