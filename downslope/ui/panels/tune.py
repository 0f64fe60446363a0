"""The panel that tunes every runner with the same budget, and says what it did."""

from html import escape

import streamlit as st

from downslope.analyses.tuning import Tuned, Tuning, tune
from downslope.budget import OverBudget
from downslope.i18n import _
from downslope.player.board import swatch
from downslope.races import Race
from downslope.scene import Scene
from downslope.scoreboard import short_number
from downslope.ui import visit, widgets
from downslope.ui.compare import controls
from downslope.ui.progress import with_progress


def panel(race: Race) -> None:
    scene = race.scene
    widgets.caption(_("One race can prove anything. Give every runner the same search, and see who wins then."))
    controls.measure(scene)
    if st.button(_("Tune fairly"), type="primary", width="stretch"):
        try:
            with with_progress(st.empty(), _("Searching…")):
                tuning = tune(scene)
        except OverBudget as error:
            widgets.notice(str(error))
            return
        st.session_state["tuned"] = scene, tuning
        visit.get().attempt(visit.PAGE, lambda _scene: tuning.scene, anew=True)
        st.rerun()
    before, tuning = st.session_state.get("tuned", (None, None))
    if tuning and tuning.scene.runners == scene.runners:
        widgets.action(_("Undo"), "untune", lambda s: s.but(runners=before.runners), icon=":material/undo:")
        if not _same_race(tuning.scene, scene):
            widgets.caption(_("The race has changed since this search. Tune again for the new one."))
        _report(tuning)


def _same_race(a: Scene, b: Scene) -> bool:
    return a.model_copy(update={"view": b.view, "compare": b.compare}) == b


def _report(tuning: Tuning) -> None:
    if tuning.measure == "loss":
        measure = _("Each runner had {trials} trials, ranked by final loss.")
    elif tuning.scene.goal.kind == "leave":
        measure = _("Each runner had {trials} trials, ranked by steps to escape downhill.")
    else:
        measure = _(
            "Each runner had {trials} trials, ranked by steps to the goal. Only runs that also end there count."
        )
    widgets.caption(measure.format(trials=tuning.results[0].trials))
    if tuning.is_coarse:
        widgets.caption(_("The server's time ran out before the fine search, so nobody had one."))
    entries = (
        f"<p>{swatch(runner, index)} <b>{escape(runner.title)}</b><br>{'<br>'.join(map(escape, _lines(result)))}</p>"
        for index, (runner, result) in enumerate(zip(tuning.scene.runners, tuning.results, strict=True))
    )
    st.html(f'<div class="ds-report">{"".join(entries)}</div>')


def _lines(result: Tuned) -> list[str]:
    lines = [
        _("{name} = {value}, searched from {low} to {high}").format(
            name=name, value=short_number(result.settings[name], 4), low=short_number(low), high=short_number(high)
        )
        + (" ⚠ " + _("on the edge of the range") if name in result.on_edge else "")
        for name, (low, high) in result.ranges.items()
    ]
    if result.seeds > 1:
        lines.append(_("Scored over {count} seeds.").format(count=result.seeds))
    if not result.arrived:
        lines.append(_("No trial ended at the goal, so the lowest final loss decided."))
    return lines
