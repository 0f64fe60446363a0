"""Brings what an earlier release wrote up to date."""

from collections.abc import Mapping
from typing import Any

from downslope.surfaces import NETWORK


def migrated(fields: Any) -> Any:
    """Release 0.1 gave a network a domain, a start and any kind of goal, none of which it used."""
    is_written_out = isinstance(fields, Mapping) and fields.keys() >= {"version", "compare", "goal"}
    if not is_written_out or not all(
        isinstance(fields.get(key), Mapping) for key in ("surface", "goal")
    ):
        return fields
    if fields["surface"].get("name") != NETWORK.name:
        return fields
    return {**fields, "domain": None, "start": None, "goal": {**fields["goal"], "kind": "loss"}}
