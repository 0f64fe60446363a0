"""Moving a race to another surface. The app chooses afresh only what it had chosen itself."""

from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from downslope.analyses.first_rates import has_working_rate, with_working_rate
from downslope.errors import SceneError
from downslope.scene import Ground, Runner, Scene
from downslope.surfaces import inside, read_formula
from downslope.ui.state.tab import Ownership

FRAMING = ("domain", "start", "steps", "goal")
SIMILAR = 0.75  # the share of two formulas that must agree for one to be an edit of the other


def setting_of(runner: Runner, name: str) -> str:
    return f"{runner.shape}.{name}"


def all_settings_of(*runners: Runner) -> Ownership:
    return frozenset(setting_of(each, name) for each in runners for name in each.hyperparameters)


def owned_in_link(scene: Scene) -> Ownership:
    """All is the user's, but for a domain and a goal that are just those of the surface."""
    owned = {"start", "steps", *all_settings_of(*scene.runners)}
    if scene.goal != scene.but(goal=None).goal:
        owned.add("goal")
    if scene.domain not in (scene.surface.default_domain(), scene.but(domain=None).domain):
        owned.add("domain")
    return frozenset(owned)


def with_surface(scene: Scene, name: str, owned: Ownership) -> Scene:
    moved = _moved(scene, Ground.checked({"name": name}), kept=owned)
    return moved.but(runners=[_suited(moved, runner, owned) for runner in moved.runners])


def with_formula(scene: Scene, text: str, owned: Ownership) -> Scene:
    """An edit of the formula keeps all that still serves. A new one keeps a start that suits it."""
    ground = _with_turned_dials(Ground.checked({"formula": text}), scene.surface)
    is_edit = _are_similar(scene.surface, ground)
    moved = _moved(scene, ground, kept=owned)
    if is_edit or inside(np.array(scene.start[: ground.dimension]), moved.frame):
        with suppress(SceneError):  # the loss may have no value at that start
            moved = _moved(scene, ground, kept=owned | {"start", *["steps"] * is_edit})
            if is_edit:
                moved = _in_old_frame(moved, scene, owned)
    runners = [
        runner if is_edit and has_working_rate(moved, runner) else _suited(moved, runner, owned)
        for runner in moved.runners
    ]
    return moved.but(runners=runners)


def _moved(scene: Scene, ground: Ground, kept: Ownership) -> Scene:
    changes: dict[str, Any] = {name: None for name in FRAMING if name not in kept}
    if not ground.examples:
        changes["runners"] = [runner.without_data() for runner in scene.runners]
    return scene.but(surface=ground, view=scene.view.but(zoom=None), **changes)


def _in_old_frame(moved: Scene, old: Scene, owned: Ownership) -> Scene:
    """Unless the minimum has left it."""
    framed = moved.but(domain=old.domain, view=old.view)
    has_minimum = bool(framed.terrain.best_minima)
    if has_minimum != bool(moved.terrain.best_minima):
        return moved
    goal_serves = has_minimum == bool(old.terrain.best_minima) and old.goal.kind != "loss"
    return framed.but(goal=old.goal if goal_serves or "goal" in owned else None)


def _suited(scene: Scene, runner: Runner, owned: Ownership) -> Runner:
    if _is_told_apart_by_rate(scene, runner):
        return runner
    names = [name for name in runner.hyperparameters if setting_of(runner, name) in owned]
    chosen = runner if "lr" in names else with_working_rate(scene, runner)
    return chosen.but(**{name: runner.hyperparameters[name] for name in names})


def _is_told_apart_by_rate(scene: Scene, runner: Runner) -> bool:
    """Then the rates are the point of the race, whoever chose them."""
    rivals = [other for other in scene.runners if other.has_rate and other.kind is runner.kind]
    return any(
        other.unnamed() != runner.unnamed()
        and other.but(lr=runner.hyperparameters["lr"]).unnamed() == runner.unnamed()
        for other in rivals
    )


def _are_similar(old: Ground, new: Ground) -> bool:
    """By the typed text, or by the mathematics, which is the same with a header and without."""
    if not old.text:
        return False
    echoes = [read_formula(ground.text).latex for ground in (old, new)]
    pairs = [(old.text, new.text), echoes]
    return any(SequenceMatcher(None, a, b).ratio() >= SIMILAR for a, b in pairs)


def _with_turned_dials(new: Ground, old: Ground) -> Ground:
    """A dial keeps its value, unless the text now gives it another."""
    if not old.text:
        return new
    before, now = read_formula(old.text).dials, read_formula(new.text).dials
    kept = [name for name in now if before.get(name) == now[name]]
    return new.but(**{name: old.values[name] for name in kept})
