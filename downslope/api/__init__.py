"""The library's front door."""

from downslope.api.analyses import basins, sweep
from downslope.api.races import FIGURES, Race, race
from downslope.api.scenes import load

__all__ = ["FIGURES", "Race", "basins", "load", "race", "sweep"]
