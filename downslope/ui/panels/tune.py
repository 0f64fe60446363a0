"""The panel that tunes every runner with the same budget, and says what it did."""

from collections.abc import Iterator

from markupsafe import Markup

from downslope.analyses.tuning import Tuned, Tuning, tune
from downslope.i18n import _
from downslope.numbers import short_number
from downslope.player.board import swatch
from downslope.player.markup import edit, tag
from downslope.scene import Scene, from_parameter
from downslope.ui import forms
from downslope.ui.compare.controls import measure_choice
from downslope.ui.inbox import Visit


def panel(visit: Visit, controls: forms.Controls) -> Markup:
    scene, before = visit.document.scene, visit.document.tuned_from
    tuning = tune(from_parameter(before)) if before else None
    is_current = tuning and tuning.scene.runners == scene.runners
    idea = _(
        "One race can prove anything. Give every runner the same search, and see who wins then."
    )
    return forms.show(
        visit,
        "tune-panel",
        forms.caption(idea),
        measure_choice(controls),
        forms.button(_("Tune fairly"), edit("tune"), class_="ds-main"),
        _report(tuning, scene) if tuning and is_current else None,
    )


def _report(tuning: Tuning, scene: Scene) -> Iterator[Markup]:
    if tuning.scene.but(view=scene.view, compare=scene.compare) != scene:
        yield forms.caption(
            _("The race has changed since this search. Tune again for the new one.")
        )
    if tuning.measure == "loss":
        measure = _("Each runner had {trials} trials, ranked by final loss.")
    elif tuning.scene.goal.kind == "leave":
        measure = _("Each runner had {trials} trials, ranked by steps to escape downhill.")
    else:
        measure = _(
            "Each runner had {trials} trials, ranked by steps to the goal. "
            "Only runs that also end there count."
        )
    yield forms.caption(measure.format(trials=tuning.results[0].trials))
    if tuning.is_coarse:
        yield forms.caption(
            _("The server's time ran out before the fine search, so nobody had one.")
        )
    for runner, result in zip(tuning.scene.runners, tuning.results, strict=True):
        lines = [tag("div", line) for line in _lines(result)]
        yield tag("div", swatch(runner), " ", tag("b", runner.title), lines, class_="ds-report")


def _lines(result: Tuned) -> list[str]:
    lines = [
        _("{name} = {value}, searched from {low} to {high}").format(
            name=name,
            value=short_number(result.settings[name], 4),
            low=short_number(low),
            high=short_number(high),
        )
        + (" ⚠ " + _("on the edge of the range") if name in result.on_edge else "")
        for name, (low, high) in result.ranges.items()
    ]
    if result.seeds > 1:
        lines.append(_("Scored over {count} seeds.").format(count=result.seeds))
    if not result.arrived:
        lines.append(_("No trial ended at the goal, so the lowest final loss decided."))
    return lines
