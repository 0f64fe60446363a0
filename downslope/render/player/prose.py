"""Markdown, with `$…$` for mathematics, as HTML."""

import re

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MARKDOWN = MarkdownIt("js-default").use(
    dollarmath_plugin, renderer=lambda latex, _options: mathml(latex)
)


def mathml(latex: str) -> Markup:
    """Brackets keep one size. Without a font for mathematics, browsers stretch them grossly."""
    plain = re.sub(r"\\(left|right)(?=[()|\[\]])", "", latex)
    return Markup(convert(plain)) if latex else Markup()


def inline_markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text))
