"""Markdown, with `$…$` for mathematics, as HTML."""

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MARKDOWN = MarkdownIt("js-default").use(
    dollarmath_plugin, renderer=lambda latex, _options: convert(latex)
)


def mathml(latex: str) -> Markup:
    return Markup(convert(latex)) if latex else Markup()


def inline_markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text))
