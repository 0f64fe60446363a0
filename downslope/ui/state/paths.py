"""Values of a scene by their dotted paths.

`runner.optimizer.lr` is the rate of the runner in hand.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from downslope.errors import unknown_name
from downslope.optimizers import Schedule
from downslope.scene import Runner, Scene
from downslope.scene.validation import Model


def value_at(scene: Scene, path: str, runner: int) -> Any:
    found: Any = scene
    for step in _steps(path, runner):
        found = _part(found, step)
    return found


def with_value(scene: Scene, path: str, runner: int, value: Any) -> Scene:
    changed: Scene = _replaced(scene, _steps(path, runner), value)
    return changed


def _steps(path: str, runner: int) -> list[str]:
    first, *rest = path.split(".")
    return ["runners", str(runner), *rest] if first == "runner" else [first, *rest]


def _part(whole: Any, step: str) -> Any:
    """A control may be used just before it vanishes, and then its value is no longer there."""
    parts: Mapping[Any, Any]
    if isinstance(whole, Runner):
        parts = whole.flat
    elif isinstance(whole, Schedule):
        parts = asdict(whole)
    else:
        parts = dict(whole) if isinstance(whole, Model) else dict(enumerate(whole or ()))
    for name, part in parts.items():
        if str(name) == step:
            return part
    raise unknown_name(step, map(str, parts))


def _replaced(whole: Any, steps: list[str], value: Any) -> Any:
    if not steps:
        return value
    step, *rest = steps
    part = _replaced(_part(whole, step), rest, value)
    if isinstance(whole, Model):
        return whole.but(**{step: part})
    if isinstance(whole, Schedule):
        return {"name": whole.name, **asdict(whole), step: part}
    return (*whole[: int(step)], part, *whole[int(step) + 1 :])
