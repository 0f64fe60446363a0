"""The panel for a network's data and shape."""

import streamlit as st

from downslope.i18n import _
from downslope.races import Race
from downslope.ui import widgets
from downslope.ui.panels.surface import dials


def panel(race: Race) -> None:
    scene = race.scene
    dials(scene)
    widgets.numbers("training", [
        (_("Steps"), scene.steps, lambda s, steps: s.but(steps=steps)),
        (_("Seed of the training"), scene.seed, lambda s, seed: s.but(seed=seed)),
    ])  # fmt: skip
    if len({runner.batch_norm for runner in scene.runners}) == 2:
        widgets.bound(st.toggle, _("Show the plane of the runners with batch normalisation"), "plane",
                      scene.view.batch_norm_plane, lambda s,
                      shown: s.with_view(batch_norm_plane=shown, zoom=None))  # fmt: skip
