"""A real network, trained by the same rules and shown in the same player."""

from downslope.ui import arena, shell

arena.show(shell.enter())
