"""The tools of the Compare page. Each works on the scene that the race shows."""

from downslope.errors import SceneError
from downslope.i18n import N_, _
from downslope.render.player.markup import button, edit, tag
from downslope.scene import Scene
from downslope.teaching.challenges import check_no_challenge
from downslope.ui import forms
from downslope.ui.compare import league, tools
from downslope.ui.inbox import Visit

_TOOLS = {
    "sensitivity": (N_("Sensitivity"), tools.rates),
    "heat-map": (N_("Heat map"), tools.heat_map),
    "basins": (N_("Basins"), tools.basins),
    "swarm": (N_("Swarm"), tools.swarm),
    "league": (N_("League table"), league.tool),
    "surrogates": (N_("Surrogates"), tools.surrogates),
    "batch-size": (N_("Batch size"), tools.batch_size),
    "workers": (N_("Workers"), tools.workers),
}


def show(visit: Visit) -> None:
    try:
        check_no_challenge(visit.document.scene)
    except SceneError as error:
        back = tag("a", _("Back to the challenge"), href="./", data_page="race")
        forms.show(visit, "closed", tag("p", str(error), " ", back, class_="ds-closed"))
        return
    _TOOLS[_chosen(visit.document.scene)][1](visit)


def picker(visit: Visit) -> None:
    scene = visit.document.scene
    if scene.challenge:
        return
    buttons = [
        button(
            _(_TOOLS[name][0]), edit("set", path="compare.tool", value=name), name == _chosen(scene)
        )
        for name in _offered(scene)
    ]
    forms.show(visit, "tools", forms.segments(_("Tool"), buttons))


def _chosen(scene: Scene) -> str:
    return scene.compare.tool if scene.compare.tool in _offered(scene) else "sensitivity"


def _offered(scene: Scene) -> list[str]:
    applies = {
        "surrogates": scene.problem.examples and "loss" in scene.surface.values,
        "batch-size": scene.problem.examples,
        "workers": any(runner.has_workers for runner in scene.runners),
    }
    return [name for name in _TOOLS if applies.get(name, True)]
