"""From a scene to a race, and from a race to a picture or a file."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from downslope.analyses.basins import map_basins
from downslope.analyses.races import RaceResult, run_race
from downslope.analyses.sensitivity import heat_map, rate_sensitivity
from downslope.api.scenes import SceneLike, load
from downslope.engine.anatomy import anatomy_of
from downslope.errors import SceneError, look_up
from downslope.i18n import N_
from downslope.render import comparisons, tables
from downslope.render.basin_maps import basin_map
from downslope.render.charts import effective_rate_chart, loss_chart
from downslope.render.files import STILLS, write_file
from downslope.render.marks import Figure
from downslope.render.picture import race_picture, viewport_of
from downslope.render.player.page import notebook_html, standalone_page
from downslope.render.player.show import Show, race_show
from downslope.render.plotly.animation import animated_figure
from downslope.render.scoreboard import scoreboard
from downslope.render.step_diagram import step_diagrams
from downslope.scene import to_json, to_link

if TYPE_CHECKING:
    import pandas

FIGURES = ("race", "sensitivity", "heat-map", "basins")


@dataclass(frozen=True, repr=False)
class Race(RaceResult):
    """Matplotlib and pandas are imported when needed, as each takes most of a second."""

    def figure(self) -> Any:
        """The race as an ordinary Plotly figure with frames."""
        return animated_figure(self.scene, self.picture())

    def link(self) -> str:
        return to_link(self.scene)

    def table(self) -> "pandas.DataFrame":
        """Every point of every path, with the columns of the CSV."""
        import pandas

        return pandas.DataFrame(list(tables.path_rows(self)), columns=tables.path_columns(self))

    def save(self, path: str | os.PathLike[str], figure: str = "race") -> None:
        """Write the format that the path's ending names. `figure` is one of `FIGURES`."""
        write_file(Path(path), lambda ending: self.file(ending, figure))

    def file(self, ending: str, figure: str = "race") -> bytes:
        from downslope.render.matplotlib import movies

        figure = look_up(figure, FIGURES)
        if ending in STILLS:
            return self._still(figure, ending)
        if figure != "race":
            raise SceneError(N_("This figure can be saved as .png, .svg or .pdf."))
        if ending == "json":
            return to_json(self.scene).encode()
        if ending == "csv":
            return tables.paths_csv(self)
        if ending == "html":
            return standalone_page(self.show()).encode()
        return {"gif": movies.gif, "mp4": movies.mp4}[ending](self.scene, self.picture())

    def picture(self, inspected: int | None = None, playhead: int | None = None) -> Figure:
        """`inspected` is the runner whose steps near `playhead` are laid open."""
        return race_picture(self, self._laid_open(inspected, playhead)[0])

    def show(self, inspected: int | None = None, playhead: int | None = None) -> Show:
        """What the player plays."""
        return race_show(self, *self._laid_open(inspected, playhead))

    def _laid_open(self, runner: int | None, playhead: int | None) -> tuple[list[Any], list[Any]]:
        """Marks and charts. Left out, the runner and the playhead are those that the view pins."""
        view = self.scene.view
        runner = view.anatomy if runner is None else runner
        if runner is None or runner >= len(self.runs) or self.projection.plane:
            return [], []
        playhead = view.paused_at or 0 if playhead is None else playhead
        run = self.runs[runner]
        steps = anatomy_of(run)
        diagrams = step_diagrams(viewport_of(self), run, runner, steps, playhead)
        return diagrams, list(effective_rate_chart(self.scene, runner, steps))

    def _still(self, figure: str, ending: str) -> bytes:
        from downslope.render.matplotlib import stills

        scene = self.scene
        titles = [runner.title for runner in scene.runners]
        if figure == "race":
            step = scene.steps if scene.view.paused_at is None else scene.view.paused_at
            return stills.race_still(self.picture(), loss_chart(self), step, ending)
        if figure == "sensitivity":
            chart = comparisons.sensitivity_figure(scene, rate_sensitivity(scene))
            return stills.figure_still(chart, "", ending)
        if figure == "heat-map":
            scores = heat_map(scene)
            chart = comparisons.heat_map_figure(scene, scores)
            return stills.figure_still(chart, titles[scores.runners[0]], ending)
        found = map_basins(scene, scene.compare.size)
        maps = [basin_map(scene, found, index) for index in range(len(titles))]
        return stills.basins_still(titles, maps, ending)

    def _repr_html_(self) -> str:
        return notebook_html(self.show())

    def __repr__(self) -> str:
        return str(scoreboard(self))


def race(scene: SceneLike) -> Race:
    """Run a scene, given as a preset's name, a path, a link or a dict."""
    result = run_race(load(scene))
    return Race(result.scene, result.runs, result.traces)
