"""Where in the course a tab is."""

from dataclasses import dataclass

from downslope.errors import SceneError, look_up
from downslope.scene import to_parameter
from downslope.teaching.course import Lesson, Part, course
from downslope.ui.state.tab import Document, Tab


@dataclass(frozen=True)
class Place:
    name: str
    lesson: Lesson
    number: int  # of the part, from 1

    @property
    def part(self) -> Part:
        return self.lesson.parts[self.number - 1]

    @property
    def key(self) -> str:
        return f"{self.name}-{self.number}"


@dataclass(frozen=True)
class Location:
    places: list[Place]  # every part of the course, in order
    here: Place
    problems: list[SceneError]

    def neighbour(self, direction: int) -> Place | None:
        index = self.places.index(self.here) + direction
        return self.places[index] if 0 <= index < len(self.places) else None


def locate(tab: Tab) -> Location:
    found = course()
    places = [
        Place(name, lesson, number)
        for name, lesson in found.lessons.items()
        for number in range(1, len(lesson.parts) + 1)
    ]
    try:
        name = look_up(tab.lesson or places[0].name, found.lessons)
        parts = {str(place.number): place for place in places if place.name == name}
        return Location(places, parts[look_up(tab.part, parts)], found.problems)
    except SceneError as error:
        return Location(places, places[0], [*found.problems, error])


def with_lesson_scene(tab: Tab) -> Tab:
    """Another part, its answer, or a change to its file opens the part's scene afresh."""
    here = locate(tab).here
    scene = here.part.scene
    opening = f"{here.key} {here.key in tab.predictions} {to_parameter(scene)[-12:]}"
    if tab.document("lessons").opening == opening:
        return tab
    return tab.with_document("lessons", Document(scene=scene).opened(scene, frozenset(), opening))
