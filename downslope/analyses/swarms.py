"""Hundreds of starts, or of seeds, released at once."""

import math
from dataclasses import dataclass

import numpy as np

from downslope.budget import in_parts
from downslope.engine import Endings, Run, run_batch
from downslope.engine.chance import Stream, generator
from downslope.engine.outcomes import is_sound
from downslope.optimizers import Array
from downslope.scene import Scene

MAX_POINTS = 250_000  # sent to the browser. A long race is sent every few steps.


@dataclass(frozen=True)
class Swarm:
    frames: Array  # (frames, D, count)
    stride: int  # steps from one frame to the next; the last frame is the last step
    endings: Endings


def swarms(scene: Scene) -> list[Swarm]:
    count = scene.compare.count
    stride = math.ceil(scene.steps * count * len(scene.runners) / MAX_POINTS)
    if scene.compare.release == "seeds":
        starts = np.repeat(np.array(scene.start[: scene.terrain.dimension])[:, None], count, axis=1)
        seeds = [scene.seed + n for n in range(count)]
    else:
        starts, seeds = scattered_starts(scene, count), None
    return [_swarm(Run.of(scene, runner), starts, seeds, stride) for runner in in_parts(scene.runners)]


@np.errstate(all="ignore")
def scattered_starts(scene: Scene, count: int) -> Array:
    """Seeded, uniform over the domain, and only where the loss has a value."""
    surface = scene.terrain
    low, high = np.transpose(scene.frame[: surface.dimension])
    tried = generator(scene.seed, Stream.STARTS).uniform(low, high, (20 * count, surface.dimension)).T
    sound = tried[:, is_sound(surface, tried)][:, :count]
    return sound if sound.size else np.array(scene.start[: surface.dimension])[:, None]


def _swarm(run: Run, starts: Array, seeds: list[int] | None, stride: int) -> Swarm:
    shown = np.minimum(np.arange(0, run.steps + stride, stride), run.steps)
    frames = np.full((len(shown), *starts.shape), np.nan)
    frames[0] = starts

    def watch(t: int, p: Array) -> None:
        if t % stride == 0 or t == run.steps:
            frames[math.ceil(t / stride)] = p

    endings = run_batch(run, starts, seeds=seeds, watch=watch)
    return Swarm(np.where(shown[:, None, None] >= endings.steps, endings.ends, frames), stride, endings)
