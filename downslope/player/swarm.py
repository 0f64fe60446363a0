"""A swarm in the player: a cloud of dots for each runner, and a scoreboard of shares."""

import numpy as np

from downslope.analyses.swarms import Swarm
from downslope.engine import Outcome
from downslope.engine.traces import two_columns
from downslope.figures.landscape import drawn_path
from downslope.i18n import _
from downslope.player.board import board_html
from downslope.player.show import Show, race_show
from downslope.races import Race
from downslope.scoreboard import Row, goal_sentence


@np.errstate(all="ignore")
def swarm_show(race: Race, swarms: list[Swarm]) -> Show:
    scene, show = race.scene, race_show(race.scene, race.traces)
    rows = []
    for index, (runner, swarm) in enumerate(zip(show["runners"], swarms, strict=True)):
        flat = np.hstack(list(swarm.frames))
        path = drawn_path(scene, two_columns(flat), scene.terrain.loss.value(flat))
        dots = {axis: values.astype(np.float32) for axis, values in path.items()}
        runner["swarm"] = dots | {"count": swarm.frames.shape[-1], "stride": swarm.stride}
        arrived = swarm.endings.arrival[np.isfinite(swarm.endings.arrival)]
        share = arrived.size / swarm.endings.arrival.size
        median = f"{np.median(arrived):.0f}" if arrived.size else "–"
        failed = swarm.endings.ended(Outcome.DIVERGED, Outcome.UNDEFINED).mean()
        rows.append((-share, Row(index, runner["label"], f"{share:.0%}", median, f"{failed:.0%}", "")))
    caption = goal_sentence(scene)
    if swarms[0].stride > 1:
        caption += " · " + _("Dots are exact every {stride} steps, and glide in between").format(
            stride=swarms[0].stride
        )
    headings = [_("Runner"), _("Arrive"), _("Median steps"), _("Diverge")]
    return show | {"board": board_html(scene.runners, headings, [row for _share, row in sorted(rows)], caption)}
