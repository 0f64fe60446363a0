"""The scene's choice of what to minimise: a name or a formula, with any dials beside it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import ConfigDict, InstanceOf, model_serializer, model_validator

from downslope.errors import SceneError, UnreadableFormula, look_up, shortened
from downslope.i18n import N_
from downslope.optimizers import Dial
from downslope.scene.validation import Model, checked_settings, with_known_keys
from downslope.surfaces import (
    NETWORK,
    SURFACES,
    Blueprint,
    Box,
    FormulaError,
    Landscape,
    Problem,
    PythonFunction,
    PythonProblem,
    plain_name,
    read_formula,
)

BLUEPRINTS = {**SURFACES, NETWORK.name: NETWORK}


class Surface(Model):
    model_config = ConfigDict(extra="allow")

    name: str | None = None
    formula: str | None = None
    python: InstanceOf[PythonFunction] | None = None  # only the library can give one

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, data: Any) -> Any:
        if isinstance(data, str):
            data = {"name": data}
        if callable(data):
            data = {"function": data}
        if not isinstance(data, Mapping):
            return data
        if callable(data.get("function")):
            source = PythonFunction(**with_known_keys(data, ["function", "gradient"]))
            _try_on_arrays(source)
            return {"python": source}
        given = {key: value for key, value in data.items() if value is not None}
        choice = _name_or_formula(given)
        dials = _dials_of(**choice)
        return choice | checked_settings(with_known_keys(given, [*choice, *dials]), dials)

    @model_serializer
    def _as_written(self) -> dict[str, Any]:
        return {key: value for key, value in self if value is not None}

    @property
    def values(self) -> dict[str, Any]:
        """Of the dials."""
        return self.model_extra or {}

    @property
    def dials(self) -> Mapping[str, Dial]:
        return {} if self.python else _dials_of(self.name, self.formula)

    @property
    def blueprint(self) -> Blueprint | None:
        return BLUEPRINTS[self.name] if self.name else None

    @property
    def text(self) -> str:
        """The formula, as typed or as it would be typed."""
        return self.blueprint.text(self.values) if self.blueprint else self.formula or ""

    def problem(self, start: tuple[float, ...] | None = None) -> Problem:
        """A function of a vector has as many weights as its start."""
        takes_vector = self.python and self.python.takes_vector
        if takes_vector and not start:
            message = N_("A function of one vector needs a start, which gives the vector's length.")
            raise SceneError(message).at("start")
        return _problem(self, len(start) if takes_vector and start else 2)


@lru_cache(maxsize=64)
def _problem(surface: Surface, dimension: int) -> Problem:
    """Equal surfaces share one problem, and so all that is cached for it."""
    if surface.blueprint:
        return surface.blueprint.build(surface.values)
    if surface.python:
        return PythonProblem(surface.python, dimension)
    return read_formula(surface.text).loss(surface.values)


@lru_cache(maxsize=128)
def landscape_of(problem: Problem, domain: Box) -> Landscape:
    return Landscape(problem, domain)


@contextmanager
def reading(typed: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise UnreadableFormula(typed, error) from None


@np.errstate(all="ignore")
def _try_on_arrays(source: PythonFunction) -> None:
    if source.takes_vector:
        return
    try:
        PythonProblem(source, 2).grad(np.linspace(0.1, 0.9, 6).reshape(2, 3))
    except (TypeError, ValueError) as error:
        message = N_(
            "The function must take x and y as NumPy arrays. Use np.sin for math.sin, or "
            "np.vectorize. ({error})"
        )
        raise SceneError(message, error=error).at("function") from error


def _name_or_formula(given: Mapping[str, Any]) -> dict[str, str]:
    if "name" in given and "formula" not in given:
        return {"name": look_up(given["name"], BLUEPRINTS)}
    if "formula" in given and "name" not in given:
        if not isinstance(given["formula"], str):
            value = shortened(given["formula"])
            raise SceneError(N_("{value} should be text."), value=value).at("formula")
        return {"formula": given["formula"]}
    if "name" not in given:
        with_known_keys(given, ["name", "formula"])  # one of them may be misspelt
    raise SceneError(N_("Give either a “name” or a “formula”."))


def _dials_of(name: str | None = None, formula: str | None = None) -> Mapping[str, Dial]:
    if name:
        return {key: Dial(**fields) for key, fields in BLUEPRINTS[name].dials.items()}
    with reading(formula or ""):
        defaults = read_formula(formula or "").dials
    return {
        key: Dial(plain_name(key), allowed=(-1e100, 1e100), default=default)
        for key, default in defaults.items()
    }
