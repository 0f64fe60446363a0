"""The scene's choice of surface: a name or a formula, with any dials beside it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import ConfigDict, InstanceOf, model_serializer, model_validator

from downslope.errors import SceneError, UnreadableFormula, look_up, shortened
from downslope.i18n import N_
from downslope.scene.validation import Model, checked_number, with_known_keys
from downslope.surfaces import (
    NETWORK,
    SURFACES,
    Blueprint,
    Box,
    Dial,
    FormulaError,
    Point,
    PythonLoss,
    Surface,
    first_domain,
    first_start,
    plain_name,
    read_formula,
    typed_surface,
)

_BLUEPRINTS = {**SURFACES, NETWORK.name: NETWORK}


class Ground(Model):
    model_config = ConfigDict(extra="allow")

    name: str | None = None
    formula: str | None = None
    python: InstanceOf[PythonLoss] | None = None  # only the library can give one

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, data: Any) -> Any:
        data = {"name": data} if isinstance(data, str) else data
        data = {"function": data} if callable(data) else data
        if not isinstance(data, Mapping):
            return data
        if callable(data.get("function")):
            return {"python": _checked_function(PythonLoss(**with_known_keys(data, ["function", "gradient"])))}
        given = {key: value for key, value in data.items() if value is not None}
        if "name" in given and "formula" not in given:
            source = {"name": look_up(given["name"], _BLUEPRINTS)}
        elif "formula" in given and "name" not in given:
            if not isinstance(given["formula"], str):
                raise SceneError(N_("{value} should be text."), value=shortened(given["formula"])).at("formula")
            source = {"formula": given["formula"]}
        else:
            with_known_keys({} if "name" in given else given, ["name", "formula"])
            raise SceneError(N_("Give either a “name” or a “formula”."))
        dials = _dials_of(**source)
        given = with_known_keys(given, [*source, *dials])
        return source | {name: _checked(name, given.get(name, dial.default), dial) for name, dial in dials.items()}

    @model_serializer
    def _as_written(self) -> dict[str, Any]:
        return {key: value for key, value in self if value is not None}

    @property
    def values(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def dials(self) -> Mapping[str, Dial]:
        return {} if self.python else _dials_of(self.name, self.formula)

    @property
    def blueprint(self) -> Blueprint | None:
        return _BLUEPRINTS[self.name] if self.name else None

    @property
    def is_network(self) -> bool:
        return self.name == NETWORK.name

    @property
    def dimension(self) -> int:
        return len(read_formula(self.text).variables) if self.text else 2

    @property
    def examples(self) -> int:
        """How many the loss is a mean over, or 0 for a formula."""
        return int(self.values.get("samples", 0)) if self.name else 0

    @property
    def text(self) -> str:
        """The formula, as typed or as it would be typed."""
        return self.blueprint.text(self.values) if self.blueprint else self.formula or ""

    def default_domain(self) -> Box:
        return self.blueprint.domain if self.blueprint else _first_domain(self)

    def default_start(self, domain: Box) -> Point:
        if self.blueprint:
            return self.blueprint.start
        with _reading(self.text):
            return first_start(build_surface(self, domain).loss, domain)


@lru_cache(maxsize=64)
def build_surface(ground: Ground, domain: Box) -> Surface:
    if ground.blueprint:
        return ground.blueprint.build(ground.values, domain)
    if ground.python:
        return Surface(ground.python, domain, ("x", "y"), "f(x, y)")
    return typed_surface(ground.text, ground.values, domain)


@lru_cache(maxsize=64)
def _first_domain(ground: Ground) -> Box:
    with _reading(ground.text):
        return first_domain(ground.python or read_formula(ground.text).loss(ground.values))


@np.errstate(all="ignore")
def _checked_function(loss: PythonLoss) -> PythonLoss:
    try:
        loss.grad(np.linspace(0.1, 0.9, 6).reshape(2, 3))
    except (TypeError, ValueError) as error:
        message = N_(
            "The function must take x and y as NumPy arrays. Use np.sin for math.sin, or np.vectorize. ({error})"
        )
        raise SceneError(message, error=error).at("function") from error
    return loss


def _checked(name: str, value: Any, dial: Dial) -> Any:
    if dial.choices is None:
        return checked_number(name, value, dial.allowed, dial.scale)
    try:
        return look_up(value, dial.choices)
    except SceneError as error:
        raise error.at(name) from None


def _dials_of(name: str | None = None, formula: str | None = None) -> Mapping[str, Dial]:
    if name:
        return _BLUEPRINTS[name].dials
    with _reading(formula or ""):
        defaults = read_formula(formula or "").dials
    return {name: Dial(plain_name(name), default, (-1e100, 1e100)) for name, default in defaults.items()}


@contextmanager
def _reading(typed: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise UnreadableFormula(typed, error) from None
