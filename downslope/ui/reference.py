"""One method's entry on the reference page, with its race."""

from dataclasses import replace

import streamlit as st

from downslope.engine.pytorch import pytorch_code
from downslope.i18n import _
from downslope.optimizers import OPTIMIZERS, in_symbols
from downslope.render.player.markup import tag
from downslope.scene import Runner
from downslope.teaching import reference
from downslope.ui import forms, stage
from downslope.ui.inbox import Visit
from downslope.ui.results import fetch
from downslope.ui.state.history import is_another_race
from downslope.ui.state.places import with_demo_scene
from downslope.ui.work import jobs


def show(visit: Visit) -> None:
    kind, side = OPTIMIZERS[visit.tab.method], visit.tab.side
    demo = fetch(visit, _("Racing…"), jobs.demo, kind.name, side, is_long=False)
    if demo is None:
        return
    scene, result = demo
    visit = replace(visit, tab=with_demo_scene(visit.tab, scene))
    is_changed = is_another_race(scene, visit.document.scene)
    forms.show(visit, "method", reference.introduction(kind, side, "" if is_changed else result))
    with st.container(key="demo"):
        stage.show_notices(visit)
        stage.show(visit)

    rule, symbols = st.columns(2)
    with rule:
        st.latex(in_symbols(kind()))
        code = pytorch_code(Runner.checked(kind.name), 1)
        link = forms.scene_link(_("Open in the race"), visit.document.scene, visit.tab.language)
        forms.show(visit, "code", code and forms.copyable(code, _("Copy the code")), link)
    with symbols:
        glossary = tag("div", reference.glossary(kind), class_="ds-method-details")
        forms.show(visit, "glossary", glossary)
