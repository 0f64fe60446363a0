"""One method's entry on the reference page, generated from its unit."""

import streamlit as st

from downslope.demos import demo_scene, summary
from downslope.i18n import _
from downslope.optimizers import OPTIMIZERS, Demo, Optimizer, by_family, in_symbols, knobs
from downslope.pytorch import pytorch_code
from downslope.races import race
from downslope.scene import Runner, to_parameter
from downslope.ui import widgets


def picker() -> type[Optimizer]:
    chosen = OPTIMIZERS.get(st.query_params.get("method", "").lower(), OPTIMIZERS["sgd"])

    def choose(key: str) -> None:
        st.query_params["method"] = st.session_state[key] or chosen.name

    for number, (family, kinds) in enumerate(by_family().items()):
        key, titles = f"family-{number}", {kind.name: _(kind.title) for kind in kinds}
        st.session_state[key] = chosen.name if chosen in kinds else None
        st.pills(
            _(family), list(titles), format_func=titles.__getitem__, key=key, on_change=choose, args=(key,), wrap=True
        )
    return chosen


def entry(kind: type[Optimizer]) -> None:
    st.header(_(kind.title), anchor=False)
    widgets.caption(_(kind.idea))
    if kind.paper:
        st.markdown(f"[{kind.paper.citation}](<{kind.paper.url}>)")
    with st.container(horizontal=True):
        for title, demo in ((_("Where it shines"), kind.shines), (_("Where it fails"), kind.fails)):
            if demo:
                _demo(title, kind, demo)
    st.latex(in_symbols(kind()))
    st.caption(_("θ is the point, g the gradient and t the step. Products of vectors act on each coordinate."))
    rows = [[_("Hyperparameter"), _("Field"), _("Symbol"), _("Default")], ["---"] * 4]
    for name, knob in knobs(kind).items():
        rows.append(
            [_(knob.title), f"`{name}`", knob.symbol and f"${knob.symbol}$", f"`{getattr(kind, name)}`".lower()]
        )
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if code := pytorch_code(Runner.checked(kind.name), 1):
        st.code(code, wrap_lines=True)


def _demo(title: str, kind: type[Optimizer], demo: Demo) -> None:
    result = race(demo_scene(kind, demo))
    blueprint = result.scene.surface.blueprint
    with st.container(border=True, gap="xsmall"):
        label = f"**{title}**" + (f" · {_(blueprint.title)}" if blueprint else "")
        st.page_link(
            "pages/race.py",
            label=label,
            icon=":material/play_circle:",
            query_params={"scene": to_parameter(result.scene)},
        )
        widgets.caption(summary(result))
