"""The panel for the ground: which surface, where to start, for how long, and to what end."""

import math

import streamlit as st

from downslope.editing import with_formula, with_surface
from downslope.i18n import _
from downslope.races import Race
from downslope.scene import Scene
from downslope.surfaces import SURFACES
from downslope.ui import widgets


def panel(race: Race) -> None:
    scene = race.scene
    if scene.challenge:
        _start_and_steps(scene)
        return
    titles = {name: blueprint.title for name, blueprint in SURFACES.items()}
    widgets.menu(
        _("Surface"), "surface", scene.surface.name, titles, lambda s, name: with_surface(s, {"name": name}),
        anew=True, placeholder=_("Your own formula"),
    )  # fmt: skip
    if scene.surface.examples:
        widgets.bound(st.toggle, _("Show the risk on held-out data"), "held-out", scene.view.held_out,
                      lambda s, shown: s.with_view(held_out=shown))  # fmt: skip
    else:
        _formula(scene)
    dials(scene)
    _start_and_steps(scene)
    if section := widgets.section(_("Domain, goal and seed"), "domain"):
        with section:
            _domain(scene)
            _goal(scene)
            widgets.number(_("Seed, for all that is random"), "seed", scene.seed, lambda s, seed: s.but(seed=seed))


def _formula(scene: Scene) -> None:
    tip = _(
        "Type or paste any loss of one or two variables: plain text, Python, MATLAB or LaTeX. "
        "Other letters become dials."
    )
    widgets.bound(st.text_area, _("Formula"), "formula", scene.surface.text, with_formula, height=96, help=tip)
    # The box reports when it loses the focus, so the button has nothing more to do.
    st.button(_("Race on this formula"), width="stretch")


def dials(scene: Scene) -> None:
    def turn(name: str) -> widgets.Apply:
        return lambda s, value: s.but(surface=s.surface.but(**{name: value}))

    for name, dial in scene.surface.dials.items():
        value = scene.surface.values[name]
        if dial.choices:
            widgets.choice(
                _(dial.title), f"dial-{name}", value, {key: _(title) for key, title in dial.choices.items()}, turn(name)
            )
            continue
        if scene.surface.blueprint:
            title, span = _(dial.title), dial.allowed
        else:
            reach = max(5, 10 ** math.ceil(math.log10(abs(value) or 1)))
            title, span = dial.title, (-reach, reach)
        widgets.dial(title, f"dial-{name}", value, span, dial.scale, turn(name))


def _start_and_steps(scene: Scene) -> None:
    def move(axis: int) -> widgets.Apply:
        return lambda s, value: s.but(start=(*s.start[:axis], value, *s.start[axis + 1 :]))

    axes = enumerate(scene.terrain.axes)
    boxes = [(_("Start {axis}").format(axis=name), scene.start[axis], move(axis)) for axis, name in axes]
    if not scene.challenge:
        boxes.append((_("Steps"), scene.steps, lambda s, value: s.but(steps=value)))
    widgets.numbers("start", boxes)


def _domain(scene: Scene) -> None:
    def move(axis: int, side: int) -> widgets.Apply:
        def apply(s: Scene, value: float) -> Scene:
            domain = [list(span) for span in s.domain]
            domain[axis][side] = value
            return s.but(domain=domain).with_view(zoom=None)

        return apply

    for axis, name in enumerate(scene.terrain.axes):
        labels = _("{axis} from").format(axis=name), _("{axis} to").format(axis=name)
        widgets.numbers(f"domain-{axis}", [(labels[n], scene.domain[axis][n], move(axis, n)) for n in (0, 1)])
    widgets.action(
        _("Use what is in view"),
        "adopt-zoom",
        lambda s: s.but(domain=s.view.zoom or s.domain).with_view(zoom=None),
        disabled=scene.view.zoom is None,
    )


def _goal(scene: Scene) -> None:
    titles = {"minimum": _("The minimum"), "loss": _("A loss"), "leave": _("Get out")}
    widgets.choice(_("Goal"), "goal", scene.goal.kind, titles, lambda s, kind: s.but(goal=s.goal.but(kind=kind)))
    if scene.goal.kind == "minimum":
        widgets.number(_("Within a distance of"), "radius", scene.goal.radius,
                       lambda s, radius: s.but(goal=s.goal.but(radius=radius)))  # fmt: skip
    elif scene.goal.kind == "loss":
        widgets.number(
            _("A loss of at most"), "target", scene.goal.loss, lambda s, loss: s.but(goal=s.goal.but(loss=loss))
        )
