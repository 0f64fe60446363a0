"""Lessons, read from text files. docs/teaching.md gives the format."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, model_validator

from downslope.errors import SceneError, look_up
from downslope.i18n import N_, language
from downslope.scene import Scene, complete, from_link
from downslope.scene.presets import PRESETS
from downslope.scene.validation import Model, Whole

FOLDER = Path(__file__).with_name("lessons")
Words = TypeVar("Words")


class Translated(Model, Generic[Words]):
    en: Words | None = None
    zh: Words | None = None

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not (self.en or self.zh):
            raise SceneError(N_("This is required."))
        return self

    def shown(self) -> Words:
        """In the visitor's language, or else in the one that it has."""
        return getattr(self, language()) or self.en or self.zh  # type: ignore[return-value]


_in_any_language = BeforeValidator(
    lambda value: value if isinstance(value, Mapping) else {"en": value}
)
Text = Annotated[Translated[str], _in_any_language]


class Part(Model):
    question: Text
    choices: Annotated[Translated[tuple[str, ...]], _in_any_language]
    answer: Annotated[Whole, Field(ge=1)]  # counted from 1
    explanation: Text
    suggestion: Text = Field(alias="try")
    show: Literal["race", "compare", "random-hessians", "powers"] = "race"
    scene_source: Any = Field(alias="scene")
    try_source: Any = Field(alias="try_scene", default={})

    @model_validator(mode="after")
    def _check_answer(self) -> Self:
        if any(
            choices and self.answer > len(choices) for choices in (self.choices.en, self.choices.zh)
        ):
            raise SceneError(N_("There is no choice number {value}."), value=self.answer).at(
                "answer"
            )
        return self

    @cached_property
    def scene(self) -> Scene:
        return _checked("scene", _fields(self.scene_source))

    @cached_property
    def try_scene(self) -> Scene:
        """A table with no preset of its own gives changes to the part's scene."""
        is_change = isinstance(self.try_source, Mapping) and "preset" not in self.try_source
        return _checked(
            "try_scene",
            (_fields(self.scene_source) if is_change else {}) | _fields(self.try_source),
        )


class Lesson(Model):
    title: Text
    parts: Annotated[tuple[Part, ...], Field(alias="part", min_length=1)]


@dataclass(frozen=True)
class Course:
    lessons: dict[str, Lesson]  # by the file's name without its number, which is the name in links
    problems: list[SceneError]  # one bad file does not take the others with it


def course() -> Course:
    """The built-in lessons, and then those in the folder that DOWNSLOPE_LESSONS names."""
    found = Course({}, [])
    for folder in (FOLDER, *map(Path, filter(None, [os.environ.get("DOWNSLOPE_LESSONS")]))):
        for path in sorted(folder.glob("*.toml")):
            try:
                found.lessons[re.sub(r"^\d+-", "", path.stem).lower()] = read_lesson(
                    path.read_bytes()
                )
            except SceneError as error:
                found.problems.append(error.at(path.name))
    return found


@lru_cache(maxsize=100)
def read_lesson(data: bytes) -> Lesson:
    try:
        return Lesson.checked(tomllib.loads(data.decode("utf-8-sig")))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise SceneError(N_("This is not valid TOML in UTF-8 ({reason})."), reason=error) from None


def _fields(source: Any) -> dict[str, Any]:
    """A link, a preset's name, or a table of fields, which may build on a `preset`."""
    if isinstance(source, Mapping):
        own = {key: value for key, value in source.items() if key != "preset"}
        return (_fields(source["preset"]) if "preset" in source else {}) | own
    return (
        dict(from_link(source)) if "?" in str(source) else PRESETS[look_up(source, PRESETS)].scene
    )


def _checked(field: str, fields: dict[str, Any]) -> Scene:
    try:
        return complete(fields)
    except SceneError as error:
        raise error.at(field) from None
