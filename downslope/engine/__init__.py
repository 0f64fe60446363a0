"""Scene in, paths out."""

from downslope.engine.batch import Endings, run_batch
from downslope.engine.loop import LIMIT, Run, Walk
from downslope.engine.outcomes import OUTCOMES, Outcome
from downslope.engine.traces import Trace, trace_of

__all__ = ["LIMIT", "OUTCOMES", "Endings", "Outcome", "Run", "Trace", "Walk", "run_batch", "trace_of"]
