"""A loss that is a Python function, for the library. No link or file can make one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .base import Array


@dataclass(frozen=True, eq=False)
class PythonLoss:
    """`function(x, y)` must work on arrays. Without `gradient(x, y)`, slopes are differences, good to about 1e-10."""

    function: Callable[[Array, Array], Any]
    gradient: Callable[[Array, Array], Any] | None = None
    dimension = 2

    def value(self, p: Array) -> Array:
        return np.asarray(self.function(p[0], p[1]) + np.zeros_like(p[0]), dtype=float)

    def grad(self, p: Array) -> Array:
        if self.gradient:
            return np.array([part + np.zeros_like(p[0]) for part in self.gradient(p[0], p[1])])
        return _differences(self.value, p)

    def hess(self, p: Array) -> Array:
        second = _differences(self.grad, p)
        return np.asarray((second + second.swapaxes(0, 1)) / 2)

    def is_finite_within(self, limit: float) -> bool:
        return False


def _differences(function: Callable[[Array], Array], p: Array) -> Array:
    """The five-point stencil along each axis."""
    slopes = []
    for axis in range(len(p)):
        h = np.zeros_like(p)
        h[axis] = 2.0**-13 * np.maximum(1, np.abs(p[axis]))
        near, far = (function(p + k * h) - function(p - k * h) for k in (1, 2))
        slopes.append((8 * near - far) / (12 * h[axis]))
    return np.array(slopes)
