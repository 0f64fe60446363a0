"""The panel for a network's data and shape."""

from markupsafe import Markup

from downslope.i18n import _
from downslope.render.player.markup import edit
from downslope.ui import forms
from downslope.ui.inbox import Visit
from downslope.ui.panels.surface import dials


def panel(visit: Visit, controls: forms.Controls) -> Markup:
    scene = visit.document.scene
    training = controls.numbers({"steps": _("Steps"), "seed": _("Seed of the training")})
    plane = None
    if len({runner.training.batch_norm for runner in scene.runners}) == 2:
        label = _("Show the plane of the runners with batch normalisation")
        plane = forms.switch(label, scene.view.batch_norm_plane, edit("plane"))
    return forms.show(visit, "network-panel", dials(controls), training, plane)
