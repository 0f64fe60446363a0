"""Widgets that show a value of the scene and write changes back. The scene is the only truth."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from downslope.errors import SceneError, UnreadableFormula, shortened
from downslope.i18n import N_, _, language
from downslope.scene import Scene
from downslope.ui import visit

Apply = Callable[[Scene, Any], Scene]


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, apply: Apply, *,
    anew: bool = False, quiet: bool = False, **options: Any,
) -> None:  # fmt: skip
    """`anew` restarts playback on a change. `quiet` leaves showing a problem to the caller."""
    state = visit.get()
    is_typed = widget in (st.text_input, st.text_area)
    shown = state.problems[key].typed if is_typed and key in state.problems else value
    # The browser remembers a choice by its words, so a new language means telling it again.
    languages = st.session_state.setdefault("widget-languages", {})
    if key not in st.session_state or st.session_state[key] != shown or languages.get(key) != language():
        st.session_state[key], languages[key] = shown, language()

    def changed() -> None:
        entered = st.session_state[key]
        state.attempt(key, lambda scene: apply(scene, entered), entered, anew=anew)

    widget(label, key=key, on_change=changed, **options)
    if not quiet:
        problem(key)


def action(label: str, key: str, change: Callable[[Scene], Scene], **options: Any) -> None:
    state = visit.get()
    st.button(label, key=key, on_click=lambda: state.attempt(visit.PAGE, change), **options)


def choice(label: str, key: str, value: str, titles: Mapping[str, str], apply: Apply, **options: Any) -> None:
    settings: dict[str, Any] = {"options": list(titles), "format_func": titles.get, "required": True}
    bound(st.segmented_control, label, key, value, apply, **settings, **options)


def menu(label: str, key: str, value: Any, titles: Mapping[Any, str], apply: Apply, **options: Any) -> None:
    """`titles` are still to be translated."""
    shown = {name: _(title) for name, title in titles.items()}
    bound(st.selectbox, label, key, value, apply, options=list(shown), format_func=shown.get, **options)


def number(label: str, key: str, value: float | None, apply: Apply, **options: Any) -> None:
    """A text box, because number boxes round what they show. Where `placeholder` is given it may be empty."""

    def parsed(scene: Scene, text: str) -> Scene:
        return apply(scene, None if "placeholder" in options and not text.strip() else parse_number(text))

    bound(st.text_input, label, key, "" if value is None else exact(value), parsed, autocomplete="off", **options)


def numbers(key: str, boxes: Sequence[tuple[str, float | None, Apply]], **options: Any) -> None:
    """A row of number boxes, with any problems below it."""
    with st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="bottom"):
        for index, (label, value, apply) in enumerate(boxes):
            number(label, f"{key}-{index}", value, apply, quiet=True, **options)
    for index in range(len(boxes)):
        problem(f"{key}-{index}")


def dial(label: str, key: str, value: float, span: tuple[float, float], scale: str, apply: Apply) -> None:
    """A slider for feel, and a box for the exact value."""

    def slid(scene: Scene, stop: float) -> Scene:
        visit.get().problems.pop(key, None)
        return apply(scene, stop)

    stops = sorted({*slider_stops(*span, scale), value})
    with st.container(horizontal=True, wrap=False, gap="small", vertical_alignment="bottom"):
        bound(st.select_slider, label, f"{key}-slider", value, slid, options=stops, format_func=exact, quiet=True)
        number(label, key, value, apply, label_visibility="collapsed", width=84, quiet=True)
    problem(f"{key}-slider")
    problem(key)


def slider_stops(low: float, high: float, scale: str) -> list[float]:
    if scale == "log" or (scale == "count" and high > 100):
        powers = range(math.floor(math.log10(low or 1)), math.ceil(math.log10(high)) + 1)
        stops = [float(f"{digits}e{power}") for power in powers for digits in (1, 1.5, 2, 3, 5, 7)]
    elif scale == "count":
        stops = list(range(int(low), int(high) + 1))
    else:
        unit = 10.0 ** math.floor(math.log10((high - low) / 50))
        stops = [float(f"{unit * count:.10g}") for count in range(round(low / unit), round(high / unit) + 1)]
    return [stop for stop in (*stops, low, high) if low <= stop <= high and (scale != "count" or stop % 1 == 0)]


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(float(value) + 0.0).removesuffix(".0"))


def parse_number(typed: str) -> float:
    """As people type it: `1e-3`, `−0.5`, `0,05`, `1/3`, `3×10^-4`."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", r"^\g<0>", typed)
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).strip().replace("。", ".").replace("⁄", "/")
    text = re.sub(r"\s*[×*·x]\s*10(\^|\*\*)", "e", re.sub(r"^10(\^|\*\*)", "1e", text))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        message = N_("{value} can be read in two ways. Write {first} or {second}.")
        raise SceneError(message, value=shortened(typed), first=text.replace(",", ""), second=text.replace(",", "."))
    above, slash, below = text.replace(",", ".").partition("/")
    try:
        value = float(above) / (float(below) if slash else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value) or re.search(r"\d[¼-¾⅐-⅞]", typed):
        raise SceneError(N_("{value} should be a number, such as 0.01 or 1e-3."), value=shortened(typed))
    return value


def section(title: str, key: str) -> DeltaGenerator | None:
    """An expander, or None while it is closed: widgets that nobody sees would slow every change."""
    expander = st.expander(title, key=f"section-{key}", on_change="rerun")
    return expander if expander.open else None


def caption(text: str) -> None:
    """Plain text. Unlike Streamlit's own captions, it is not read as Markdown."""
    st.html(f'<p class="ds-caption">{escape(text)}</p>')


def problem(key: str) -> None:
    if (found := visit.get().problems.get(key)) is None:
        return
    error, place = found.error, ""
    if isinstance(error, UnreadableFormula) and error.place is not None:
        before, culprit, after = map(escape, error.surroundings())
        place = f"<code>{before}<mark>{culprit}</mark>{after}</code>"
    # Beside a widget it is plain which field is meant.
    field = f"{error.field}: " if error.field and found.typed is None else ""
    notice(f"{_(found.preface)} {field}{error.reason()}".strip(), place)


def notice(text: str, markup: str = "") -> None:
    st.html(f'<div class="ds-notice" role="alert">{escape(text)}{markup}</div>')


def page_problem() -> None:
    with st.empty():  # always takes its place, so that the player below is not mounted again
        problem(visit.PAGE)
