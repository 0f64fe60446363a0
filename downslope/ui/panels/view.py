"""The panel for how the race looks."""

import streamlit as st

from downslope.costs import COSTS, offered
from downslope.i18n import _
from downslope.races import Race
from downslope.ui import presenter, widgets


def panel(race: Race) -> None:
    view = race.scene.view
    looks = {"standard": _("Standard"), "radford": _("Radford's")}
    animations = {"player": _("Smooth player"), "plotly": _("Plain Plotly frames")}
    if race.scene.terrain.dimension > 1:
        widgets.choice(_("Colours of the surface"), "look", view.look, looks, setter("look"))
        widgets.bound(st.toggle, _("Same scale on both axes"), "equal-axes", view.equal_axes, setter("equal_axes"))
    if race.scene.terrain.dimension == 2:
        widgets.bound(st.toggle, _("Gradient field"), "field", view.field, setter("field"))
    costs = {name: COSTS[name] for name in offered(race.scene)}
    widgets.menu(_("Count in"), "cost", view.cost, costs, setter("cost"))
    widgets.bound(st.toggle, _("Log scale for that count"), "log-time", view.log_time, setter("log_time"))
    widgets.choice(_("Animation"), "animation", view.animation, animations, setter("animation"))
    if view.animation == "plotly" and race.scene.terrain.dimension > 1:  # the player has its own switch
        widgets.choice(_("Picture"), "mode", view.mode, {"contours": _("Contours"), "3d": _("3D")}, setter("mode"))
    presenter.switch()
    widgets.caption(_("Light and dark follow your system. The ⋮ menu at the top right changes that."))


def setter(field: str) -> widgets.Apply:
    return lambda scene, value: scene.with_view(**{field: value})
