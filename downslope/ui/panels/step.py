"""The panel that lays one step open, in numbers. The player draws its arrows."""

import math
from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from downslope.engine import Run, trace_of
from downslope.engine.anatomy import Anatomy, Curvature
from downslope.figures.relief import mode_of
from downslope.i18n import _
from downslope.numbers import short_number
from downslope.optimizers import in_numbers
from downslope.player.markup import edit, joined, tag
from downslope.player.overlay import inspected_step
from downslope.ui import forms
from downslope.ui.inbox import Visit
from downslope.ui.panels.runners import picker


def panel(visit: Visit, controls: forms.Controls) -> Markup:
    document, scene = visit.document, visit.document.scene
    html = forms.show(visit, "step-panel", _controls(controls))
    anatomy = inspected_step(scene, document.picked, document.playhead)
    if anatomy is None:
        st.html(forms.caption(_("This runner ended before its first step.")))
        return html
    run = Run.of(scene, document.runner)
    title = _("From step {before} to {after}").format(before=anatomy.t - 1, after=anatomy.t)
    events = [forms.caption(_(sentence)) for sentence in anatomy.events]
    with st.container(key="step-numbers", gap="xsmall"):
        st.html(joined([tag("b", title), events, _lens(run, anatomy) if scene.view.lens else None]))
        st.latex(in_numbers(anatomy.rule, anatomy.values))
        st.html(joined(_footnotes(run, anatomy)))
    return html


def _controls(controls: forms.Controls) -> Iterator[Markup]:
    scene, view = controls.document.scene, controls.document.scene.view
    factors = sorted({1, 3, 10, 30, 100, 1000, view.magnify or 1})
    titles = {None: _("To fit")} | {factor: f"×{factor:g}" for factor in factors}
    yield forms.row(picker(controls.document), controls.menu(_("Magnify"), "view.magnify", titles))
    yield forms.row(
        controls.toggle(_("Curvature lens"), "view.lens"),
        controls.toggle(_("Gradient field"), "view.field"),
    )
    yield forms.switch(_("Keep this step in the link"), view.anatomy is not None, edit("pin"))
    if mode_of(scene) == "3d":
        to_contours = edit("set", path="view.mode", value="contours")
        yield forms.button(_("Show the arrows on the contours"), to_contours)


def _lens(run: Run, anatomy: Anatomy) -> Iterator[Markup]:
    if (curvature := Curvature.at(run, anatomy.before)) is None:
        yield forms.caption(_("The Hessian has no value here."))
        return

    def shown(value: float) -> str:
        return "∞" if math.isinf(value) else short_number(value, 6)

    facts = {
        _("Eigenvalues λ"): ", ".join(map(shown, curvature.eigenvalues)),
        _("Condition number"): shown(curvature.condition),
        _("Stable limit 2/λ"): shown(curvature.stable_rate),
    }
    for name, value in facts.items():
        yield tag("div", f"{name}: ", tag("b", value))
    if curvature.eigenvalues[0] < 0:
        yield forms.caption(_("Along a dashed axis the surface curves downwards."))


def _footnotes(run: Run, anatomy: Anatomy) -> Iterator[Markup]:
    if run.runner.treats_gradient:
        yield forms.caption(
            _("Here ∇f is the gradient as this runner receives it, with its settings applied.")
        )
    values, gradients, hessians = trace_of(run).evaluations[anatomy.t].tolist()
    counts = _(
        "Evaluations so far: {values} of the loss, {gradients} of the gradient, "
        "{hessians} of the Hessian."
    )
    yield forms.caption(counts.format(values=values, gradients=gradients, hessians=hessians))
