"""The sensitivity chart, the heat map and the basins."""

from html import escape

from downslope.analyses.sweeps import sweepable
from downslope.budget import in_parts
from downslope.engine import Run
from downslope.figures.basin_maps import BasinMap, Share, basin_map
from downslope.figures.sensitivity import HeatMap, Sensitivity
from downslope.i18n import _
from downslope.player.board import swatch
from downslope.races import Race
from downslope.ui import sheets, widgets
from downslope.ui.compare import controls
from downslope.ui.work import coarse_to_fine


def sensitivity(race: Race) -> None:
    scene = race.scene
    if not any(runner.has_rate for runner in scene.runners):
        widgets.caption(_("None of these runners has a learning rate."))
        return
    words = _("How wide is each method's good range? Crosses mark rates that diverge, or end higher than they began. "
              "A gap in a line means that the goal was not reached.")  # fmt: skip
    with controls.row():
        controls.measure(scene)
        controls.export(race, "sensitivity")
        widgets.caption(words)

    def paint(chart: Sensitivity) -> None:
        sheets.mount([sheets.Sheet(chart.figure, words)])

    coarse_to_fine(scene, Sensitivity.SIZES, lambda size: Sensitivity.of(scene, size), paint)


def heat_map(race: Race) -> None:
    scene, choices = race.scene, HeatMap.choices(race.scene)
    words = _(
        "Dark red diverges, or ends higher than it began. Blank does not reach the goal. Click to race a setting."
    )
    with controls.row():
        names = {index: f"{index + 1}. {runner.title}" for index, runner in enumerate(scene.runners)}
        controls.menu(
            _("Runner"), "runner", choices[0] if choices else min(scene.compare.runner or 0, len(names) - 1), names
        )
        if choices is None:
            widgets.caption(_("This runner has fewer than two settings to map. Pick another."))
            return
        titles = {name: _(knob.title) for name, knob in sweepable(scene.runners[choices[0]]).items()}
        controls.menu(_("Across"), "across", choices[1], titles)
        controls.menu(_("Up"), "up", choices[2], {name: title for name, title in titles.items() if name != choices[1]})
        controls.measure(scene)
        controls.export(race, "heat-map")
        widgets.caption(words)

    def paint(found: HeatMap) -> None:
        sheets.mount([sheets.Sheet(found.figure, words)], lambda _index, x, y: found.scene_at(x, y))

    coarse_to_fine(scene, HeatMap.SIZES, lambda size: HeatMap.of(scene, choices, size), paint)


def basins(race: Race) -> None:
    scene = race.scene
    with controls.row():
        sizes = sorted({64, 128, 256, 512, scene.compare.size})
        controls.menu(_("Starts"), "size", scene.compare.size, {size: f"{size} × {size}" for size in sizes}, 130)
        controls.export(race, "basins")
        widgets.caption(_("Colour is where a start ends. Darker took longer. Click anywhere to race from that start."))

    def compute(size: int) -> list[BasinMap]:
        return [basin_map(Run.of(scene, runner), size) for runner in in_parts(scene.runners)]

    def paint(maps: list[BasinMap]) -> None:
        drawn = [
            sheets.Sheet(found.figure, runner.title, swatch(runner, index) + escape(runner.title), _legend(found))
            for index, (runner, found) in enumerate(zip(scene.runners, maps, strict=True))
        ]
        sheets.mount(drawn, lambda index, x, y: scene.but(start=maps[index].start_at(x, y)))

    coarse = [size for size in (32, 128, 256) if size < scene.compare.size]
    coarse_to_fine(scene, [*coarse, scene.compare.size], compute, paint)


def _legend(found: BasinMap) -> str:
    def fill(share: Share) -> str:
        stripes = f"repeating-linear-gradient({-(share.stripes or 0)}deg,#0006 0 1px,#0000 1px 4px),"
        return stripes * (share.stripes is not None) + share.color

    return "".join(f'<span><i style="background:{fill(each)}"></i>{escape(each.label)}</span>' for each in found.legend)
