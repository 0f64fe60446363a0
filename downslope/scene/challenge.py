"""A teacher's terms: reach the scene's goal in time, with only some controls."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from downslope.scene.validation import Model, Whole

Control = Literal["lr", "hyperparameters", "settings", "optimizers", "start"]
MOST_ALLOWED = 10**9


class Challenge(Model):
    steps: Annotated[Whole, Field(ge=1, le=MOST_ALLOWED)]  # in what the scoreboard counts
    open: Annotated[
        tuple[Control, ...], AfterValidator(lambda names: tuple(sorted(set(names))))
    ] = ("lr",)
    note: Annotated[str, Field(max_length=300)] = ""

    def allows(self, control: str) -> bool:
        """Whoever may choose the optimizers may also set them up."""
        return control in self.open or ("optimizers" in self.open and control != "start")
