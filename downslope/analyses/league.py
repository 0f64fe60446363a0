"""The scene's runners, each tuned alike, on every built-in test function."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from downslope.analyses.swarms import scattered_starts
from downslope.analyses.tuning import Tuned, coarse_search, fine_search
from downslope.budget import in_parts
from downslope.engine import Run
from downslope.export.tables import to_csv
from downslope.scene import Runner, Scene
from downslope.surfaces import TEST_FUNCTIONS

STARTS, STEPS = 4, 300


@dataclass(frozen=True)
class Round:
    """One surface."""

    title: str
    scene: Scene  # with the tuned runners, from the surface's own start
    results: list[Tuned]

    @property
    def ranks(self) -> list[float]:
        """By mean steps to the goal. Ties share their places."""
        steps = np.array([result.steps for result in self.results])
        return [float((steps < own).sum() + ((steps == own).sum() + 1) / 2) for own in steps]


def league(scene: Scene) -> Iterator[Round]:
    """A round at a time, so that what is finished can be shown. The scene's own surface joins if it is another."""
    entrants = [runner.without_data() for runner in scene.runners]
    grounds = {
        blueprint.title: Scene.checked({"surface": blueprint.name, "runners": ["sgd"]}) for blueprint in TEST_FUNCTIONS
    }
    if scene.surface.formula:
        grounds = {scene.surface.formula: scene} | grounds
    for title, ground in in_parts(list(grounds.items())):
        ground = ground.but(runners=entrants, steps=STEPS, seed=scene.seed)
        plain = ground.model_copy(update={"runners": (), "view": None, "compare": None})
        results = [_tuned(plain, runner.unnamed()) for runner in in_parts(entrants)]
        tuned = [runner.but(**result.settings) for runner, result in zip(entrants, results, strict=True)]
        yield Round(title, ground.but(runners=tuned), results)


@lru_cache(maxsize=2048)
def _tuned(ground: Scene, runner: Runner) -> Tuned:
    run = Run.of(ground, runner)
    starts = np.hstack([run.origin[:, None], scattered_starts(ground, STARTS - 1)])
    return fine_search(run, starts, "steps", coarse_search(run, starts, "steps"))


def league_csv(rounds: list[Round]) -> bytes:
    headings = ["surface", "runner", "rank", "share_arrived", "mean_steps", "mean_final_loss", "settings", "on_edge"]
    rows = (
        (
            round_.scene.surface.name or round_.title, runner.label, rank, result.arrived, result.steps,
            result.final_loss,
            " ".join(f"{name}={value!r}" for name, value in result.settings.items()), " ".join(result.on_edge),
        )
        for round_ in rounds
        for runner, result, rank in zip(round_.scene.runners, round_.results, round_.ranks, strict=True)
    )  # fmt: skip
    return to_csv(headings, rows)
