"""The panel for the surface: which one, where to start, for how long, and to what end."""

import math
from collections.abc import Iterator

from markupsafe import Markup

from downslope.i18n import _
from downslope.render.player.markup import button, edit, tag
from downslope.surfaces import SURFACES
from downslope.ui import forms
from downslope.ui.inbox import Visit
from downslope.ui.state.ownership import FRAMING


def panel(visit: Visit, controls: forms.Controls) -> Markup:
    scene = visit.document.scene
    if scene.challenge:
        return forms.show(visit, "surface-panel", _start_and_steps(controls))
    titles = {name: _(blueprint.title) for name, blueprint in SURFACES.items()}
    own = {} if scene.surface.name else {None: _("Your own formula")}
    held_out = _("Show the risk on held-out data")
    reframe = button(
        _("Use the surface's own start, steps and domain"), edit("reframe"), class_="ds-quiet"
    )
    return forms.show(
        visit,
        "surface-panel",
        forms.select(_("Built-in surface"), own | titles, scene.surface.name, edit("surface")),
        forms.switch(held_out, scene.view.held_out, edit("held-out"))
        if scene.problem.examples
        else _formula(controls),
        dials(controls),
        _start_and_steps(controls),
        forms.section(
            _("Domain, goal and seed"),
            "domain",
            _domain(controls),
            _goal(controls),
            controls.number(_("Seed, for all that is random"), "seed"),
        ),
        reframe if visit.document.owned & set(FRAMING) else None,
    )


def dials(controls: forms.Controls) -> Iterator[Markup]:
    surface = controls.document.scene.surface
    for name, dial in surface.dials.items():
        path = f"surface.{name}"
        if dial.choices:
            titles = {choice: _(title) for choice, title in dial.choices.items()}
            yield controls.choice(_(dial.title), path, titles)
        elif surface.blueprint:
            yield controls.dial(_(dial.title), path, dial.allowed, dial.scale)
        else:
            reach = max(5, 10 ** math.ceil(math.log10(abs(surface.values[name]) or 1)))
            yield controls.dial(dial.title, path, (-reach, reach), dial.scale)


def _formula(controls: forms.Controls) -> Markup:
    tip = _(
        "Type or paste any loss of one or two variables: plain text, Python, MATLAB or LaTeX. "
        "Other letters become dials."
    )
    text = controls.typed("formula", controls.document.scene.surface.text)
    box = tag(
        "textarea",
        "\n" + text,  # HTML drops one line break here
        name="formula",
        rows=3,
        data_edit=edit("formula"),
        aria_label=_("Formula"),
        placeholder=tip,
        title=tip,
        spellcheck="false",
    )
    # Leaving the box sends it, so the button has nothing more to do.
    race = button(_("Race on this formula"), None)
    field = [tag("label", _("Formula"), box), race, controls.notice("formula")]
    return tag("div", field, class_="ds-field", data_key="formula")


def _start_and_steps(controls: forms.Controls) -> Markup:
    scene = controls.document.scene
    axes = enumerate(scene.problem.names)
    labels = {f"start.{axis}": _("Start {axis}").format(axis=name) for axis, name in axes}
    return controls.numbers(labels if scene.challenge else labels | {"steps": _("Steps")})


def _domain(controls: forms.Controls) -> Iterator[Markup]:
    scene = controls.document.scene
    for axis, name in enumerate(scene.problem.names):
        low, high = _("{axis} from").format(axis=name), _("{axis} to").format(axis=name)
        yield controls.numbers({f"domain.{axis}.0": low, f"domain.{axis}.1": high})
    if scene.frame != scene.domain:
        yield forms.caption(_("The view is wider than this domain, to hold the start."))
    if scene.view.zoom:
        yield button(_("Use what is in view"), edit("adopt-zoom"))


def _goal(controls: forms.Controls) -> Iterator[Markup]:
    titles = {"minimum": _("The minimum"), "loss": _("A loss"), "leave": _("Get out")}
    yield controls.choice(_("Goal"), "goal.kind", titles)
    if controls.value("goal.kind") == "minimum":
        yield controls.number(_("Within a distance of"), "goal.radius")
    elif controls.value("goal.kind") == "loss":
        yield controls.number(_("A loss of at most"), "goal.loss")
