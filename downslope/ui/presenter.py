"""The presenter view: the picture alone, large, with next and previous on a clicker's keys."""

from markupsafe import Markup

from downslope.i18n import _
from downslope.render.player.markup import edit, tag
from downslope.ui import forms


def entrance() -> Markup:
    return forms.button(_("Present"), edit("present", value=True))


def slide_controls() -> Markup:
    """Clickers send Page Up and Page Down."""
    keys = [
        (_("Previous"), edit("turn", value=-1), "PageUp"),
        (_("Next"), edit("turn", value=1), "PageDown"),
        (_("Exit"), edit("present", value=False), "Escape"),
    ]
    buttons = [
        forms.button(label, does, aria_keyshortcuts=key, class_="ds-quiet")
        for label, does, key in keys
    ]
    return tag("div", buttons, class_="ds-slide-controls")
