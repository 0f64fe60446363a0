"""Watch optimizers race across loss surfaces."""

from downslope.analyses.basins import basins
from downslope.analyses.sweeps import sweep
from downslope.engine import Outcome, Trace
from downslope.errors import SceneError
from downslope.optimizers import Optimizer, Step
from downslope.races import Race, race
from downslope.scene import Scene

__all__ = ["Optimizer", "Outcome", "Race", "Scene", "SceneError", "Step", "Trace", "basins", "race", "sweep"]
