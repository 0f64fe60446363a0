"""Optimizers racing on a surface."""

from downslope.ui import arena, shell

arena.show(shell.enter())
