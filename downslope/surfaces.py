"""Stands in for `surfaces/` in a clone. The wheel has the real folder here."""

from surfaces import *  # noqa: F403
