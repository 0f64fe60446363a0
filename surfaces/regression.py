"""Surfaces that come from data: linear and logistic regression with two weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from . import datasets
from .base import N_, Array, Box
from .blueprint import Blueprint, Dial
from .critical import CriticalPoint, critical_points
from .datasets import Dataset
from .risk import PENALTIES, Risk
from .surface import Surface

HELD_OUT = 2000
LOSS_TITLES = {"logistic": N_("Logistic"), "hinge": N_("Hinge"), "zero-one": N_("0-1")}
_LATEX = {
    "squared": r"f(w, b) = \frac{1}{n} \sum_i \frac{1}{2} (w x_i + b - y_i)^2",
    "logistic": r"f(w_1, w_2) = \frac{1}{n} \sum_i \ln(1 + e^{-y_i\, w \cdot x_i})",
    "hinge": r"f(w_1, w_2) = \frac{1}{n} \sum_i \max(0,\, 1 - y_i\, w \cdot x_i)",
    "zero-one": r"f(w_1, w_2) = \frac{1}{n} \sum_i [\,y_i\, w \cdot x_i \le 0\,]",
}


@dataclass(frozen=True, eq=False)
class DataSurface(Surface):
    loss: Risk
    data: Dataset
    penalty: str
    held_out: "DataSurface | None" = None
    resolution = 81  # every point costs a pass over the data

    @property
    def is_classifier(self) -> bool:
        return self.penalty != "squared"

    def critical_points_in(self, box: Box) -> list[CriticalPoint]:
        """The risk is convex, so a few starts are enough."""
        return [] if self.penalty == "zero-one" else critical_points(self.loss, box, starts=3, dips=31)

    def accuracy(self, p: Array) -> Array:
        return 1 - Risk(self.data.inputs.T, self.data.targets, PENALTIES["zero-one"]).value(p)


@dataclass(frozen=True, kw_only=True)
class DataBlueprint(Blueprint):
    generate: Callable[[Generator, int, Mapping[str, Any]], Dataset]

    def build(self, dials: Mapping[str, Any], domain: Box) -> Surface:
        penalty = dials.get("loss", "squared")
        axes = ("w", "b") if penalty == "squared" else ("w₁", "w₂")

        def surface(rng: Generator, count: int, held_out: DataSurface | None) -> DataSurface:
            data = self.generate(rng, count, dials)
            risk = Risk(data.inputs.T.copy(), data.targets, PENALTIES[penalty])
            return DataSurface(risk, domain, axes, _LATEX[penalty], data, penalty, held_out)

        training, testing = datasets.split(dials["data_seed"])
        return surface(training, dials["samples"], surface(testing, HELD_OUT, None))


def _features(dials: Mapping[str, Any]) -> list[float]:
    return [dials[name] for name in ("noise", "scale", "correlation", "frequency")]


DATA_SEED = Dial(N_("Seed of the data"), 0, (0, 99), "count")
_LOSS = Dial(N_("Loss"), "logistic", choices=LOSS_TITLES)
_DIALS = {
    "samples": Dial(N_("Examples"), 200, (2, 1000), "count"),
    "noise": Dial(N_("Noise in the data"), 1, (0, 5)),
    "scale": Dial(N_("Scale of the first feature"), 1, (0.1, 10), "log"),
    "correlation": Dial(N_("Correlation of the features"), 0, (-0.99, 0.99)),
    "frequency": Dial(N_("Share of examples that have the first feature"), 1, (0.01, 1), "log"),
    "data_seed": DATA_SEED,
}

REGRESSIONS = [
    DataBlueprint(
        "linear-regression", N_("Linear regression"), "", domain=((-2, 5), (-4, 3)), start=(-1.2, 2.2), steps=150,
        dials=_DIALS, generate=lambda rng, count, dials: datasets.line(rng, count, *_features(dials)),
    ),
    DataBlueprint(
        "logistic-regression", N_("Logistic regression"), "", domain=((-3, 5), (-5, 3)), start=(-2, 2), steps=150,
        radius=0.2, dials={"loss": _LOSS, **_DIALS},
        generate=lambda rng, count, dials: datasets.clouds(rng, count, *_features(dials)),
    ),
    DataBlueprint(
        "moons", N_("Two moons"), "", domain=((-2, 5), (-5, 2)), start=(-0.36, 1.29), steps=120, radius=0.5,
        dials={"loss": _LOSS, "samples": Dial(N_("Examples"), 1000, (2, 1000), "count"),
               "noise": Dial(N_("Noise in the data"), 0.3, (0, 1)), "data_seed": DATA_SEED},
        generate=lambda rng, count, dials: datasets.shape("moons", rng, count, dials["noise"]),
    ),
]  # fmt: skip
