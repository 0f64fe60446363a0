"""A teacher's own slides. They are a lesson of plain parts, and are saved as one."""

from functools import lru_cache
from typing import Annotated

import tomli_w
from pydantic import Field

from downslope.errors import SceneError
from downslope.i18n import N_
from downslope.scene import to_parameter
from downslope.scene.validation import Model
from downslope.teaching.course import Lesson, Place, places_in, read_lesson

NAME = "my-slides"
MOST_SLIDES = 60


class Slide(Model):
    title: Annotated[str, Field(max_length=200)] = ""
    note: Annotated[str, Field(max_length=2000)] = ""
    scene: str  # as in a link


def lesson_file(slides: tuple[Slide, ...], title: str) -> str:
    parts = [
        {"title": slide.title, "text": slide.note, "scene": f"?scene={slide.scene}"}
        for slide in slides
    ]
    filled_in = [{name: text for name, text in part.items() if text} for part in parts]
    return tomli_w.dumps({"title": title, "part": filled_in}, multiline_strings=True)


@lru_cache(maxsize=64)
def as_places(slides: tuple[Slide, ...], title: str) -> list[Place]:
    return places_in(NAME, read_lesson(lesson_file(slides, title).encode())) if slides else []


def slides_of(lesson: Lesson) -> tuple[Slide, ...]:
    if any(part.question or part.suggestion or part.show != "race" for part in lesson.parts):
        message = N_("This lesson has more than slides can hold. See docs/teaching.md to use it.")
        raise SceneError(message)
    return tuple(
        Slide.checked(
            {
                "title": part.title.shown() if part.title else "",
                "note": part.text.shown() if part.text else "",
                "scene": to_parameter(part.scene),
            }
        )
        for part in lesson.parts
    )
