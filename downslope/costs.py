"""What a race can be measured in. A line search hides many evaluations in one step."""

import numpy as np

from downslope.engine import Trace
from downslope.i18n import N_
from downslope.optimizers import Array

COSTS = {"steps": N_("steps"), "evaluations": N_("evaluations")}


def spent(trace: Trace, cost: str) -> Array:
    """The running total at each point of a trace."""
    if cost == "evaluations":
        return np.asarray(trace.evaluations.sum(axis=1, dtype=np.int32))
    return np.arange(trace.steps + 1, dtype=np.int32)
