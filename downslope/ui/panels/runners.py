"""The panel for adding, removing and adjusting runners. Its controls come from each rule's fields."""

from typing import Any

import streamlit as st

from downslope.editing import with_new_runner
from downslope.i18n import _
from downslope.optimizers import OPTIMIZERS, in_symbols, knobs
from downslope.races import Race
from downslope.scene import MAX_RUNNERS, Runner, Scene
from downslope.ui import visit, widgets


def panel(race: Race) -> None:
    scene = race.scene
    _add(scene)
    with st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="bottom"):
        index = pick(scene)
        _copy_and_remove(scene, index)
    runner = scene.runners[index]
    widgets.caption(_(runner.kind.idea))
    _hyperparameters(runner, index)
    with st.expander(_("Update rule")):
        st.latex(in_symbols(runner.rule))
    with st.expander(_("Gradient")):
        widgets.number(_("Clip its norm at"), f"runner-{index}-clip", runner.clip, setter(index, "clip"),
                       placeholder=_("off"))  # fmt: skip
    with st.expander(_("Name and colour")):
        widgets.bound(st.text_input, _("Name"), f"runner-{index}-label", runner.label, setter(index, "label"))
        widgets.bound(st.color_picker, _("Colour"), f"runner-{index}-color", runner.color, setter(index, "color"))


def pick(scene: Scene) -> int:
    """Which runner the panel is about. A click on the scoreboard chooses it too."""
    state = visit.get()
    # Options are shown as plain text. The number keeps equal labels apart.
    names = [f"{number}. {runner.label}" for number, runner in enumerate(scene.runners, start=1)]

    def picked(s: Scene, name: str) -> Scene:
        state.picked = int(name.partition(".")[0]) - 1
        return s

    widgets.bound(st.selectbox, _("Runner"), "picked", names[state.picked], picked, options=names)
    return state.picked


def setter(index: int, field: str) -> widgets.Apply:
    return lambda scene, value: scene.with_runner(index, **{field: value})


def _add(scene: Scene) -> None:
    def added(s: Scene, name: str) -> Scene:
        grown = with_new_runner(s, name)
        visit.get().picked = len(s.runners)
        return grown

    titles = {name: _(kind.title) for name, kind in OPTIMIZERS.items()}
    is_full = len(scene.runners) == MAX_RUNNERS
    prompt = _("A race takes up to {limit} runners").format(limit=MAX_RUNNERS) if is_full else _("Add an optimizer")
    widgets.bound(
        st.selectbox, _("Add an optimizer"), "add", None, added, options=list(titles), format_func=titles.get,
        index=None, placeholder=prompt, disabled=is_full, icon=":material/add:", label_visibility="collapsed",
    )  # fmt: skip


def _copy_and_remove(scene: Scene, index: int) -> None:
    state = visit.get()

    def copied(s: Scene) -> Scene:
        state.picked = len(s.runners)
        return s.but(runners=[*s.runners, s.runners[index].unnamed()])

    def removed(s: Scene) -> Scene:
        state.problems = {key: found for key, found in state.problems.items() if not key.startswith("runner-")}
        return s.but(runners=s.runners[:index] + s.runners[index + 1 :])

    widgets.action(_("Copy"), "copy", copied, disabled=len(scene.runners) == MAX_RUNNERS)
    widgets.action(_("Remove"), "remove", removed, disabled=len(scene.runners) == 1)


def _hyperparameters(runner: Runner, index: int) -> None:
    for name, knob in knobs(runner.kind).items():
        value: Any = getattr(runner, name)
        key = f"runner-{index}-{name}"
        if knob.scale == "switch":
            widgets.bound(st.toggle, _(knob.title), key, value, setter(index, name))
        else:
            widgets.dial(f"{_(knob.title)} ({name})", key, value, knob.usual, knob.scale, setter(index, name))
