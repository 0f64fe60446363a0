"""The panel for adding, removing and adjusting runners. Its controls come from each rule's fields."""

from functools import partial

import streamlit as st

from downslope.challenges import is_open
from downslope.editing import with_new_runner
from downslope.i18n import _
from downslope.optimizers import by_family, in_symbols, knobs
from downslope.pytorch import pytorch_code
from downslope.races import Race
from downslope.scene import MAX_RUNNERS, Runner, Scene
from downslope.ui import visit, widgets
from downslope.ui.panels import treatment


def panel(race: Race) -> None:
    scene = race.scene
    if is_open(scene, "optimizers"):
        _add(scene)
    with st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="bottom"):
        index = pick(scene)
        if is_open(scene, "optimizers"):
            _copy_and_remove(scene, index)
    runner, key, change = scene.runners[index], f"runner-{index}", partial(setter, index)
    widgets.caption(_(runner.kind.idea))
    _hyperparameters(scene, runner, key, change)
    if is_open(scene, "settings"):
        treatment.controls(scene, runner, key, change)
    if section := widgets.section(_("Update rule"), "rule"):
        section.latex(in_symbols(runner.rule))
        if code := pytorch_code(runner, scene.steps):
            section.code(code, wrap_lines=True)
    if section := widgets.section(_("Name and colour"), "looks"):
        with section:
            widgets.bound(st.text_input, _("Name"), f"{key}-label", runner.label, change("label"))
            widgets.bound(st.color_picker, _("Colour"), f"{key}-color", runner.color, change("color"))


def pick(scene: Scene) -> int:
    """Which runner the panel is about. A click on the scoreboard chooses it too."""
    state = visit.get()
    # Options are shown as plain text. The number keeps equal labels apart.
    names = [f"{number}. {runner.title}" for number, runner in enumerate(scene.runners, start=1)]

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
        visit.get().picked, st.session_state["add"] = len(s.runners), False
        return grown

    is_full = len(scene.runners) == MAX_RUNNERS
    title = _("A race takes up to {limit} runners").format(limit=MAX_RUNNERS) if is_full else _("Add an optimizer")
    menu = st.popover(title, icon=":material/add:", width="stretch", disabled=is_full, key="add", on_change="rerun")
    for number, (family, kinds) in enumerate(by_family().items() if menu.open else []):
        titles = {kind.name: _(kind.title) for kind in kinds if kind.fits_networks or not scene.surface.is_network}
        if not titles:
            continue
        with menu:
            widgets.bound(
                st.pills, _(family), f"add-{number}", None, added, options=list(titles), format_func=titles.get
            )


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


def _hyperparameters(scene: Scene, runner: Runner, key: str, change: treatment.Setter) -> None:
    for name, knob in knobs(runner.kind).items():
        value = getattr(runner, name)
        if not is_open(scene, "lr" if name == "lr" else "hyperparameters"):
            widgets.caption(f"{_(knob.title)} ({name}): {value}")
            continue
        if knob.scale == "switch":
            widgets.bound(st.toggle, _(knob.title), f"{key}-{name}", value, change(name))
        else:
            widgets.dial(f"{_(knob.title)} ({name})", f"{key}-{name}", value, knob.usual, knob.scale, change(name))
