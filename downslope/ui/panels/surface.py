"""The panel for the ground: which surface, where to start, for how long, and to what end."""

import streamlit as st

from downslope.editing import with_surface
from downslope.i18n import _
from downslope.races import Race
from downslope.scene import Scene
from downslope.surfaces import SURFACES
from downslope.ui import widgets


def panel(race: Race) -> None:
    scene = race.scene
    titles = {name: _(blueprint.title) for name, blueprint in SURFACES.items()}
    widgets.bound(
        st.selectbox, _("Surface"), "surface", scene.surface.name, lambda s, name: with_surface(s, {"name": name}),
        anew=True, options=list(titles), format_func=titles.get, placeholder=_("Your own formula"),
    )  # fmt: skip
    _start_and_steps(scene)
    with st.expander(_("Domain and goal")):
        _domain(scene)
        _goal(scene)


def _start_and_steps(scene: Scene) -> None:
    def move(axis: int) -> widgets.Apply:
        return lambda s, value: s.but(start=(*s.start[:axis], value, *s.start[axis + 1 :]))

    axes = enumerate(scene.terrain.axes)
    boxes = [(_("Start {axis}").format(axis=name), scene.start[axis], move(axis)) for axis, name in axes]
    widgets.numbers("start", [*boxes, (_("Steps"), scene.steps, lambda s, value: s.but(steps=value))])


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


def _goal(scene: Scene) -> None:
    titles = {"minimum": _("Reach the minimum"), "leave": _("Leave the domain")}
    widgets.choice(_("Goal"), "goal", scene.goal.kind, titles, lambda s, kind: s.but(goal=s.goal.but(kind=kind)))
    if scene.goal.kind == "minimum":
        widgets.number(_("Within a distance of"), "radius", scene.goal.radius,
                       lambda s, radius: s.but(goal=s.goal.but(radius=radius)))  # fmt: skip
