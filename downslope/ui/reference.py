"""One method's entry on the reference page, generated from its class."""

import streamlit as st
from markupsafe import Markup

from downslope.engine.pytorch import pytorch_code
from downslope.i18n import _
from downslope.optimizers import OPTIMIZERS, Optimizer, by_family, dials_of, in_symbols
from downslope.render.player.markup import edit, tag
from downslope.scene import Runner, Scene
from downslope.ui import forms
from downslope.ui.inbox import Visit
from downslope.ui.results import fetch
from downslope.ui.work import jobs


def picker(visit: Visit) -> None:
    def choice(kind: type[Optimizer]) -> Markup:
        is_chosen = kind.name == visit.tab.method
        return forms.button(_(kind.title), edit("method", value=kind.name), is_chosen)

    families = [
        (tag("span", _(family)), forms.segments(_(family), map(choice, kinds), "ds-pills"))
        for family, kinds in by_family().items()
    ]
    forms.show(visit, "methods", [tag("div", each, class_="ds-field") for each in families])


def entry(visit: Visit) -> None:
    kind = OPTIMIZERS[visit.tab.method]
    paper = kind.paper and tag("a", kind.paper.citation, href=kind.paper.url, target="_blank")
    titles = _("Where it shines"), _("Where it fails")
    demos = fetch(visit, _("Racing…"), jobs.demos, kind.name, is_long=False) or []
    cards = [_demo(visit, title, *demo) for title, demo in zip(titles, demos, strict=False) if demo]
    caveat = forms.caption(_(kind.caveat)) if kind.caveat else None
    heading = tag("h2", _(kind.title))
    forms.show(
        visit, "method", heading, forms.caption(_(kind.idea)), paper, caveat, forms.row(cards)
    )
    st.latex(in_symbols(kind()))
    st.caption(
        _(
            "θ is the point, g the gradient and t the step. "
            "Products of vectors act on each coordinate."
        )
    )
    rows = [[_("Hyperparameter"), _("Field"), _("Symbol"), _("Default")], ["---"] * 4]
    for name, dial in dials_of(kind).items():
        symbol, default = dial.symbol and f"${dial.symbol}$", str(getattr(kind, name)).lower()
        rows.append([_(dial.title), f"`{name}`", symbol, f"`{default}`"])
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if code := pytorch_code(Runner.checked(kind.name), 1):
        forms.show(visit, "code", forms.copyable(code, _("Copy the code")))


def _demo(visit: Visit, title: str, scene: Scene, summary: str) -> Markup:
    blueprint = scene.surface.blueprint
    label = [tag("b", title), f" · {_(blueprint.title)}" if blueprint else None]
    return tag(
        "div", forms.scene_link(visit, label, scene), forms.caption(summary), class_="ds-card"
    )
