"""Cuts typed text into tokens, after undoing typography. Each token knows where it was typed."""

import re
import unicodedata
from typing import NamedTuple

from ..base import N_, FormulaError
from .terms import GREEK, SPELLINGS

MAX_LENGTH = 2000
BRACKETS = {
    "(": ")",
    "[": "]",
    "{": "}",
    "⟦": "⟧",
    "⌊": "⌋",
    "⌈": "⌉",
}  # ⟦ ⟧ stand for \left| \right|

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢ"
_LOOKALIKES = {
    "-": "−–—‐‑‒―", "*": "×·⋅∙∗•✕⨯", "/": "÷⁄∕", "^": "ˆ", "|": "∣│", "(": "⟨〈〈", ")": "⟩〉〉",
    "[": "【〔", "]": "】〕", ".": "。", ",": "、", "\n": "\r\u2028\u2029",
    " ": "\u200b\u200c\u200d\u2060\u2061\u2062\ufeff",
}  # fmt: skip
_PLAIN_OF = {
    character: plain for plain, characters in _LOOKALIKES.items() for character in characters
}
_COMMANDS = {
    "cdot": "*", "times": "*", "ast": "*", "div": "/", "{": "(", "}": ")",
    "lbrace": "(", "rbrace": ")",
    "lbrack": "[", "rbrack": "]", "langle": "(", "rangle": ")",
    "vert": "|", "mid": "|", "lvert": "⟦", "rvert": "⟧",
    "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉",
    "sum": "∑", "prod": "∏", "coloneqq": "=",
    "frac": "frac", "dfrac": "frac", "tfrac": "frac", "sqrt": "root",
}  # fmt: skip
_SIGNS = {"**": "^", ".^": "^", ".*": "*", "./": "/", ":=": "="}

_TOKEN = re.compile(
    r"""
      (?P<skip> \#.* | ^[ \t]*%.* | \"{3}[\s\S]*?\"{3} | '{3}[\s\S]*?'{3} | \\\n+ | \.\.\.[ \t]*\n+
        | (?<=\[)(?:\.\.\.|:)[ ]*,
        | ^[ \t]*(?:import|from)[ ].* | ^[ \t]*end[ \t]*$ | </?math[^>\n]*>
        | \\(?:left|right)\. | \\[,;:!\ ()\[\]\\] | \\(?:begin|end)\{[a-z]+\*?\}
        | \\(?:left|right)(?![a-z|]) | \\(?:[Bb]igg?[lrm]?|q?quad|limits|nonumber)(?![a-z])
        | (?:np|numpy|[Mm]ath|torch|jnp|jax|tf|sp|sympy|scipy|special|nn|functional|F)\.(?=[A-Za-z])
        | [ \t$`&~] )
    | (?P<style> \\(?:displaystyle|textstyle|operatorname|text
        |boldsymbol|bm|vec|math(?:rm|it|bf|cal))(?![a-z]) )
    | (?P<header> (?:def[ ]+\w+|function[ ]+\w+[ ]*=[ ]*\w+|@)[ ]*\((?P<listed>[^()]*)\)
        (?:[ ]*(?:->[^:\n]*)?:)?
        | lambda[ ](?P<bare>[^:\n]*): )
    | (?P<fence> \\(?:left|right)\| )
    | (?P<number> (?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)? )
    | (?P<word> [A-Za-zα-ωΑ-Ω](?:[A-Za-zα-ωΑ-Ω0-9]|_(?=[A-Za-z0-9]))* )
    | (?P<command> \\(?:[A-Za-z]+|[{}]) )
    | (?P<sign> \*\* | \.[*/^] | := | _(?!_) | [-+*/^=,;:.|()\[\]{}⌊⌋⌈⌉√∛∑∏\n] )
    """,
    re.VERBOSE | re.MULTILINE,
)


class Token(NamedTuple):
    kind: str  # "number", "word", "header", later "name" and "function", or else the sign itself
    text: str
    start: int
    end: int


