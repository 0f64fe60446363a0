"""One entrant in a race: an optimizer, its hyperparameters, and how it is treated."""

import unicodedata
from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from downslope.errors import SceneError, look_up
from downslope.i18n import N_, _
from downslope.optimizers import OPTIMIZERS, Array, Optimizer, knobs
from downslope.palette import SHAPES
from downslope.scene.naming import RELEASED_LABELS, translated
from downslope.scene.validation import Coordinate, Model, Real, Whole, checked_number, with_known_keys
from downslope.schedules import SCHEDULES

Amount = Annotated[Real, Field(ge=0, le=1e9)]
MAX_LABEL = 80
GRADIENT_SETTINGS = ("clip", "noise", "bias", "weight_decay", "batch")
DATA_SETTINGS = ("batch", "order")
NETWORK_SETTINGS = ("init", "nonzero", "batch_norm", "patience")


def _one_line(text: str) -> str:
    text = unicodedata.normalize("NFC", text)  # é as one character, however it was typed
    return " ".join("".join(" " if ord(character) < 32 else character for character in text).split())


def _known_shape(name: str) -> str:
    return name and look_up(name, SHAPES)


def _spelt_out(data: Any, key: str, units: Mapping[str, type], fields: list[str]) -> Any:
    """`data[key]` names a unit. Check the unit's own fields, which stand beside `fields`, and fill in the rest."""
    data = {key: data} if isinstance(data, str) else data
    if not isinstance(data, Mapping):
        return data
    if key not in data:
        data = with_known_keys(data, [*fields, *(name for unit in units.values() for name in knobs(unit))])
    try:
        if key not in data:
            raise SceneError(N_("This is required."))
        name = look_up(data[key], units)
    except SceneError as error:
        raise error.at(key) from None
    unit = units[name]
    given = with_known_keys(data, list(dict.fromkeys([*knobs(unit), *fields])))
    for field, knob in knobs(unit).items():
        given[field] = checked_number(field, given.pop(field, getattr(unit, field)), knob.allowed, knob.scale)
    return given | {key: name}


class Schedule(Model):
    model_config = ConfigDict(extra="allow")

    name: str

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, data: Any) -> Any:
        return _spelt_out(data, "name", SCHEDULES, ["name"])

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_extra or {}

    def shares(self, steps: int) -> Array:
        return SCHEDULES[self.name](**self.settings).shares(steps)


class Runner(Model):
    """The optimizer's hyperparameters stand beside the fields declared here."""

    model_config = ConfigDict(extra="allow")

    optimizer: str
    label: Annotated[str, Field(max_length=MAX_LABEL), AfterValidator(_one_line)] = ""
    default_label: Annotated[str, Field(max_length=MAX_LABEL)] = ""  # while `label` is this, it follows the settings
    shape: Annotated[str, AfterValidator(_known_shape)] = ""  # of its marker; no two runners share one
    color: Annotated[str, Field(pattern="^(#[0-9a-fA-F]{6})?$"), AfterValidator(str.lower)] = ""
    schedule: Schedule | None = None
    noise: Amount = 0.0  # the standard deviation added to each coordinate of the gradient
    noise_decay: Annotated[Real, Field(ge=0, le=10)] = 0.0  # at step t it is noise / t^noise_decay
    bias: tuple[Coordinate, Coordinate] = (0.0, 0.0)
    clip: Annotated[Real, Field(gt=0)] | None = None
    clip_by: Literal["norm", "value"] = "norm"
    weight_decay: Amount = 0.0  # added to the gradient, unless the rule has a field of this name
    average: Literal["uniform", "exponential"] | None = None
    average_decay: Annotated[Real, Field(ge=0, lt=1)] = 0.9
    batch: Annotated[Whole, Field(ge=1, le=1000)] | None = None  # None, or more than there are: all the examples
    order: Literal["shuffled", "replacement", "sorted", "curriculum"] = "shuffled"
    init: Literal["zeros", "small", "large", "glorot", "he", "orthogonal", "sparse"] = "glorot"
    nonzero: Annotated[Whole, Field(ge=1, le=32)] = 3  # weights of each unit, in a sparse start
    batch_norm: bool = False
    patience: Annotated[Whole, Field(ge=1, le=20_000)] | None = None  # steps without a better validation loss

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, data: Any) -> Any:
        if isinstance(data, Optimizer):
            data = {"optimizer": data.name, **asdict(data)}
        return _spelt_out(data, "optimizer", OPTIMIZERS, list(cls.model_fields))

    @model_validator(mode="after")
    def _check_settings_apply(self) -> Self:
        if self.schedule and not self.has_rate:
            raise SceneError(N_("{name} has no learning rate to schedule."), name=self.optimizer).at("schedule")
        if not self.kind.follows_gradient:
            self.refuse(
                GRADIENT_SETTINGS, N_("{name} steers by exact values of the loss, so this does not apply to it.")
            )
        return self

    def refuse(self, fields: tuple[str, ...], message: str) -> None:
        """Raise if any of these settings is in use."""
        for field in fields:
            if getattr(self, field) != type(self).model_fields[field].default:
                raise SceneError(message, name=self.optimizer).at(field)

    @property
    def title(self) -> str:
        """The label as it is shown. Only those that Downslope wrote are translated."""
        if self.label in RELEASED_LABELS:
            return _(self.label)
        return translated(self.label) if self.has_default_label else self.label

    @property
    def has_default_label(self) -> bool:
        return self.label in ("", self.default_label)

    def but(self, **changes: Any) -> Self:
        """A name that speaks of a changed setting gives way to the default one."""
        spoken_of = RELEASED_LABELS.get(self.label, ())
        if any(name in spoken_of and getattr(self, name) != value for name, value in changes.items()):
            changes = {"label": "", **changes}
        return super().but(**changes)

    @property
    def kind(self) -> type[Optimizer]:
        return OPTIMIZERS[self.optimizer]

    @property
    def hyperparameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in knobs(self.kind)}

    @property
    def has_rate(self) -> bool:
        return "lr" in knobs(self.kind)

    @property
    def added_decay(self) -> float:
        return 0.0 if "weight_decay" in knobs(self.kind) else self.weight_decay

    @property
    def treats_gradient(self) -> bool:
        return bool(self.clip or self.noise or any(self.bias) or self.added_decay or self.batch)

    @property
    def is_random(self) -> bool:
        return bool(self.noise or self.batch) or self.kind.uses_chance

    @property
    def has_workers(self) -> bool:
        return "workers" in knobs(self.kind)

    def without_data(self) -> Self:
        """As it must be on a surface that is a formula."""
        return self.but(**{field: type(self).model_fields[field].default for field in DATA_SETTINGS})

    @property
    def rule(self) -> Optimizer:
        return self.kind(**self.hyperparameters)

    def unnamed(self) -> Self:
        """Without what only affects its looks, for telling whether two runners take the same path."""
        return self.model_copy(update={"label": "", "default_label": "", "color": "", "shape": ""})
