"""What gets minimised."""

from .base import Box, FormulaError, Loss, Point
from .blueprint import Blueprint, Dial, typed_surface
from .catalog import TEST_FUNCTIONS
from .critical import CriticalPoint, Kind, critical_points, diagonal, grid, inside, length, newton_step, settle
from .datasets import Dataset
from .formula import plain_name, read_formula
from .framing import first_domain, first_start, holding
from .initialisers import INITIALISERS
from .network import NETWORK, Network, NetworkSurface
from .python_function import PythonLoss
from .regression import LOSS_TITLES, REGRESSIONS, DataSurface
from .risk import PENALTIES, Risk
from .sharing import between_rounds
from .surface import Surface

SURFACES = {blueprint.name: blueprint for blueprint in (*TEST_FUNCTIONS, *REGRESSIONS)}

__all__ = [
    "INITIALISERS",
    "LOSS_TITLES",
    "NETWORK",
    "PENALTIES",
    "SURFACES",
    "TEST_FUNCTIONS",
    "Blueprint",
    "Box",
    "CriticalPoint",
    "DataSurface",
    "Dataset",
    "Dial",
    "FormulaError",
    "Kind",
    "Loss",
    "Network",
    "NetworkSurface",
    "Point",
    "PythonLoss",
    "Risk",
    "Surface",
    "between_rounds",
    "critical_points",
    "diagonal",
    "first_domain",
    "first_start",
    "grid",
    "holding",
    "inside",
    "length",
    "newton_step",
    "plain_name",
    "read_formula",
    "settle",
    "typed_surface",
]
