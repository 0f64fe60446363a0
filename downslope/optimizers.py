"""Stands in for `optimizers/` in a clone. The wheel has the real folder here."""

from optimizers import *  # noqa: F403
