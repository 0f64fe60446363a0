"""The course: a few words at a time, above their live scene."""

from downslope.ui import lessons, shell

lessons.show(shell.enter())