def tokenize(typed: str) -> list[Token]:
    if len(typed) > MAX_LENGTH:
        message = N_("The formula has {length} characters, and the limit is {limit}.")
        raise FormulaError(message, length=len(typed), limit=MAX_LENGTH)
    text, places = _plain(typed)
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            place = places[position]
            raise FormulaError(
                N_("“{text}” is not mathematics that can be read here."), place, text=typed[place]
            )
        kind, found = match.lastgroup or "", match[0]
        start, end, position = places[match.start()], places[match.end() - 1] + 1, match.end()
        if kind == "header":
            found = match["listed"] or match["bare"] or ""
        elif kind == "command":
            kind, found = _command(found[1:], start)
        elif kind == "fence":
            kind = "⟦" if "left" in found else "⟧"
        elif kind == "sign":
            kind = _SIGNS.get(found, found)
        if kind != "skip":
            tokens.append(Token(kind, found, start, end))
    return _without_styles(tokens)


def _plain(typed: str) -> tuple[str, list[int]]:
    """The text in plain characters, and for each of them its place in the typed text."""
    pieces = []
    for place, character in enumerate(typed):
        before, after = typed[place - 1 : place] or " ", typed[place + 1 : place + 2] or " "
        plain = unicodedata.normalize("NFKC", _PLAIN_OF.get(character, character))
        plain = "".join(_PLAIN_OF.get(each, each) for each in plain)
        # NFKC alone would turn x² into x2, and ½x into 1/2x.
        for family, opening in ((_SUPERSCRIPTS, "^{"), (_SUBSCRIPTS, "_{")):
            if character in family:
                plain = (
                    (opening if before not in family else "")
                    + plain
                    + ("}" if after not in family else "")
                )
        if unicodedata.decomposition(character).startswith("<fraction>"):
            if before.isdecimal():
                raise FormulaError(N_("Write a mixed number as a decimal, such as 2.5."), place)
            plain = f"({plain})"
        elif unicodedata.decomposition(character).startswith(("<super>", "<sub>", "<circle>")):
            plain = plain if character in _SUPERSCRIPTS + _SUBSCRIPTS else character
        pieces.append(plain)
    return "".join(pieces), [place for place, piece in enumerate(pieces) for _ in piece]


def _command(name: str, place: int) -> tuple[str, str]:
    if name in _COMMANDS:
        return _COMMANDS[name], f"\\{name}"
    if name.removeprefix("var") in GREEK:
        return "word", GREEK[name.removeprefix("var")]
    if name in SPELLINGS or name == "pi":
        return "word", name
    if name == "ell":
        return "word", "l"
    raise FormulaError(
        N_("“{text}” is not mathematics that can be read here."), place, text=f"\\{name}"
    )


def _without_styles(tokens: list[Token]) -> list[Token]:
    r"""Drop commands that only choose a font, with their braces: \mathbf{x}, {\displaystyle …}."""
    partner = partners(tokens)
    dropped = set()
    for index, token in enumerate(tokens):
        if token.kind != "style":
            continue
        dropped.add(index)
        if token.text.endswith("style"):
            # Wikipedia wraps each line so. Deeper in, the braces may belong to a fraction or a
            # power.
            brace = index - 1
            is_wrapper = (
                brace == 0 or brace - 1 in dropped or (brace > 0 and tokens[brace - 1].kind == "\n")
            )
        else:
            brace = index + 1
            is_wrapper = partner.get(brace) == brace + 2 or token.text == r"\text"
            if is_wrapper and partner.get(index - 1) == brace + 3 and tokens[index - 1].kind == "{":
                is_argument = index > 1 and tokens[index - 2].kind in ("^", "_", "frac", "}")
                dropped |= set() if is_argument else {index - 1, brace + 3}
        if is_wrapper and brace in partner and tokens[brace].kind == "{":
            dropped |= {brace, partner[brace]}
    return [token for index, token in enumerate(tokens) if index not in dropped]


def partners(tokens: list[Token]) -> dict[int, int]:
    """For the index of each opening bracket, that of the one that closes it."""
    pairs, still_open = {}, []
    for index, token in enumerate(tokens):
        if token.kind in BRACKETS:
            still_open.append(index)
        elif token.kind in BRACKETS.values():
            if not still_open:
                raise FormulaError(
                    N_("The bracket “{text}” closes nothing."), token.start, text=token.text
                )
            opening = tokens[still_open[-1]]
            if BRACKETS[opening.kind] != token.kind:
                message = N_("The bracket “{opening}” is not closed: “{text}” does not match it.")
                raise FormulaError(message, opening.start, opening=opening.text, text=token.text)
            pairs[still_open.pop()] = index
    if still_open:
        opening = tokens[still_open[-1]]
        raise FormulaError(
            N_("The bracket “{text}” is not closed."), opening.start, text=opening.text
        )
    return pairs
