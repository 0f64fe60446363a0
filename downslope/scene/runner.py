"""One entrant in a race: an optimizer, its hyperparameters, and how it is treated."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from downslope.errors import SceneError, look_up
from downslope.i18n import N_
from downslope.optimizers import OPTIMIZERS, Optimizer, knobs
from downslope.scene.validation import Model, Real, checked_number, with_known_keys


def _one_line(text: str) -> str:
    return " ".join("".join(" " if ord(character) < 32 else character for character in text).split())


class Runner(Model):
    """The optimizer's hyperparameters stand beside the fields declared here."""

    model_config = ConfigDict(extra="allow")

    optimizer: str
    label: Annotated[str, Field(max_length=80), AfterValidator(_one_line)] = ""
    color: Annotated[str, Field(pattern="^(#[0-9a-fA-F]{6})?$"), AfterValidator(str.lower)] = ""
    clip: Annotated[Real, Field(gt=0)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, data: Any) -> Any:
        data = {"optimizer": data} if isinstance(data, str) else data
        if not isinstance(data, Mapping):
            return data
        if "optimizer" not in data:
            every_knob = [name for kind in OPTIMIZERS.values() for name in knobs(kind)]
            data = with_known_keys(data, [*cls.model_fields, *every_knob])
        if "optimizer" not in data:
            raise SceneError(N_("This is required.")).at("optimizer")
        try:
            name = look_up(data["optimizer"], OPTIMIZERS)
        except SceneError as error:
            raise error.at("optimizer") from None
        kind = OPTIMIZERS[name]
        given = with_known_keys(data, [*knobs(kind), *cls.model_fields])
        for field, knob in knobs(kind).items():
            given[field] = checked_number(field, given.pop(field, getattr(kind, field)), knob.allowed, knob.scale)
        return given | {"optimizer": name}

    @property
    def kind(self) -> type[Optimizer]:
        return OPTIMIZERS[self.optimizer]

    @property
    def hyperparameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in knobs(self.kind)}

    @property
    def rule(self) -> Optimizer:
        return self.kind(**self.hyperparameters)

    def unnamed(self) -> "Runner":
        """Without what only affects its looks, for telling whether two runners take the same path."""
        return self.model_copy(update={"label": "", "color": ""})
