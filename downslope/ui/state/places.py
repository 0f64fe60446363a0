"""Where in the course a tab is."""

from dataclasses import dataclass

from downslope.errors import SceneError, look_up
from downslope.i18n import _
from downslope.scene import Scene, to_parameter
from downslope.teaching import slides
from downslope.teaching.course import Place, course
from downslope.ui.state.tab import Document, Page, Tab


@dataclass(frozen=True)
class Location:
    places: list[Place]  # every part of the course, in order
    here: Place
    problems: list[SceneError]


def every_place(tab: Tab) -> list[Place]:
    return course().places + slides.as_places(tab.slides, _("My slides"))


def locate(tab: Tab) -> Location:
    """The teacher's own slides are a course by themselves."""
    found = course()
    own = slides.as_places(tab.slides, _("My slides"))
    places = own if own and tab.lesson == slides.NAME else found.places
    if not places:
        raise found.problems[0]
    try:
        name = look_up(tab.lesson or places[0].name, {place.name for place in places})
        parts = {str(place.number): place for place in places if place.name == name}
        return Location(places, parts[look_up(tab.part, parts)], found.problems)
    except SceneError as error:
        return Location(places, places[0], [*found.problems, error])


def with_lesson_scene(tab: Tab) -> Tab:
    """Another part, its answer, or a change to its file opens the part's scene afresh."""
    here = locate(tab).here
    return _showing(tab, "lessons", here.part.scene, f"{here.key} {here.key in tab.predictions}")


def with_demo_scene(tab: Tab, scene: Scene) -> Tab:
    return _showing(tab, "reference", scene, f"{tab.method} {tab.side}")


def _showing(tab: Tab, page: Page, scene: Scene, name: str) -> Tab:
    """With the user's changes to that scene, for as long as it stays the one on show."""
    opening = f"{name} {to_parameter(scene)[-12:]}"
    if tab.document(page).opening == opening:
        return tab
    return tab.with_document(page, Document(scene=scene).opened(scene, frozenset(), opening))
