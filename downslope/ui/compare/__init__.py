"""The tools of the Compare page. Each works on the scene that the race shows."""

from downslope.budget import OverBudget
from downslope.i18n import N_, _
from downslope.races import Race
from downslope.scene import Scene
from downslope.ui import widgets
from downslope.ui.compare import league, learning, maps, swarm
from downslope.ui.compare.controls import setter

_TOOLS = {
    "sensitivity": (N_("Sensitivity"), maps.sensitivity),
    "heat-map": (N_("Heat map"), maps.heat_map),
    "basins": (N_("Basins"), maps.basins),
    "swarm": (N_("Swarm"), swarm.tool),
    "league": (N_("League table"), league.tool),
    "surrogates": (N_("Surrogates"), learning.surrogates),
    "batch-size": (N_("Batch size"), learning.batch_size),
    "workers": (N_("Workers"), learning.workers),
}


def show(race: Race) -> None:
    try:
        _TOOLS[_chosen(race.scene)][1](race)
    except OverBudget as error:
        widgets.notice(str(error))


def picker(scene: Scene) -> None:
    titles = {name: _(_TOOLS[name][0]) for name in _offered(scene)}
    widgets.choice(_("Tool"), "tool", _chosen(scene), titles, setter("tool"), label_visibility="collapsed", wrap=True)


def _chosen(scene: Scene) -> str:
    return scene.compare.tool if scene.compare.tool in _offered(scene) else "sensitivity"


def _offered(scene: Scene) -> list[str]:
    applies = {
        "surrogates": scene.surface.examples and "loss" in scene.surface.values,
        "batch-size": scene.surface.examples,
        "workers": any(runner.has_workers for runner in scene.runners),
    }
    return [name for name in _TOOLS if applies.get(name, True)]
