"""The sensitivity chart, the heat map and the basins."""

from markupsafe import Markup

from downslope.analyses.basins import cell_centres
from downslope.analyses.sweeps import sweepable
from downslope.budget import in_parts
from downslope.engine import Run
from downslope.figures.basin_maps import BasinMap, Share, basin_map
from downslope.figures.sensitivity import HeatMap, Sensitivity
from downslope.i18n import _
from downslope.player.board import swatch
from downslope.player.markup import joined, tag
from downslope.scene import Runner
from downslope.ui import forms, sheets
from downslope.ui.compare import controls
from downslope.ui.inbox import Visit
from downslope.ui.work import coarse_to_fine


def sensitivity(visit: Visit) -> None:
    scene, form = visit.document.scene, forms.Controls(visit.document)
    if not any(runner.has_rate for runner in scene.runners):
        controls.show(visit, forms.caption(_("None of these runners has a learning rate.")))
        return
    words = _(
        "How wide is each method's good range? Crosses mark rates that diverge, or end higher "
        "than they began. A gap in a line means that the goal was not reached."
    )
    controls.show(visit, controls.measure_choice(form), forms.caption(words), figure="sensitivity")

    def paint(chart: Sensitivity) -> None:
        sheets.mount(visit, [sheets.Sheet(chart.figure, words)])

    coarse_to_fine(scene, Sensitivity.SIZES, lambda size: Sensitivity.of(scene, size), paint)


def heat_map(visit: Visit) -> None:
    scene, form = visit.document.scene, forms.Controls(visit.document)
    names = {index: f"{index + 1}. {runner.title}" for index, runner in enumerate(scene.runners)}
    if (choices := HeatMap.choices(scene)) is None:
        advice = _("This runner has fewer than two settings to map. Pick another.")
        controls.show(visit, form.menu(_("Runner"), "compare.runner", names), forms.caption(advice))
        return
    index, across, up = choices
    titles = {name: _(knob.title) for name, knob in sweepable(scene.runners[index]).items()}
    others = {name: title for name, title in titles.items() if name != across}
    words = _(
        "Dark red diverges, or ends higher than it began. Blank does not reach the goal. "
        "Click to race a setting."
    )
    controls.show(
        visit,
        form.menu(_("Runner"), "compare.runner", names, index),
        form.menu(_("Across"), "compare.across", titles, across),
        form.menu(_("Up"), "compare.up", others, up),
        controls.measure_choice(form),
        forms.caption(words),
        figure="heat-map",
    )

    def paint(found: HeatMap) -> None:
        cells = {f"runner.{name}": found.result.values[name] for name in (across, up)}
        runner = scene.runners[index].shape
        sheets.mount(visit, [sheets.Sheet(found.figure, words, cells=cells, runner=runner)])

    coarse_to_fine(scene, HeatMap.SIZES, lambda size: HeatMap.of(scene, choices, size), paint)


def basins(visit: Visit) -> None:
    scene, form = visit.document.scene, forms.Controls(visit.document)
    sizes = {size: f"{size} × {size}" for size in sorted({64, 128, 256, 512, scene.compare.size})}
    words = _(
        "Colour is where a start ends. Darker took longer. Click anywhere to race from that start."
    )
    menu = form.menu(_("Starts"), "compare.size", sizes)
    controls.show(visit, menu, forms.caption(words), figure="basins")

    def compute(size: int) -> list[BasinMap]:
        return [basin_map(Run.of(scene, runner), size) for runner in in_parts(scene.runners)]

    def paint(maps: list[BasinMap]) -> None:
        sheets.mount(visit, list(map(_basin_sheet, scene.runners, maps)))

    coarse = [size for size in (32, 128, 256) if size < scene.compare.size]
    coarse_to_fine(scene, [*coarse, scene.compare.size], compute, paint)


def _basin_sheet(runner: Runner, found: BasinMap) -> sheets.Sheet:
    centres = cell_centres(found.surface.domain, found.size, found.surface.dimension)
    cells = {"start.0": centres[0, :, 0].copy(), "start.1": centres[:, 0, 1].copy()}
    heading, legend = joined([swatch(runner), runner.title]), joined(map(_key, found.legend))
    return sheets.Sheet(found.figure, runner.title, heading, legend, cells)


def _key(share: Share) -> Markup:
    fill = share.color
    if share.stripes is not None:
        fill = f"repeating-linear-gradient({-share.stripes}deg,#0006 0 1px,#0000 1px 4px),{fill}"
    return tag("span", tag("i", style=f"background:{fill}"), share.label)
