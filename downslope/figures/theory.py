"""Two figures for lessons, about things that no race in two dimensions can show."""

from functools import cache

import numpy as np

from downslope.figures.theme import LEGEND_ABOVE, Figure, Theme
from downslope.i18n import _
from downslope.optimizers import Array
from downslope.palette import COLORS, SHAPES

DIMENSIONS = np.arange(1, 7)
TRIALS = 100_000


@cache
def share_of_minima() -> Array:
    """How often a symmetric Gaussian matrix has only positive eigenvalues, in each dimension."""
    rng, shares = np.random.default_rng(0), []
    for size in DIMENSIONS:
        halves = rng.standard_normal((TRIALS, size, size), dtype=np.float32)
        hessians = halves + halves.swapaxes(1, 2)
        candidates = hessians[(np.einsum("nii->ni", hessians) > 0).all(axis=1)]  # the rest cannot be
        shares.append(np.sum(np.linalg.eigvalsh(candidates)[:, 0] > 0) / TRIALS)
    return np.array(shares)


def random_hessians(theme: Theme) -> Figure:
    measured = _("measured on {count:,} random Hessians").format(count=TRIALS)
    lines = {measured: share_of_minima(), _("if the signs were coin tosses"): 0.5**DIMENSIONS}
    return _log_chart(theme, DIMENSIONS, lines, _("dimensions"), _("share that are minima"))


def powers(theme: Theme) -> Figure:
    t = np.arange(0, 51, 2)
    return _log_chart(
        theme, t, {f"w = {w}": w**t for w in (1.1, 1.0, 0.9)}, _("steps in time, t"), _("factor on the gradient, wᵗ")
    )


def _log_chart(theme: Theme, x: Array, lines: dict[str, Array], x_title: str, y_title: str) -> Figure:
    data = [
        {"type": "scatter", "mode": "lines+markers", "x": x[y > 0], "y": y[y > 0], "name": name,
         "line": {"color": theme.color(COLORS[index]), "width": 3},
         "marker": {"symbol": list(SHAPES)[index], "size": 9}}
        for index, (name, y) in enumerate(lines.items())
    ]  # fmt: skip
    layout = theme.layout(
        margin={"l": 70, "r": 10, "t": 30, "b": 44},
        **LEGEND_ABOVE,
        xaxis=theme.axis(x_title),
        yaxis=theme.axis(y_title, type="log", dtick=1),
    )
    return {"data": data, "layout": layout}
