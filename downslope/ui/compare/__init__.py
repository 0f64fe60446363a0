"""The tools of the Compare page. Each works on the scene that the race shows."""

from collections.abc import Callable

from downslope.i18n import N_, _
from downslope.races import Race
from downslope.scene import Scene
from downslope.ui import widgets
from downslope.ui.compare import league, maps, swarm
from downslope.ui.compare.controls import setter

_TOOLS = {
    "sensitivity": (N_("Sensitivity"), maps.sensitivity),
    "heat-map": (N_("Heat map"), maps.heat_map),
    "basins": (N_("Basins"), maps.basins),
    "swarm": (N_("Swarm"), swarm.tool),
    "league": (N_("League table"), league.tool),
}


def picker(scene: Scene) -> Callable[[Race], None]:
    titles = {name: _(title) for name, (title, _tool) in _TOOLS.items()}
    widgets.choice(
        _("Tool"), "tool", scene.compare.tool, titles, setter("tool"), label_visibility="collapsed", wrap=True
    )
    return _TOOLS[scene.compare.tool][1]
