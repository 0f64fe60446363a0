"""HTML. Text is escaped unless it is already `Markup`, so a user's text stays text."""

import json
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup, escape

Child = str | Iterable["Child"] | None
_EMPTY_ELEMENTS = ("input", "img", "br")


def tag(element: str, /, *children: Child, **attributes: Any) -> Markup:
    """`data_key` is written as `data-key`, and `class_` as `class`. None and False are left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(value)}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    if element in _EMPTY_ELEMENTS:
        return Markup(f"<{element}{written}>")
    return Markup(f"<{element}{written}>{_written(children)}</{element}>")


def joined(children: Child) -> Markup:
    return Markup(_written(children))


def _written(children: Child) -> str:
    if children is None or isinstance(children, Markup):
        return children or ""
    if isinstance(children, str):
        return escape(children)
    return "".join(map(_written, children))


def edit(do: str, **fields: Any) -> str:
    """For `data-edit`: what the browser sends when the control is used."""
    return json.dumps({"do": do, **fields}, separators=(",", ":"))


def button(label: Child, does: str | None, is_pressed: bool | None = None, **more: Any) -> Markup:
    pressed = None if is_pressed is None else json.dumps(is_pressed)
    attributes = {"type": "button", "data_edit": does, "aria_pressed": pressed}
    return tag("button", label, **(attributes | more))
