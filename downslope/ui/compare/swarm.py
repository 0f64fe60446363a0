"""Hundreds of runs in the player."""

from functools import lru_cache

import streamlit as st

from downslope.analyses.swarms import swarms
from downslope.i18n import _
from downslope.player.swarm import swarm_show
from downslope.races import race
from downslope.scene import View
from downslope.ui import forms, stage
from downslope.ui.compare import controls
from downslope.ui.inbox import Visit
from downslope.ui.progress import with_progress

_swarms = lru_cache(maxsize=6)(swarms)


def tool(visit: Visit) -> None:
    scene, form = visit.document.scene, forms.Controls(visit.document)
    releases = {"starts": _("Many starts"), "seeds": _("Many seeds")}
    counts = {count: str(count) for count in sorted({50, 100, 200, 500, 1000, scene.compare.count})}
    words = _(
        "Point at a name to see its swarm alone. The lines and the chart are the race's own runs."
    )
    if scene.compare.release == "seeds" and not any(runner.is_random for runner in scene.runners):
        words = _("Nothing here is random, so all seeds agree. Give a runner noise in the race.")
    controls.show(
        visit,
        form.choice(_("Release"), "compare.release", releases),
        form.menu(_("For each runner"), "compare.count", counts),
        forms.caption(words),
    )
    with with_progress(st.empty(), _("Releasing the swarm…")):
        data = swarm_show(race(scene), _swarms(scene.but(view=View())))
    stage.mount(visit, data)
