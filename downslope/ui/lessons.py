"""One part of a lesson: a question, a prediction, the live scene, and then an explanation."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from downslope.errors import SceneError
from downslope.i18n import _
from downslope.render.player.markup import edit, tag
from downslope.render.player.prose import inline_markdown
from downslope.ui import compare, forms, presenter, stage
from downslope.ui.inbox import Visit
from downslope.ui.results import fetch, show_cards
from downslope.ui.state.places import Location, Place, with_lesson_scene
from downslope.ui.work import card_jobs


def navigation(visit: Visit, location: Location) -> None:
    here, firsts = location.here, [place for place in location.places if place.number == 1]
    titles = {
        place.name: f"{number}. {place.lesson.title.shown()}"
        for number, place in enumerate(firsts, start=1)
    }
    turners = [
        forms.button(label, edit("turn", value=side), disabled=not location.neighbour(side))
        for label, side in ((_("Previous"), -1), (_("Next"), 1))
    ]
    count = _("Part {number} of {count}").format(number=here.number, count=len(here.lesson.parts))
    menu = forms.select(_("Lesson"), titles, here.name, edit("lesson"))
    forms.show(visit, "lesson-bar", menu, turners, forms.caption(count), presenter.entrance())


def slide(visit: Visit, here: Place) -> None:
    """For a clicker: each part is two slides, the question and then the answer."""
    is_revealed = here.key in visit.tab.predictions
    choices = [
        tag("b", f"✓ {number}. ", inline_markdown(text))
        if is_revealed and number == here.part.answer
        else tag("span", f"({number}) ", inline_markdown(text))
        for number, text in enumerate(here.part.choices.shown(), start=1)
    ]
    question = tag("p", tag("b", inline_markdown(here.part.question.shown())))
    words = tag("div", question, tag("p", choices, class_="ds-choices"), class_="ds-slide-text")
    forms.show(visit, "presenting", words, presenter.slide_controls())


def text(visit: Visit, here: Place) -> None:
    part, prediction = here.part, visit.tab.predictions.get(here.key)
    choices = dict(enumerate(part.choices.shown(), start=1))
    st.markdown(f"**{part.question.shown()}**")
    if prediction is None:
        forms.show(visit, "prediction", _quiz(here))
        return
    if prediction == part.answer:
        st.success(_("✓ Right: {answer}").format(answer=choices[part.answer]))
    else:
        said = prediction in choices and _("You said: {guess}.").format(guess=choices[prediction])
        st.info(f"{said or ''} " + _("The answer: {answer}.").format(answer=choices[part.answer]))
    st.markdown(part.explanation.shown())
    try:
        link = forms.scene_link(visit, _("Open in the race"), part.try_scene)
    except SceneError as error:
        link = forms.alert(str(error))
    suggestion = tag("p", inline_markdown(part.suggestion.shown()))
    card = tag("div", tag("b", _("Try next")), suggestion, link, class_="ds-card")
    forms.show(visit, "try-next", card)


def picture(visit: Visit, here: Place) -> None:
    """Until the learner has committed, it shows nothing of the result."""
    part, is_revealed = here.part, here.key in visit.tab.predictions
    try:
        visit = replace(visit, tab=with_lesson_scene(visit.tab))
    except SceneError as error:
        st.html(forms.alert(str(error)))
        return
    if is_revealed and part.show == "compare":
        compare.show(visit)
    elif is_revealed and part.show in card_jobs.LESSON_FIGURES:
        description = part.explanation.shown()
        show_cards(
            visit, fetch(visit, _("Drawing…"), card_jobs.lesson_figure, part.show, description)
        )
    else:
        stage.show_notices(visit)
        stage.show(visit, is_concealed=not is_revealed)


def _quiz(here: Place) -> Markup:
    options = [
        tag(
            "label",
            tag("input", type="radio", name="choice", value=number, required=True),
            tag("span", inline_markdown(choice)),
            class_="ds-switch",
        )
        for number, choice in enumerate(here.part.choices.shown(), start=1)
    ]
    return tag(
        "form",
        tag("input", type="hidden", name="part", value=here.key),
        tag("fieldset", tag("legend", _("Your prediction")), options),
        tag("button", _("Commit, and watch"), class_="ds-main"),
        data_edit=edit("predict"),
        data_key=here.key,
    )
