"""The panel that collects scenes into a lecture."""

import streamlit as st
from markupsafe import Markup

from downslope.i18n import _
from downslope.render.player.markup import button, edit, tag
from downslope.teaching.slides import Slide, lesson_file
from downslope.ui import forms
from downslope.ui.inbox import Visit
from downslope.ui.results import fetch
from downslope.ui.state.course_edits import MAX_FILE_BYTES
from downslope.ui.work import jobs

SECONDS_ALLOWED = 120


def panel(visit: Visit, controls: forms.Controls) -> Markup:
    slides = visit.tab.slides
    file = tag("input", type="file", data_edit=edit("slides-file"), data_limit=MAX_FILE_BYTES)
    back = button(_("Bring back the removed slide"), edit("bring-slide-back"), class_="ds-quiet")
    html = forms.show(
        visit,
        "slides-panel",
        button(_("Add to my slides"), edit("add-slide"), class_="ds-main"),
        [_slide(place, slide, len(slides)) for place, slide in enumerate(slides)],
        back if visit.tab.removed_slide else None,
        _uses(slides) if slides else None,
        forms.caption(_("Slides last as long as this tab. Save them to keep them.")),
        tag("label", _("Add the slides of a lesson file"), file, class_="ds-file"),
        controls.notice("slides-file"),
    )
    if slides and visit.tab.wants_slide_file:
        page = fetch(visit, _("Drawing…"), jobs.slides_page, slides, seconds=SECONDS_ALLOWED)
        if page:
            label = _("Download {name} ({size:,} KB)")
            label = label.format(name="slides.html", size=len(page) // 1000 + 1)
            st.download_button(label, page, "slides.html", on_click="ignore", type="primary")
    return html


def _slide(place: int, slide: Slide, count: int) -> Markup:
    def writes(field: str, label: str) -> dict[str, str]:
        does = edit("write-slide", path=f"slides.{place}.{field}")
        return {"data_edit": does, "aria_label": f"{label} {place + 1}", "placeholder": label}

    def move(sign: str, label: str, target: int | None) -> Markup:
        does, is_idle = edit("move-slide", value=[place, target]), target in (-1, count)
        return button(sign, does, title=label, aria_label=f"{label} {place + 1}", disabled=is_idle)

    title = tag("input", type="text", value=slide.title, **writes("title", _("Title")))
    note = tag("textarea", "\n" + slide.note, rows=2, **writes("note", _("Note")))
    tools = [
        button(f"{place + 1}", edit("open", value=slide.scene), title=_("Open in the race")),
        title,
        move("↑", _("Move up"), place - 1),
        move("↓", _("Move down"), place + 1),
        move("✕", _("Remove slide"), None),
    ]
    return tag("div", forms.row(tools), note, class_="ds-field ds-own-slide")


def _uses(slides: tuple[Slide, ...]) -> list[Markup]:
    text = lesson_file(slides, _("My slides"))
    return [
        button(_("Present my slides"), edit("present-slides")),
        forms.row(
            button(_("Save as a lesson file"), None, data_file=text, name="my-slides.toml"),
            button(_("Make an offline page"), edit("slides-page")),
        ),
    ]
