"""The settings of the Compare page, which travel in the link like everything else."""

from typing import Annotated, Literal

from pydantic import Field

from downslope.scene.validation import Model, Whole

MAX_MAP = 512
Name = Annotated[str, Field(max_length=40)]


class Compare(Model):
    tool: Literal[
        "sensitivity",
        "heat-map",
        "basins",
        "swarm",
        "league",
        "surrogates",
        "batch-size",
        "workers",
    ] = "sensitivity"
    measure: Literal["loss", "steps"] = "steps"
    runner: Annotated[Whole, Field(ge=0, le=11)] | None = (
        None  # of the heat map; None: the first with momentum
    )
    across: Name = "lr"
    up: Name = "momentum"
    size: Annotated[Whole, Field(ge=16, le=MAX_MAP)] = 128  # of the basin maps
    release: Literal["starts", "seeds"] = "starts"
    count: Annotated[Whole, Field(ge=1, le=1000)] = 200
