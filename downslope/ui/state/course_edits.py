"""The edits that move through the course, and those that make a teacher's own slides."""

import base64
from collections.abc import Callable

from downslope.errors import SceneError, look_up
from downslope.i18n import N_
from downslope.scene import to_parameter
from downslope.teaching import slides
from downslope.teaching.course import Place, read_lesson
from downslope.teaching.pages import ONLY_SHOWN, neighbour
from downslope.teaching.slides import MOST_SLIDES, Slide
from downslope.ui.state import history
from downslope.ui.state.places import every_place, locate, with_lesson_scene
from downslope.ui.state.tab import Edit, Errand, Tab, page_of

MAX_FILE_BYTES = 500_000


def turn(tab: Tab, edit: Edit) -> Tab:
    """Previous (−1) or Next (1)."""
    location = locate(tab)
    here, is_onward = location.here, edit.value > 0
    is_answered = here.key in tab.predictions
    if tab.is_presenting and here.part.question and is_answered != is_onward:
        others = {key: each for key, each in tab.predictions.items() if key != here.key}
        return tab.but(predictions=others | {here.key: ONLY_SHOWN} if is_onward else others)
    if is_onward and not here.part.question:
        tab = tab.but(predictions=tab.predictions | {here.key: ONLY_SHOWN})  # so it is finished
    place = neighbour(location.places, here, edit.value)
    if place and tab.is_presenting and is_onward:  # a rehearsal must not give the answer away
        others = {key: each for key, each in tab.predictions.items() if key != place.key}
        tab = tab.but(predictions=others)
    return _at(tab, place) if place else tab


def go_to(tab: Tab, edit: Edit) -> Tab:
    places = {place.key: place for place in every_place(tab)}
    return _at(tab, places[look_up(edit.value, places)])


def predict(tab: Tab, edit: Edit) -> Tab:
    return tab.but(predictions=tab.predictions | {edit.value["part"]: int(edit.value["choice"])})


def restore(tab: Tab, edit: Edit) -> Tab:
    before = with_lesson_scene(tab).document("lessons")
    after = before.with_scene(locate(tab).here.part.scene).but(notices={})
    return tab.with_document("lessons", history.remembering(before, after))


def try_next(tab: Tab, edit: Edit) -> Tab:
    here = locate(tab).here
    scene = here.part.try_scene
    page, opening = page_of(scene), str(edit.number)
    before = tab.document(page)
    after = history.remembering(before, before.opened(scene, frozenset(), opening))
    errand = Errand(part=here.key, page=page)
    return tab.with_document(page, after).but(errand=errand).leading_to(page)


def add_slide(tab: Tab, edit: Edit) -> Tab:
    scene = tab.document(edit.page).scene
    slide = Slide(scene=to_parameter(scene))
    return _with_slides(tab, [*tab.slides, slide])


def write_slide(tab: Tab, edit: Edit) -> Tab:
    """Its path is the slide's place, a dot, and “title” or “note”."""
    _slides, place, field = edit.path.split(".")
    changed = list(tab.slides)
    changed[int(place)] = changed[int(place)].but(**{field: edit.value})
    return _with_slides(tab, changed)


def move_slide(tab: Tab, edit: Edit) -> Tab:
    """From one place to another or, with no other, out of the list."""
    source, target = edit.value
    others = list(tab.slides)
    moved = others.pop(source)
    if target is None:
        return _with_slides(tab, others).but(removed_slide=moved)
    others.insert(max(target, 0), moved)
    return _with_slides(tab, others)


def bring_slide_back(tab: Tab, edit: Edit) -> Tab:
    returning = [tab.removed_slide] if tab.removed_slide else []
    return _with_slides(tab, [*tab.slides, *returning]).but(removed_slide=None)


def open_slides(tab: Tab, edit: Edit) -> Tab:
    data = base64.b64decode(edit.value)
    if len(data) > MAX_FILE_BYTES:
        message = N_("The file is larger than the limit of {limit} KB.")
        raise SceneError(message, limit=MAX_FILE_BYTES // 1000)
    return _with_slides(tab, [*tab.slides, *slides.slides_of(read_lesson(data))])


def present_slides(tab: Tab, edit: Edit) -> Tab:
    return go_to(tab, edit.but(value=f"{slides.NAME}-1")).but(is_presenting=True)


def _with_slides(tab: Tab, changed: list[Slide]) -> Tab:
    if len(changed) > MOST_SLIDES:
        raise SceneError(N_("There is room for {limit} slides."), limit=MOST_SLIDES)
    if tab.lesson == slides.NAME:
        tab = tab.but(lesson="", part="1")
    return tab.but(slides=tuple(changed), wants_slide_file=False)


def _at(tab: Tab, place: Place) -> Tab:
    return tab.but(lesson=place.name, part=str(place.number), errand=None).leading_to("lessons")


COURSE_EDITS: dict[str, Callable[[Tab, Edit], Tab]] = {
    "place": go_to,
    "predict": predict,
    "restore": restore,
    "try": try_next,
    "add-slide": add_slide,
    "write-slide": write_slide,
    "move-slide": move_slide,
    "bring-slide-back": bring_slide_back,
    "slides-file": open_slides,
    "present-slides": present_slides,
    "slides-page": lambda tab, edit: tab.but(wants_slide_file=True),
}
