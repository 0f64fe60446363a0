"""A challenge as the student sees it, and as the teacher sets it."""

from html import escape

import streamlit as st

from downslope.challenges import CONTROLS, code_of, verdict
from downslope.i18n import _
from downslope.races import Race
from downslope.scene import Scene
from downslope.scoreboard import goal_sentence
from downslope.ui import visit, widgets


def banner(race: Race) -> None:
    scene = race.scene
    assert scene.challenge
    terms = _("Challenge {code}: arrive within {steps} steps.").format(code=code_of(scene), steps=scene.challenge.steps)
    st.html(f'<p class="ds-caption"><b>{escape(terms)}</b> {escape(goal_sentence(scene))}</p>')
    widgets.action(_("Leave the challenge"), "leave", lambda s: s.but(challenge=None), type="tertiary")


def result(race: Race) -> None:
    assert race.scene.challenge
    is_solved, sentence = verdict(race)
    mark, kind = ("✓", "ds-right") if is_solved else ("✗", "ds-wrong")
    st.html(f'<p class="ds-verdict {kind}" role="status">{mark} {escape(sentence)}</p>', width="content")
    widgets.caption(race.scene.challenge.note)


def editor(scene: Scene) -> None:
    widgets.caption(_("Students start from this scene. Their answers must show the same code as your link."))
    with st.form("challenge", border=False):
        steps = st.number_input(_("Arrive within this many steps"), 1, scene.steps, min(80, scene.steps))
        titles = {name: _(title) for name, title in CONTROLS.items()}
        controls = st.pills(_("Controls that stay open"), list(titles), selection_mode="multi", default=["lr"],
                            format_func=titles.__getitem__)  # fmt: skip
        note = st.text_input(_("A note for the students"), max_chars=300)
        if st.form_submit_button(_("Start the challenge"), type="primary"):
            terms = {"steps": steps, "open": controls, "note": note}
            visit.get().attempt(visit.PAGE, lambda s: s.but(challenge=terms))
            st.rerun()
