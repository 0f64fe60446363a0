"""The panel that lays one step open, in numbers. The player draws its arrows."""

import math

import streamlit as st

from downslope.engine import Run
from downslope.engine.anatomy import Anatomy, Curvature
from downslope.figures.relief import mode_of
from downslope.i18n import _
from downslope.optimizers import in_numbers
from downslope.player.overlay import inspected_step
from downslope.races import Race
from downslope.scene import Scene
from downslope.scoreboard import short_number
from downslope.ui import visit, widgets
from downslope.ui.panels.runners import pick
from downslope.ui.panels.view import setter


def panel(race: Race) -> None:
    scene, view = race.scene, race.scene.view
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        index = pick(scene)
        factors = sorted({1, 3, 10, 30, 100, 1000, view.magnify or 1})
        titles = {0: _("To fit")} | {factor: f"×{factor:g}" for factor in factors}
        widgets.bound(st.selectbox, _("Magnify"), "magnify", view.magnify or 0,
                      lambda s, factor: s.with_view(magnify=factor or None),
                      options=list(titles), format_func=titles.get, width=110)  # fmt: skip
    with st.container(horizontal=True):
        widgets.bound(st.toggle, _("Curvature lens"), "lens", view.lens, setter("lens"))
        widgets.bound(st.toggle, _("Gradient field"), "field", view.field, setter("field"))
        widgets.bound(st.toggle, _("Keep this step in the link"), "pin", view.anatomy is not None, _pinned)
    if mode_of(scene) == "3d":
        widgets.action(_("Show the arrows on the contours"), "to-contours", lambda s: s.with_view(mode="contours"))
    anatomy = inspected_step(scene, index, visit.get().playhead)
    if anatomy is None:
        widgets.caption(_("This runner ended before its first step."))
        return
    with st.container(key="step-numbers", gap="xsmall"):
        st.markdown("**" + _("From step {before} to {after}").format(before=anatomy.t - 1, after=anatomy.t) + "**")
        for sentence in anatomy.events:
            widgets.caption(_(sentence))
        if view.lens:
            _lens(Run.of(scene, scene.runners[index]), anatomy)
        st.latex(in_numbers(anatomy.rule, anatomy.values))
        _footnotes(race, index, anatomy)


def _pinned(scene: Scene, is_pinned: bool) -> Scene:
    state = visit.get()
    return scene.with_view(anatomy=state.picked if is_pinned else None, paused_at=state.playhead if is_pinned else None)


def _lens(run: Run, anatomy: Anatomy) -> None:
    if (curvature := Curvature.at(run, anatomy.before)) is None:
        widgets.caption(_("The Hessian has no value here."))
        return

    def shown(value: float) -> str:
        return "∞" if math.isinf(value) else short_number(value, 6)

    facts = {
        _("Eigenvalues λ"): ", ".join(map(shown, curvature.eigenvalues)),
        _("Condition number"): shown(curvature.condition),
        _("Stable limit 2/λ"): shown(curvature.stable_rate),
    }
    st.markdown("  \n".join(f"{name}: **{value}**" for name, value in facts.items()))
    if curvature.eigenvalues[0] < 0:
        widgets.caption(_("Along a dashed axis the surface curves downwards."))


def _footnotes(race: Race, index: int, anatomy: Anatomy) -> None:
    runner = race.scene.runners[index]
    if runner.treats_gradient:
        widgets.caption(_("Here ∇f is the gradient as this runner receives it, with its settings applied."))
    values, gradients, hessians = race.traces[index].evaluations[anatomy.t].tolist()
    widgets.caption(
        _("Evaluations so far: {values} of the loss, {gradients} of the gradient, {hessians} of the Hessian.").format(
            values=values, gradients=gradients, hessians=hessians
        )
    )
