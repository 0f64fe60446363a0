"""Moving a race to another surface. The app chooses afresh only what it had chosen itself."""

from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from downslope.analyses.first_rates import has_working_rate, with_working_rate
from downslope.errors import SceneError, UnreadableFormula
from downslope.i18n import N_
from downslope.scene import Runner, Scene, Surface, complete
from downslope.scene.completion import default_domain
from downslope.scene.formats import from_json, from_parameter, is_packed, parse_json, unpack
from downslope.surfaces import inside, read_formula
from downslope.ui.state.tab import Ownership

FRAMING = ("domain", "start", "steps", "goal")
_STAND_IN = "# stand-in\nf(x, y) = 0*("
SIMILAR = 0.75  # the share of two formulas that must agree for one to be an edit of the other


def setting_of(runner: Runner, name: str) -> str:
    return f"{runner.look.shape}.{name}"


def all_settings_of(*runners: Runner) -> Ownership:
    return frozenset(setting_of(each, name) for each in runners for name in each.hyperparameters)


def read_scene(source: str | bytes) -> tuple[Scene, Ownership]:
    """From a file, a link or a preset's name.

    In the first two, all is the user's, but for a domain and a goal that are just those of the
    surface.
    """
    scene = from_json(source) if isinstance(source, bytes) else from_parameter(source)
    if isinstance(source, str) and not is_packed(source):
        return scene, frozenset()
    owned = {"start", "steps", *all_settings_of(*scene.runners)}
    if scene.goal != afresh(scene, "goal").goal:
        owned.add("goal")
    usual = scene.domain and default_domain(scene.problem, scene.surface.blueprint)
    if scene.domain not in (usual, afresh(scene, "domain").domain):
        owned.add("domain")
    return scene, frozenset(owned)


def read_mendable_scene(source: str | bytes) -> tuple[Scene, Ownership, UnreadableFormula | None]:
    """A formula that an earlier release read may now be refused, as ambiguous.

    Then the rest of the scene opens on level ground, until the formula is mended.
    """
    try:
        return *read_scene(source), None
    except UnreadableFormula as fault:
        fields = parse_json(source) if isinstance(source, bytes) else unpack(source)
        with suppress(SceneError, LookupError):
            scene = complete(fields | {"surface": _stand_in(fields["surface"])})
            return scene, all_settings_of(*scene.runners) | set(FRAMING), fault
        raise


def is_stand_in(surface: Surface) -> bool:
    return surface.text.startswith(_STAND_IN)


def _stand_in(surface: dict[str, Any]) -> dict[str, Any]:
    """It has the formula's dials, to keep their values."""
    dials = [name for name in surface if name != "formula"]
    return surface | {"formula": f"{_STAND_IN}{' + '.join(['x', 'y', *dials])})"}


def afresh(scene: Scene, *fields: str, **changes: Any) -> Scene:
    """With these fields as the surface would choose them."""
    return complete(dict(scene) | dict.fromkeys(fields) | changes)


def with_surface(scene: Scene, name: str, owned: Ownership) -> Scene:
    return on_surface(scene, Surface.checked({"name": name}), owned)


def on_surface(scene: Scene, surface: Surface, owned: Ownership) -> Scene:
    moved = _moved(scene, surface, kept=owned)
    return moved.but(runners=[_suited(moved, runner, owned) for runner in moved.runners])


def with_changed_data(scene: Scene, surface: Surface, owned: Ownership) -> Scene:
    """A point more or less. All else holds still, so that the surface is seen to reshape."""
    moved = _moved(scene, surface, kept=owned | {"start", "steps"})
    return _in_old_frame(moved, scene, owned) if scene.domain else moved


def with_formula(scene: Scene, text: str, owned: Ownership) -> Scene:
    """An edit of the formula keeps all that still serves. A new one keeps a start that suits it."""
    surface = _with_turned_dials(Surface.checked({"formula": text}), scene.surface)
    is_edit = _are_similar(scene.surface, surface)
    moved = _moved(scene, surface, kept=owned)
    if is_edit or inside(np.array(scene.start or ())[: moved.problem.dimension], moved.frame):
        with suppress(SceneError):  # the loss may have no value at that start
            moved = _moved(scene, surface, kept=owned | {"start", *["steps"] * is_edit})
            if is_edit:
                moved = _in_old_frame(moved, scene, owned)
    runners = [
        runner if is_edit and has_working_rate(moved, runner) else _suited(moved, runner, owned)
        for runner in moved.runners
    ]
    return moved.but(runners=runners)


def with_rate_that_works(scene: Scene, place: int) -> Scene:
    runner = with_working_rate(scene, scene.runners[place])
    if not has_working_rate(scene, runner):
        raise SceneError(N_("No rate was found at which this runner works here."))
    return scene.with_runner(place, **runner.hyperparameters)


def _moved(scene: Scene, surface: Surface, kept: Ownership) -> Scene:
    runners = scene.runners
    if not surface.problem().data:
        runners = tuple(runner.without_data() for runner in runners)
    chosen = [name for name in FRAMING if name not in kept]
    return afresh(scene, *chosen, surface=surface, runners=runners, view=scene.view.but(zoom=None))


def _in_old_frame(moved: Scene, old: Scene, owned: Ownership) -> Scene:
    """Unless the minimum has left it."""
    framed = moved.but(domain=old.domain, view=old.view)
    has_minimum = bool(framed.landscape.lowest_minima)
    if has_minimum != bool(moved.landscape.lowest_minima):
        return moved
    goal_serves = has_minimum == bool(old.landscape.lowest_minima) and old.goal.kind != "loss"
    return framed.but(goal=old.goal) if goal_serves or "goal" in owned else afresh(framed, "goal")


def _suited(scene: Scene, runner: Runner, owned: Ownership) -> Runner:
    if _is_told_apart_by_rate(scene, runner):
        return runner
    names = [name for name in runner.hyperparameters if setting_of(runner, name) in owned]
    chosen = runner if "lr" in names else with_working_rate(scene, runner)
    return chosen.but(**{name: runner.hyperparameters[name] for name in names})


def _is_told_apart_by_rate(scene: Scene, runner: Runner) -> bool:
    """Then the rates are the point of the race, whoever chose them."""
    rivals = [
        other
        for other in scene.runners
        if other.has_rate and type(other.optimizer) is type(runner.optimizer)
    ]
    return any(
        other.unnamed() != runner.unnamed()
        and other.but(lr=runner.hyperparameters["lr"]).unnamed() == runner.unnamed()
        for other in rivals
    )


def _are_similar(old: Surface, new: Surface) -> bool:
    """By the typed text, or by the mathematics, which is the same with a header and without."""
    if not old.text or is_stand_in(old):
        return False
    echoes = [read_formula(surface.text).latex for surface in (old, new)]
    pairs = [(old.text, new.text), echoes]
    return any(SequenceMatcher(None, a, b).ratio() >= SIMILAR for a, b in pairs)


def _with_turned_dials(new: Surface, old: Surface) -> Surface:
    """A dial keeps its value, unless the text now gives it another."""
    if not old.text:
        return new
    before, now = read_formula(old.text).dials, read_formula(new.text).dials
    are_all_kept = is_stand_in(old)
    kept = [name for name in now if name in before and (are_all_kept or before[name] == now[name])]
    return new.but(**{name: old.values[name] for name in kept})
