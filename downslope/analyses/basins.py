"""Where every start ends, and how long it takes. No histories are kept."""

from dataclasses import dataclass

import numpy as np

from downslope.budget import in_parts
from downslope.engine import OUTCOMES, Outcome, Run, run_batch
from downslope.engine.batch import in_chunks
from downslope.engine.outcomes import NEAR
from downslope.engine.traces import two_columns
from downslope.optimizers import Array
from downslope.races import SceneLike, load_surface_scene
from downslope.scene.compare import MAX_MAP
from downslope.scene.validation import checked_number
from downslope.surfaces import Box, inside

_LOOKS = 25  # how often in a run it is checked whether each start has come to rest


@dataclass(frozen=True)
class Basins:
    """Rows run along y and columns along x. All but `starts` have an axis for the runners in front."""

    starts: Array  # (size, size, 2): the centres of a grid of cells over the domain
    ends: Array  # (runners, size, size, 2)
    codes: Array  # indices into OUTCOMES
    took: Array  # steps until the run came to rest or left for good, to within 4% of the race

    @property
    def outcomes(self) -> Array:
        return np.asarray(np.array(OUTCOMES, dtype=object)[self.codes])


def basins(scene: SceneLike, size: int = 256) -> Basins:
    scene = load_surface_scene(scene)
    size = int(checked_number("size", size, (1, MAX_MAP), "count"))
    maps = [basin_of(Run.of(scene, runner), size) for runner in in_parts(scene.runners)]
    ends, codes, took = (np.stack(each) for each in zip(*maps, strict=True))
    return Basins(cell_centres(scene.frame, size, scene.terrain.dimension), ends, codes, took)


def cell_centres(domain: Box, size: int, dimension: int) -> Array:
    x, y = (low + (high - low) * (np.arange(size) + 0.5) / size for low, high in domain)
    return np.stack(np.meshgrid(x, y if dimension == 2 else np.zeros(size)), axis=-1)


def basin_of(run: Run, size: int) -> tuple[Array, Array, Array]:
    """One runner's ends, outcomes and times."""
    dimension = run.surface.dimension
    centres = cell_centres(run.surface.domain, size, dimension)[: size if dimension == 2 else 1]
    starts = centres.reshape(-1, 2).T[:dimension]
    parts = in_chunks(lambda chunk: _follow(run, np.ascontiguousarray(starts[:, chunk])), starts.shape[1])
    ends, codes, took = (np.concatenate(each) for each in zip(*parts, strict=True))

    def as_map(values: Array) -> Array:
        """A loss of one variable has one row of starts, which is repeated."""
        return np.broadcast_to(values.reshape(-1, size, *values.shape[1:]), (size, size, *values.shape[1:]))

    return as_map(ends), as_map(codes), as_map(took)


def _follow(run: Run, starts: Array) -> tuple[Array, Array, Array]:
    surface, stride = run.surface, max(1, run.steps // _LOOKS)
    anchor = starts.copy()
    moved_at, inside_at = np.zeros((2, starts.shape[1]), np.int32)

    def watch(t: int, p: Array) -> None:
        if t % stride == 0:
            has_moved = np.square(p - anchor).sum(axis=0) > (NEAR * surface.diagonal) ** 2
            np.copyto(anchor, p, where=has_moved)
            np.copyto(moved_at, t, where=has_moved)
            np.copyto(inside_at, t, where=inside(p, surface.domain))

    result = run_batch(run, starts, watch=watch, timed=False)
    took = np.where(result.ended(Outcome.ESCAPED, Outcome.DIVERGED), inside_at, moved_at)
    return two_columns(result.ends), result.outcomes.astype(np.uint8), np.minimum(took, result.steps).astype(np.int32)
