"""`downslope.race`: the library's front door."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from downslope import scoreboard
from downslope.budget import in_parts
from downslope.engine import Run, Trace, trace_of
from downslope.errors import SceneError, look_up
from downslope.i18n import N_
from downslope.network.plane import network_traces, on_plane
from downslope.presets import PRESETS
from downslope.scene import Scene, from_json, from_link, preset, to_link
from downslope.scene.formats import MAX_BYTES

if TYPE_CHECKING:
    import pandas

SceneLike = Scene | Mapping[str, Any] | str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Race:
    """Methods import what they need when called, so that `import downslope` stays quick."""

    scene: Scene
    traces: list[Trace]  # in the runners' order

    def drawn(self) -> tuple[Scene, list[Trace]]:
        """What figures draw. For a network the ground is a plane through its weights."""
        return on_plane(self.scene, self.traces) if self.scene.surface.is_network else (self.scene, self.traces)

    def figure(self) -> Any:
        """The race as an ordinary Plotly figure with frames."""
        from downslope.figures.animation import animated_figure

        return animated_figure(*self.drawn())

    def link(self) -> str:
        return to_link(self.scene)

    def save(self, path: str | os.PathLike[str], figure: str = "race") -> None:
        """Write the format that the path's ending names. `figure` may be "sensitivity", "heat-map" or "basins"."""
        from downslope.export.formats import save

        save(self, Path(path), figure)

    def table(self) -> "pandas.DataFrame":
        """Every point of every path, with the columns of the CSV."""
        import pandas

        from downslope.export.tables import COLUMNS, path_rows

        return pandas.DataFrame(list(path_rows(self)), columns=COLUMNS)

    def _repr_html_(self) -> str:
        from downslope.export.page import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        return scoreboard.as_text(self.scene, self.traces)


def race(scene: SceneLike) -> Race:
    """Run a scene, given as a preset's name, a path, a link or a dict."""
    scene = load(scene)
    if scene.surface.is_network:
        return Race(scene, network_traces(scene))
    return Race(scene, [trace_of(Run.of(scene, runner)) for runner in in_parts(scene.runners)])


def load(source: SceneLike) -> Scene:
    """Only for the library and the command line: text from a visitor must never reach a path."""
    if not isinstance(source, str | os.PathLike):
        return Scene.checked(source)
    text = os.fspath(source)
    if isinstance(source, str):
        if "?" in text or "://" in text:
            return from_link(text)
        if text.lower() in PRESETS or not (Path(text).suffix or os.sep in text or os.path.isfile(text)):  # noqa: PTH113
            return preset(look_up(text, PRESETS))
    try:
        with Path(text).open("rb") as file:
            return from_json(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise SceneError(N_("Cannot read {path}: {reason}."), path=text, reason=error.strerror) from None


def load_surface_scene(source: SceneLike) -> Scene:
    """For tools that need a surface of two weights."""
    scene = load(source)
    if scene.surface.is_network:
        raise SceneError(N_("This does not apply to a network.")).at("surface")
    return scene
