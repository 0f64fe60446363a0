"""Optimizers racing on a surface."""

from downslope.ui import arena, shell, visit

shell.enter()
arena.show(visit.current_race())
