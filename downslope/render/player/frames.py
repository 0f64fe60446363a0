"""Plain Plotly frames, for the app. Each frame's trails are the beginnings of the last frame's."""

from typing import Any

from downslope.render.marks import Figure, Trail
from downslope.render.player.wire import Beginning
from downslope.render.plotly.animation import first_frame, frames_of
from downslope.render.theme import THEMES
from downslope.scene import Scene


def frames_show(scene: Scene, picture: Figure) -> dict[str, Any]:
    frames = frames_of(scene, picture)
    trails = sum(isinstance(mark, Trail) for mark in picture.marks)
    whole = [dict(trace) for trace in frames[-1]["data"][:trails]]
    for frame in frames:
        for trace, last in zip(frame["data"], whole, strict=False):
            trace |= {
                axis: Beginning(last[axis], len(trace[axis])) for axis in "xyz" if axis in last
            }
    figures = {theme.name: first_frame(scene, picture, theme) for theme in THEMES}
    return {"figures": figures, "frames": frames}
