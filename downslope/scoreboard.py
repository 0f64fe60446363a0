"""The result of a race in words, ranked by arrival."""

import math
from typing import NamedTuple

import numpy as np

from downslope.costs import COSTS, spent
from downslope.engine import Outcome, Trace
from downslope.engine.outcomes import NEAR
from downslope.i18n import N_, _
from downslope.network.training import Training
from downslope.numbers import short_number
from downslope.scene import Scene

OUTCOME_WORDS = {
    Outcome.MINIMUM: N_("At a minimum"),
    Outcome.SADDLE: N_("At a saddle"),
    Outcome.MAXIMUM: N_("At a maximum"),
    Outcome.FLAT: N_("Stalled on the flat"),
    Outcome.MOVING: N_("Still moving"),
    Outcome.ESCAPED: N_("Escaped downhill"),
    Outcome.DIVERGED: N_("Diverged"),
    Outcome.UNDEFINED: N_("Loss undefined"),
}


class Row(NamedTuple):
    runner: int  # its place in the scene
    label: str
    outcome: str
    arrival: str
    final_loss: str
    note: str


def caption(scene: Scene) -> str:
    if scene.surface.is_network:
        return _("On the validation data")
    unit = _("Arrival is counted in {unit}").format(unit=_(COSTS[scene.view.cost]))
    simulated = [_("The workers are a simulation")] if any(runner.has_workers for runner in scene.runners) else []
    return " · ".join([goal_sentence(scene), *([] if scene.view.cost == "steps" else [unit]), *simulated])


def goal_sentence(scene: Scene) -> str:
    if scene.goal.kind == "leave":
        return _("Goal: leave the domain")
    if scene.goal.kind == "loss":
        return _("Goal: a loss of {loss:.10g} or less").format(loss=scene.goal.loss)
    if not scene.terrain.best_minima:
        return _("Goal: a minimum, but none was found in the domain")
    return _("Goal: within {radius:g} of the lowest minimum").format(radius=scene.goal.radius)


def headings(scene: Scene) -> list[str]:
    if scene.surface.is_network:
        return [_("Runner"), _("Outcome"), _("Accuracy"), _("Loss")]
    return [_("Runner"), _("Outcome"), _("Arrives"), _("Final loss")]


def rows(scene: Scene, traces: list[Trace]) -> list[Row]:
    def rank(index: int) -> tuple[float, bool, float]:
        trace = traces[index]
        has_failed = trace.outcome in (Outcome.DIVERGED, Outcome.UNDEFINED)
        if trace.training:
            return 0, has_failed, trace.training.losses[trace.training.kept_step, 1]
        return _arrival(scene, index, trace), has_failed, trace.losses[-1]

    return [_row(scene, index, traces[index]) for index in sorted(range(len(traces)), key=rank)]


def as_text(scene: Scene, traces: list[Trace]) -> str:
    ranked = rows(scene, traces)
    table = [headings(scene), *([row.label, row.outcome, row.arrival, row.final_loss] for row in ranked)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [f"{a:<{widths[0]}}  {b:<{widths[1]}}  {c:>{widths[2]}}  {d:>{widths[3]}}" for a, b, c, d in table]
    notes = [f"{row.label}: {row.note}" for row in ranked if row.note]
    return "\n".join([*lines, "", caption(scene), *notes])


def _arrival(scene: Scene, index: int, trace: Trace) -> float:
    return math.inf if trace.arrival is None else float(spent(scene, index, trace)[trace.arrival])


def _network_row(scene: Scene, index: int, training: Training) -> Row:
    kept, note = training.kept_step, ""
    outcome = _(OUTCOME_WORDS[training.outcome]) if training.outcome != Outcome.MOVING else _("Ran all steps")
    if training.steps < scene.steps and training.outcome == Outcome.DIVERGED:
        note = _("Ended after step {step}: the next one passes 1e8 or overflows.").format(step=training.steps)
    elif scene.runners[index].patience:
        outcome = _("Stopped early") if training.steps < scene.steps else outcome
        note = _("Stopped at step {step}, and kept the weights of step {kept}.").format(step=training.steps, kept=kept)
    accuracy, loss = f"{training.accuracies[kept, 1]:.1%}", short_number(training.losses[kept, 1])
    return Row(index, scene.runners[index].title, outcome, accuracy, loss, note)


def _row(scene: Scene, index: int, trace: Trace) -> Row:
    if trace.training:
        return _network_row(scene, index, trace.training)
    arrival = _("never") if trace.arrival is None else short_number(_arrival(scene, index, trace), 7)
    label = scene.runners[index].title
    note = _note(trace)
    if not note and trace.average_losses is not None:
        note = _("Its average ends at a loss of {loss}.").format(loss=short_number(trace.average_losses[-1]))
    return Row(index, label, _outcome(scene, trace), arrival, short_number(trace.losses[-1]), note)


def _outcome(scene: Scene, trace: Trace) -> str:
    surface = scene.terrain
    if trace.outcome == Outcome.MINIMUM and surface.best_minima:
        is_lowest = any(math.dist(trace.points[-1], best.at) <= NEAR * surface.diagonal for best in surface.best_minima)
        if is_lowest or surface.has_valley or trace.losses[-1] <= surface.best_minima[0].value:
            return _("At the minimum")
        return _("At a local minimum")
    # Bias, weight decay or a kink can hold a runner where the ground is not level.
    if trace.outcome == Outcome.MOVING and np.ptp(trace.points[-20:], axis=0).max() < 1e-9 * surface.diagonal:
        return _("Stopped on a slope")
    return _("Still at the saddle") if trace.outcome == Outcome.SADDLE else _(OUTCOME_WORDS[trace.outcome])


def _note(trace: Trace) -> str:
    if not trace.stopped_early:
        # Rejected proposals and shrinking simplexes are routine, and so is running out of digits at a minimum.
        if trace.outcome == Outcome.MINIMUM or not trace.events or not trace.evaluations[-1, 1]:
            return ""
        sentence, step = max(trace.events.items(), key=lambda event: event[1])
        return _("Step {step}: {event}").format(step=step, event=_(sentence))
    if trace.outcome == Outcome.UNDEFINED:
        return _("Ended after step {step}: the next one leads to where there is no value.").format(step=trace.steps)
    return _("Ended after step {step}: the next one passes 1e8 or overflows.").format(step=trace.steps)
