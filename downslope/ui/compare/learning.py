"""Tools that apply only to some scenes: surrogate losses, batch size, and the number of workers."""

from functools import partial
from html import escape

import streamlit as st

from downslope.budget import in_parts
from downslope.figures.animation import still_figure
from downslope.figures.data import gradient_error_figure
from downslope.figures.workers import times_to_goal, workers_figure
from downslope.i18n import _
from downslope.races import race as run
from downslope.surfaces import LOSS_TITLES
from downslope.ui import forms, sheets
from downslope.ui.compare import controls
from downslope.ui.inbox import Visit
from downslope.ui.progress import with_progress


def surrogates(visit: Visit) -> None:
    words = _(
        "The same data and runners under three losses. The error rate is what matters, but it has no slope to follow."
    )
    controls.show(visit, forms.caption(words))
    scene = visit.document.scene.with_view(mode="contours")
    with with_progress(st.empty(), _("Racing…")):
        losses = in_parts(["zero-one", "logistic", "hinge"])
        races = {name: run(scene.but(surface=scene.surface.but(loss=name))) for name in losses}
    sheets.mount(
        visit,
        [
            sheets.Sheet(
                partial(still_figure, each.scene, each.traces), words, escape(_(LOSS_TITLES[name]))
            )
            for name, each in races.items()
        ],
    )


def batch_size(visit: Visit) -> None:
    words = _(
        "How far a minibatch's gradient is from the true one, at the start. Four times the work halves the error."
    )
    controls.show(visit, forms.caption(words))
    sheets.mount(visit, [sheets.Sheet(partial(gradient_error_figure, visit.document.scene), words)])


def workers(visit: Visit) -> None:
    words = _(
        "A simulation. Dotted is a speed-up in step with the workers. A little delay acts like momentum, and can "
        "beat that. Where a line ends, stale gradients keep it from the goal."
    )
    controls.show(visit, forms.caption(words))
    with with_progress(st.empty(), _("Simulating…")):
        times = times_to_goal(visit.document.scene)
    sheets.mount(visit, [sheets.Sheet(partial(workers_figure, visit.document.scene, times), words)])
