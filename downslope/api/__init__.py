"""The library's front door."""

from downslope.api.analyses import basins, sweep, tune
from downslope.api.outside import from_model, from_optax, from_torch
from downslope.api.races import FIGURES, Race, race
from downslope.api.recorded import paths
from downslope.api.scenes import load

__all__ = [
    "FIGURES",
    "Race",
    "basins",
    "from_model",
    "from_optax",
    "from_torch",
    "load",
    "paths",
    "race",
    "sweep",
    "tune",
]
