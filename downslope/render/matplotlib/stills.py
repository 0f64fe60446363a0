"""PNG, SVG and PDF, for print."""

import io
import math
from collections.abc import Sequence

from matplotlib.figure import Figure as Page
from matplotlib.patches import Patch

from downslope.render.basin_maps import Share
from downslope.render.charts import Chart
from downslope.render.marks import Figure
from downslope.render.matplotlib.drawing import Drawing, add_axes, legend, new_page
from downslope.render.matplotlib.fonts import set_fonts

DOTS_PER_INCH = 200
_HATCHES = {None: "", 0: "---", 45: "///", 90: "|||", 135: 3 * "\\"}


def race_still(picture: Figure, chart: Chart, step: int, ending: str) -> bytes:
    with new_page(11, 5.8) as page:
        drawing = Drawing(add_axes(page, (0.07, 0.1, 0.55, 0.86), picture), picture)
        drawing.add(picture.moving(step, is_paused=True))
        for diagram in picture.diagrams(step):
            page.text(0.62, 0.965, diagram.note, horizontalalignment="right")
        options = {"ncols": 2, "handlelength": 4, "fontsize": 9}
        names = drawing.add_legend(page, loc="upper left", bbox_to_anchor=(0.65, 0.97), **options)
        rows = math.ceil(len(names.texts) / 2)
        beside = Drawing(page.add_axes((0.71, 0.1, 0.27, 0.8 - 0.037 * rows)), chart.figure)
        beside.add(chart.figure.moving(step))
        beside.axes.set_ylabel(chart.title)
        return _saved(page, ending)


def figure_still(figure: Figure, title: str, ending: str) -> bytes:
    with new_page(9, 6, layout="constrained") as page:
        page.suptitle(title, gid="label")
        if figure.strip:
            axes, below = page.subplots(
                2, sharex=True, height_ratios=[18, len(figure.strip.y.ticks) + 1]
            )
            Drawing(below, figure.strip)
        else:
            axes = page.add_subplot()
        above = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 4, "handlelength": 3.5}
        Drawing(axes, figure).add_legend(axes, **above)
        axes.label_outer()
        return _saved(page, ending)


def basins_still(
    titles: Sequence[str], maps: Sequence[tuple[Figure, list[Share]]], ending: str
) -> bytes:
    columns = 2 if len(maps) == 4 else min(len(maps), 3)
    rows = math.ceil(len(maps) / columns)
    with new_page(4.2 * columns, 5 * rows, layout="constrained") as page:
        for number, (title, (figure, shares)) in enumerate(zip(titles, maps, strict=True), start=1):
            axes = page.add_subplot(rows, columns, number)
            Drawing(axes, figure)
            axes.set_title(title, gid="label")
            patches = [
                Patch(facecolor=share.color, edgecolor="#444", hatch=_HATCHES[share.stripes])
                for share in shares
            ]
            labels = [share.label for share in shares]
            legend(axes, patches, labels, loc="upper left", bbox_to_anchor=(0, -0.14), fontsize=8)
        return _saved(page, ending)


def _saved(page: Page, ending: str) -> bytes:
    file = io.BytesIO()
    set_fonts(page)
    page.savefig(file, format=ending, dpi=DOTS_PER_INCH)
    return file.getvalue()
