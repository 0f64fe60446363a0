"""What a challenge locks, and its verdict."""

import hashlib
import json
from typing import Any

from downslope.analyses.races import RaceResult
from downslope.errors import SceneError
from downslope.i18n import N_, _
from downslope.scene import Runner, Scene

CONTROLS = {
    "lr": N_("Learning rate"),
    "hyperparameters": N_("Other hyperparameters"),
    "settings": N_("Schedules, noise and clipping"),
    "optimizers": N_("Choice of optimizers"),
    "start": N_("Start"),
}


def is_open(scene: Scene, control: str) -> bool:
    return scene.challenge is None or scene.challenge.allows(control)


def code_of(scene: Scene) -> str:
    """A digest of the terms and of all that is locked.

    An answer is in order if its code is the teacher's.
    """
    fields = scene.model_dump(include={"surface", "domain", "steps", "seed", "goal", "challenge"})
    fields["start"] = None if is_open(scene, "start") else scene.start
    fields["runners"] = (
        None
        if is_open(scene, "optimizers")
        else [_locked(scene, runner) for runner in scene.runners]
    )
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest().upper()
    return f"{digest[:4]}-{digest[4:8]}"


def _locked(scene: Scene, runner: Runner) -> dict[str, Any]:
    def control(field: str) -> str:
        return (
            "lr"
            if field == "lr"
            else "hyperparameters"
            if field in runner.hyperparameters
            else "settings"
        )

    # Only what is in use counts, so that a later release's new settings change no code.
    written = runner.model_dump()
    names = {*runner.unnamed().settings_in_use, *runner.hyperparameters}
    if written["weight_decay"] == 0:
        names.discard("weight_decay")
    for name in runner.optimizer.added_later:
        if written[name] == getattr(type(runner.optimizer), name):
            names.discard(name)
    locked = {name: written[name] for name in names if not is_open(scene, control(name))}
    return locked | {"optimizer": written["optimizer"], **runner.optimizer.definition()}


def check_allowed(before: Scene, after: Scene) -> None:
    if (
        before.challenge
        and after.challenge == before.challenge
        and code_of(after) != code_of(before)
    ):
        raise SceneError(N_("This challenge does not allow that change."))


def verdict(race: RaceResult) -> tuple[bool, str]:
    assert race.scene.challenge
    limit = race.scene.challenge.steps
    arrivals = [
        (trace.arrival, runner.title)
        for runner, trace in zip(race.scene.runners, race.traces, strict=True)
        if trace.arrival is not None
    ]
    if not arrivals:
        return False, _("Not yet: nobody reaches the goal and stays.")
    step, name = min(arrivals)
    if step > limit:
        return False, _("Not yet: {name} arrives at step {step}.").format(name=name, step=step)
    return True, _("Solved: {name} arrives at step {step}. Hand in the link.").format(
        name=name, step=step
    )
