# Tells type checkers and editors where `downslope.optimizers` lies in a clone.
from optimizers import *  # noqa: F403
