"""The scene: everything that determines a picture."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ModelWrapValidatorHandler, ValidationInfo, field_validator, model_validator

from downslope.errors import SceneError, shortened
from downslope.i18n import N_
from downslope.palette import COLORS, SHAPES
from downslope.scene.challenge import Challenge
from downslope.scene.compare import Compare
from downslope.scene.ground import Ground, build_surface
from downslope.scene.naming import default_labels
from downslope.scene.runner import DATA_SETTINGS, MAX_LABEL, NETWORK_SETTINGS, Runner
from downslope.scene.validation import Coordinate, Model, Real, Whole, with_known_keys
from downslope.scene.view import Region, View
from downslope.surfaces import Box, Surface, holding

VERSION = 1
MAX_STEPS = 20_000
MAX_RUNNERS = 12
MAX_NETWORK_STEPS = 3000


class Goal(Model):
    """To come within `radius` of a lowest minimum, to get the loss down to `loss`, or to leave the domain."""

    kind: Literal["minimum", "loss", "leave"] = "minimum"
    radius: Annotated[Real, Field(gt=0, le=1e8)] = 0.1
    loss: Real = 0.0


def _default_goal(ground: Ground, surface: Surface) -> Goal:
    if ground.is_network:
        return Goal(kind="loss", loss=0.1)
    radius = ground.blueprint.radius if ground.blueprint else float(f"{surface.diagonal / 100:.1g}")
    if not surface.best_minima:
        return Goal(kind="leave", radius=radius)
    lowest = surface.best_minima[0].value
    margin = (float(np.quantile(surface.samples, 0.75)) - lowest) / 1000 or 1e-6
    target = round(lowest + margin, -math.floor(math.log10(abs(margin))))
    return Goal(kind="loss" if surface.has_valley else "minimum", radius=radius, loss=target)


def _check_fit(runner: Runner, ground: Ground) -> None:
    if not ground.examples:
        runner.refuse(DATA_SETTINGS, N_("This applies only to a surface that comes from data."))
    if not ground.is_network:
        runner.refuse(NETWORK_SETTINGS, N_("This applies only to a network."))
        return
    runner.refuse(("bias", "average"), N_("This does not apply to a network."))
    if not runner.kind.fits_networks:
        message = N_("{name} needs a Hessian, or does not fit a network's size.")
        raise SceneError(message, name=runner.optimizer).at("optimizer")
    if runner.batch_norm and runner.batch == 1:
        raise SceneError(N_("Batch normalisation needs batches of at least 2.")).at("batch")


def _from_surface() -> Any:
    """A field that may be left out. Its validator then asks the surface, so it is never None afterwards."""
    return Field(default=None, validate_default=True)


class Scene(Model):
    version: int = VERSION
    surface: Ground
    domain: Region = _from_surface()
    start: tuple[Coordinate, Coordinate] = _from_surface()
    steps: Annotated[Whole, Field(ge=1, le=MAX_STEPS)] = _from_surface()
    seed: Annotated[Whole, Field(ge=0, le=2**32 - 1)] = 0
    goal: Goal = _from_surface()
    runners: tuple[Runner, ...]
    view: View = View()
    compare: Compare = Compare()
    challenge: Challenge | None = None

    @model_validator(mode="before")
    @classmethod
    def _check_version(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and data.get("version", VERSION) not in (VERSION, str(VERSION)):
            message = N_("{value} is not a version that this release reads. It reads version {version}.")
            raise SceneError(message, value=shortened(data["version"]), version=VERSION).at("version")
        return data

    @model_validator(mode="wrap")
    @classmethod
    def _widen_default_domain(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        scene = validate(data)
        is_default = isinstance(data, Mapping) and with_known_keys(data, list(cls.model_fields)).get("domain") is None
        return scene.model_copy(update={"domain": scene.frame}) if is_default else scene

    @field_validator("domain", "start", "steps", "goal", mode="before")
    @classmethod
    def _fill_in(cls, value: Any, info: ValidationInfo) -> Any:
        if "surface" not in info.data or (info.field_name != "domain" and "domain" not in info.data):
            return value  # an earlier field is wrong, and that is what gets reported
        ground: Ground = info.data["surface"]
        if info.field_name == "domain":
            return ground.default_domain() if value is None else value
        start = info.data.get("start", ())
        surface = build_surface(ground, holding(info.data["domain"], start[: ground.dimension]))
        if info.field_name == "start" and surface.dimension == 1 and isinstance(value, list | tuple):
            return [*value, 0.0] if len(value) == 1 else value
        if value is not None:
            return value
        if info.field_name == "start":
            return ground.default_start(surface.domain)
        if info.field_name == "steps":
            return ground.blueprint.steps if ground.blueprint else 300
        return _default_goal(ground, surface)

    @field_validator("runners", mode="before")
    @classmethod
    def _count_runners(cls, runners: Any) -> Any:
        if isinstance(runners, list | tuple) and not 1 <= len(runners) <= MAX_RUNNERS:
            message = N_("There are {count} runners, and a race takes 1 to {limit}.")
            raise SceneError(message, count=len(runners), limit=MAX_RUNNERS)
        return runners

    @field_validator("runners")
    @classmethod
    def _dress(cls, runners: tuple[Runner, ...]) -> tuple[Runner, ...]:
        """Give each runner a name, a colour and a shape, unless it has them."""
        defaults = default_labels([runner.model_dump() for runner in runners])
        free_colors = (color for color in COLORS if color not in {runner.color for runner in runners})
        free_shapes = (shape for shape in SHAPES if shape not in {runner.shape for runner in runners})
        dressed: list[Runner] = []
        for runner, default in zip(runners, defaults, strict=True):
            has_own_shape = runner.shape not in ("", *(earlier.shape for earlier in dressed))
            looks = {
                "label": default[:MAX_LABEL].strip() if runner.has_default_label else runner.label,
                "default_label": default[:MAX_LABEL].strip(),
                "color": runner.color or next(free_colors),
                "shape": runner.shape if has_own_shape else next(free_shapes),
            }
            dressed.append(runner.model_copy(update=looks))
        return tuple(dressed)

    @model_validator(mode="after")
    def _check_runners(self) -> Self:
        for index, runner in enumerate(self.runners):
            try:
                _check_fit(runner, self.surface)
            except SceneError as error:
                raise error.at(f"runners[{index}]") from None
        return self

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if self.surface.is_network:
            if self.steps > MAX_NETWORK_STEPS:
                message = N_("{value} is past a network's limit of {limit}.")
                raise SceneError(message, value=self.steps, limit=MAX_NETWORK_STEPS).at("steps")
            return self
        terrain = self.terrain
        with np.errstate(all="ignore"):
            value = terrain.loss.value(np.array(self.start[: terrain.dimension]))
        if not terrain.samples.size:
            raise SceneError(N_("The loss is nowhere finite in this domain.")).at("domain")
        if not math.isfinite(value):
            message = N_("The loss has no finite value at ({x:g}, {y:g}). Start where the surface is drawn.")
            raise SceneError(message, x=self.start[0], y=self.start[1]).at("start")
        return self

    @property
    def frame(self) -> Box:
        """The domain, widened where it would not hold the start. This is what is drawn and searched."""
        return holding(self.domain, self.start[: self.surface.dimension])

    @property
    def terrain(self) -> Surface:
        """The surface that `surface` names, within the frame."""
        return build_surface(self.surface, self.frame)

    def with_runner(self, index: int, **changes: Any) -> "Scene":
        runners = list(self.runners)
        runners[index] = runners[index].but(**changes)
        return self.but(runners=runners)

    def with_view(self, **changes: Any) -> "Scene":
        return self.but(view=self.view.but(**changes))
