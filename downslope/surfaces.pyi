# Tells type checkers and editors where `downslope.surfaces` lies in a clone.
from surfaces import *  # noqa: F403
