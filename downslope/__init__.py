"""Watch optimizers race across loss surfaces."""

from pathlib import Path

# A wheel holds `optimizers/` and `surfaces/` in this folder, and a clone beside it. Either way
# they are `downslope.optimizers` and `downslope.surfaces`, whatever else has those names.
if not Path(__file__).with_name("optimizers").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

from downslope.api import Race, basins, from_model, from_optax, from_torch, paths, race, sweep, tune
from downslope.engine import Outcome, Trace
from downslope.errors import SceneError
from downslope.optimizers import Optimizer, Step
from downslope.scene import Scene

__all__ = [
    "Optimizer",
    "Outcome",
    "Race",
    "Scene",
    "SceneError",
    "Step",
    "Trace",
    "basins",
    "from_model",
    "from_optax",
    "from_torch",
    "paths",
    "race",
    "sweep",
    "tune",
]
