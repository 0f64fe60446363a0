"""Every method: its idea, rule, hyperparameters and paper, and where it shines and fails."""

from downslope.ui import reference, shell

reference.show(shell.enter())
