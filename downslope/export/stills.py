"""PNG, SVG and PDF, for print."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.figure import Figure as Sheet
from matplotlib.patches import Patch

from downslope.budget import in_parts
from downslope.engine import Run
from downslope.errors import SceneError
from downslope.export.fonts import set_fonts
from downslope.export.plotting import draw, legend, new_sheet
from downslope.export.track import Track
from downslope.figures.basin_maps import basin_map
from downslope.figures.charts import loss_chart
from downslope.figures.sensitivity import HeatMap, Sensitivity
from downslope.figures.theme import LIGHT
from downslope.i18n import N_
from downslope.network.show import learning_curves
from downslope.races import Race, load_surface_scene


def still(race: Race, figure: str, ending: str) -> bytes:
    file = io.BytesIO()
    with FIGURES[figure](race) as sheet:
        set_fonts(sheet)
        sheet.savefig(file, format=ending, dpi=200)
    return file.getvalue()


@contextmanager
def _race(race: Race) -> Iterator[Sheet]:
    scene, traces = race.drawn()
    chart = learning_curves(race)[0] if scene.surface.is_network else loss_chart(scene, traces)
    with new_sheet(11, 5.8) as sheet:
        track = Track(sheet, (0.07, 0.1, 0.55, 0.86), scene, traces, for_print=True)
        track.go_to(scene.steps)
        rows = math.ceil(len(traces) / 2)
        track.add_legend(sheet, loc="upper left", bbox_to_anchor=(0.65, 0.97), ncols=2, handlelength=4, fontsize=9)
        draw(sheet.add_axes((0.71, 0.1, 0.27, 0.8 - 0.037 * rows)), chart.figure(scene.runners, LIGHT))
        sheet.axes[-1].set_ylabel(chart.title)
        yield sheet


@contextmanager
def _sensitivity(race: Race) -> Iterator[Sheet]:
    figure = Sensitivity.of(load_surface_scene(race.scene), Sensitivity.SIZES[-1]).figure(LIGHT)
    with new_sheet(9, 6, layout="constrained") as sheet:
        lines, lanes = sheet.subplots(2, sharex=True, height_ratios=[18, len(race.traces) + 1])
        draw(lines, figure, lanes)
        yield sheet


@contextmanager
def _heat_map(race: Race) -> Iterator[Sheet]:
    if (choices := HeatMap.choices(load_surface_scene(race.scene))) is None:
        raise SceneError(N_("This runner has fewer than two settings to map. Pick another."))
    figure = HeatMap.of(race.scene, choices, HeatMap.SIZES[-1]).figure(LIGHT)
    with new_sheet(8, 6, layout="constrained") as sheet:
        sheet.suptitle(race.scene.runners[choices[0]].title, gid="label")
        draw(sheet.add_subplot(), figure)
        yield sheet


@contextmanager
def _basins(race: Race) -> Iterator[Sheet]:
    scene = load_surface_scene(race.scene)
    maps = [basin_map(Run.of(scene, runner), scene.compare.size) for runner in in_parts(scene.runners)]
    columns = min(len(maps), 3 if len(maps) != 4 else 2)
    rows = math.ceil(len(maps) / columns)
    with new_sheet(4.2 * columns, 5 * rows, layout="constrained") as sheet:
        for index, (runner, found) in enumerate(zip(scene.runners, maps, strict=True), start=1):
            axes = sheet.add_subplot(rows, columns, index)
            draw(axes, found.figure(LIGHT))
            axes.set_title(runner.title, gid="label")
            hatches = {None: "", 0: "---", 45: "///", 90: "|||", 135: 3 * "\\"}
            patches = [
                Patch(facecolor=share.color, edgecolor="#444", hatch=hatches[share.stripes]) for share in found.legend
            ]
            legend(
                axes,
                patches,
                [share.label for share in found.legend],
                loc="upper left",
                bbox_to_anchor=(0, -0.14),
                fontsize=8,
            )
        yield sheet


FIGURES = {"race": _race, "sensitivity": _sensitivity, "heat-map": _heat_map, "basins": _basins}
