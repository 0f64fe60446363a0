"""A race, run many times over."""

from numpy.typing import ArrayLike

from downslope.analyses.basins import Basins, map_basins
from downslope.analyses.sweeps import Sweep, run_sweep
from downslope.api.scenes import SceneLike, load
from downslope.scene.compare import MAX_MAP
from downslope.scene.validation import checked_number


def sweep(scene: SceneLike, **values: ArrayLike) -> Sweep:
    """Run every combination. A runner that lacks a setting gives one result for all its values."""
    return run_sweep(load(scene), values)


def basins(scene: SceneLike, size: int = 256) -> Basins:
    """Where each of `size` × `size` starts ends."""
    return map_basins(load(scene), int(checked_number("size", size, (1, MAX_MAP), "count")))
