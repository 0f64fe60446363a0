"""One part of a lesson: a question, a prediction, the live scene, an explanation, and what to try next."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from downslope.course import Course, Lesson, Part, course
from downslope.errors import SceneError, look_up
from downslope.figures import theory
from downslope.i18n import _
from downslope.scene import to_parameter
from downslope.ui import compare, presenter, sheets, stage, visit, widgets

_FIGURES = {"random-hessians": theory.random_hessians, "powers": theory.powers}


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

    @property
    def prediction(self) -> int | None:
        """The choice committed to, from 1. It is 0 where a presenter has shown the answer."""
        prediction: int | None = st.session_state.setdefault("predictions", {}).get(self.key)
        return prediction

    def predict(self, choice: int | None) -> None:
        st.session_state["predictions"][self.key] = choice

    def go(self) -> None:
        st.query_params.update(lesson=self.name, part=str(self.number))


def locate() -> tuple[list[Place], Place]:
    """Every part of the course in order, and the one that the address names."""
    found = course()
    places = [Place(name, lesson, n + 1) for name, lesson in found.lessons.items() for n in range(len(lesson.parts))]
    try:
        here = _named(found, places)
    except SceneError as error:
        found.problems.append(error)
        here = places[0]
    with st.container():
        for problem in found.problems:
            widgets.notice(str(problem))
    return places, here


def _named(found: Course, places: list[Place]) -> Place:
    name = look_up(st.query_params.get("lesson", places[0].name), found.lessons)
    parts = {str(place.number): place for place in places if place.name == name}
    return parts[look_up(st.query_params.get("part", "1"), parts)]


def navigation(places: list[Place], here: Place) -> None:
    firsts = {place.name: place for place in places if place.number == 1}
    titles = {name: f"{n}. {place.lesson.title.shown()}" for n, (name, place) in enumerate(firsts.items(), start=1)}
    st.session_state["lesson"] = here.name
    st.selectbox(_("Lesson"), list(titles), format_func=titles.__getitem__, key="lesson", label_visibility="collapsed",
                 on_change=lambda: firsts[st.session_state["lesson"]].go(), width=330)  # fmt: skip
    before, after = _neighbours(places, here)
    presenter.turners(before, after)
    widgets.caption(_("Part {number} of {count}").format(number=here.number, count=len(here.lesson.parts)))
    presenter.switch()


def slide_controls(places: list[Place], here: Place) -> None:
    """For a clicker: each part is two slides, the question and then the answer."""
    before, after = _neighbours(places, here)
    if here.prediction is None:
        presenter.turners(before, lambda: here.predict(0))
    else:
        presenter.turners(lambda: here.predict(None), after)
    presenter.switch()


def _neighbours(places: list[Place], here: Place) -> list[Callable[[], None] | None]:
    """What goes to the part before, and to the part after."""
    index = [place.key for place in places].index(here.key)
    return [places[other].go if 0 <= other < len(places) else None for other in (index - 1, index + 1)]


def slide_text(here: Place) -> None:
    choices = [
        f"**✓ {number}. {text}**"
        if here.prediction is not None and number == here.part.answer
        else f"({number}) {text}"
        for number, text in enumerate(here.part.choices.shown(), start=1)
    ]
    st.markdown(f"**{here.part.question.shown()}**  \n" + " &emsp; ".join(choices))


def text(here: Place) -> None:
    part, choices = here.part, dict(enumerate(here.part.choices.shown(), start=1))
    st.markdown(f"**{part.question.shown()}**")
    if here.prediction is None:
        chosen = st.radio(_("Your prediction"), list(choices), None, choices.__getitem__, key=f"choice-{here.key}")
        st.button(
            _("Commit, and watch"), type="primary", disabled=chosen is None, on_click=here.predict, args=(chosen,)
        )
        return
    if here.prediction == part.answer:
        st.success(_("✓ Right: {answer}").format(answer=choices[part.answer]))
    else:
        guess = _("You said: {guess}.").format(guess=choices[here.prediction]) if here.prediction in choices else ""
        st.info(f"{guess} " + _("The answer: {answer}.").format(answer=choices[part.answer]))
    st.markdown(part.explanation.shown())
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{_('Try next')}**  \n{part.suggestion.shown()}")
        try:
            page = "pages/network.py" if part.try_scene.surface.is_network else "pages/race.py"
            link = {"scene": to_parameter(part.try_scene)}
            st.page_link(page, label=_("Open in the race"), icon=":material/play_circle:", query_params=link)
        except SceneError as error:
            widgets.notice(str(error))


def picture(here: Place) -> None:
    """Until the learner has committed, it shows the ground and the start, and nothing of the result."""
    part, state, is_revealed = here.part, visit.get(), here.prediction is not None
    try:
        if st.session_state.get("on-desk") != (here.key, is_revealed, part.scene):
            state.open(part.scene)
            st.session_state["on-desk"] = here.key, is_revealed, part.scene
    except SceneError as error:
        widgets.notice(str(error))
        return
    race = visit.current_race(network=part.scene.surface.is_network, follows_address=False)
    widgets.page_problem()
    if not is_revealed or part.show == "race":
        stage.show(race, concealed=not is_revealed)
    elif part.show == "compare":
        compare.show(race)
    else:
        sheets.mount([sheets.Sheet(_FIGURES[part.show], part.explanation.shown())])
