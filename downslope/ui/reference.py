"""One method's entry on the reference page, generated from its class."""

import streamlit as st
from markupsafe import Markup

from downslope.demos import demo_scene, summary
from downslope.i18n import _
from downslope.optimizers import OPTIMIZERS, Demo, Optimizer, by_family, in_symbols, knobs
from downslope.player.markup import edit, tag
from downslope.pytorch import pytorch_code
from downslope.races import race
from downslope.scene import Runner
from downslope.ui import forms
from downslope.ui.inbox import Visit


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
    demos = {_("Where it shines"): kind.shines, _("Where it fails"): kind.fails}
    cards = [_demo(visit, title, kind, demo) for title, demo in demos.items() if demo]
    heading = tag("h2", _(kind.title))
    forms.show(visit, "method", heading, forms.caption(_(kind.idea)), paper, forms.row(cards))
    st.latex(in_symbols(kind()))
    st.caption(
        _(
            "θ is the point, g the gradient and t the step. "
            "Products of vectors act on each coordinate."
        )
    )
    rows = [[_("Hyperparameter"), _("Field"), _("Symbol"), _("Default")], ["---"] * 4]
    for name, knob in knobs(kind).items():
        symbol, default = knob.symbol and f"${knob.symbol}$", str(getattr(kind, name)).lower()
        rows.append([_(knob.title), f"`{name}`", symbol, f"`{default}`"])
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if code := pytorch_code(Runner.checked(kind.name), 1):
        forms.show(visit, "code", forms.copyable(code, _("Copy the code")))


def _demo(visit: Visit, title: str, kind: type[Optimizer], demo: Demo) -> Markup:
    result = race(demo_scene(kind, demo))
    blueprint = result.scene.surface.blueprint
    label = [tag("b", title), f" · {_(blueprint.title)}" if blueprint else None]
    link = forms.scene_link(visit, label, result.scene)
    return tag("div", link, forms.caption(summary(result)), class_="ds-card")
