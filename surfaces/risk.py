"""The empirical risk of a linear model with two weights: the mean loss over a data set."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .base import Array

Pointwise = Callable[[Array, Array], Array]  # of the model's output s and the target y
_CELLS = 200_000  # examples × points worked on at once


class Penalty(NamedTuple):
    """The loss of one example, and its first and second derivatives by the output."""

    value: Pointwise
    slope: Pointwise
    curvature: Pointwise


def _nothing(s: Array, y: Array) -> Array:
    return np.zeros_like(s)


def _softplus(u: Array) -> Array:
    return np.asarray(np.maximum(u, 0) + np.log1p(np.exp(-np.abs(u))))


PENALTIES = {
    "squared": Penalty(lambda s, y: (s - y) ** 2 / 2, lambda s, y: s - y, lambda s, y: np.ones_like(s)),
    "logistic": Penalty(
        lambda s, y: _softplus(-y * s), lambda s, y: -y / (1 + np.exp(y * s)), lambda s, y: 0.25 / np.cosh(s / 2) ** 2
    ),
    "hinge": Penalty(lambda s, y: np.maximum(1 - y * s, 0), lambda s, y: -y * (y * s < 1), _nothing),
    "zero-one": Penalty(lambda s, y: (y * s <= 0) + 0 * s, _nothing, _nothing),
}


@dataclass(frozen=True, eq=False)
class Risk:
    """Examples lie along the last axis, so that their mean rounds alike for one point and for a batch."""

    inputs: Array  # (2, examples), or (2, B, examples) when each run of a batch has its own minibatch
    targets: Array
    penalty: Penalty
    dimension = 2

    def on(self, chosen: Array) -> "Risk":
        """The risk of a minibatch."""
        return replace(self, inputs=np.ascontiguousarray(self.inputs[:, chosen]), targets=self.targets[chosen])

    def value(self, p: Array) -> Array:
        return self._mean(p, lambda s: self.penalty.value(s, self.targets))

    def grad(self, p: Array) -> Array:
        def each(s: Array) -> Array:
            slope = self.penalty.slope(s, self.targets)
            return np.array([slope * x for x in self.inputs])

        return self._mean(p, each)

    def hess(self, p: Array) -> Array:
        def each(s: Array) -> Array:
            curvature = self.penalty.curvature(s, self.targets)
            return np.array([[curvature * (a * b) for a in self.inputs] for b in self.inputs])

        return self._mean(p, each)

    def is_finite_within(self, limit: float) -> bool:
        return True

    @np.errstate(over="ignore")
    def _mean(self, p: Array, each: Callable[[Array], Array]) -> Array:
        points = p.reshape(2, -1, 1)
        size = max(1, points.shape[1] if self.targets.ndim > 1 else _CELLS // len(self.targets))
        pieces = (points[:, first : first + size] for first in range(0, max(points.shape[1], 1), size))
        means = np.concatenate([each(w[0] * self.inputs[0] + w[1] * self.inputs[1]).mean(axis=-1) for w in pieces], -1)
        return means.reshape(means.shape[:-1] + p.shape[1:])
