"""Hundreds of runs in the player."""

from functools import lru_cache

import streamlit as st

from downslope.analyses.swarms import swarms
from downslope.i18n import _
from downslope.player.swarm import swarm_show
from downslope.races import Race
from downslope.scene import View
from downslope.ui import stage, widgets
from downslope.ui.compare import controls
from downslope.ui.progress import with_progress

_swarms = lru_cache(maxsize=6)(swarms)


def tool(race: Race) -> None:
    scene = race.scene
    with controls.row():
        titles = {"starts": _("Many starts"), "seeds": _("Many seeds")}
        widgets.choice(_("Release"), "release", scene.compare.release, titles, controls.setter("release"))
        counts = sorted({50, 100, 200, 500, 1000, scene.compare.count})
        controls.menu(_("For each runner"), "count", scene.compare.count, {count: str(count) for count in counts}, 130)
        if scene.compare.release == "seeds" and not any(runner.is_random for runner in scene.runners):
            widgets.caption(_("Nothing here is random, so all seeds agree. Give a runner noise in the race."))
        else:
            widgets.caption(
                _("Point at a name to see its swarm alone. The lines and the chart are the race's own runs.")
            )
        status = st.empty()
    with with_progress(status, _("Releasing the swarm…")):
        found = _swarms(scene.but(view=View()))
    stage.mount(swarm_show(race, found))
