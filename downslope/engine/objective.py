"""The loss as one runner feels it: with its gradient clipped, and every evaluation counted."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from downslope.optimizers import Array
from downslope.surfaces import Loss, length


class FeltLoss:
    def __init__(self, loss: Loss, settings: Mapping[str, Any], seed: int, steps: int) -> None:
        self.loss, self.settings, self.seed, self.steps = loss, settings, seed, steps
        self.t = 0  # the engine sets it before each step
        self.values = self.grads = self.hessians = 0
        self._clip = settings["clip"]

    def value(self, p: Array) -> Array:
        self.values += 1
        return self.loss.value(p)

    def grad(self, p: Array) -> Array:
        self.grads += 1
        g = self.loss.grad(p)
        return g if self._clip is None else g * np.minimum(1, self._clip / (length(g) + 1e-6))

    def hess(self, p: Array) -> Array:
        self.hessians += 1
        return self.loss.hess(p)

    def chance(self) -> tuple[Array, Array]:
        return self._draws[0][self.t], self._draws[1][self.t]

    @cached_property
    def _draws(self) -> tuple[Array, Array]:
        normal, uniform = np.random.default_rng(self.seed).spawn(2)
        return normal.standard_normal((self.steps + 1, self.loss.dimension)), uniform.random(self.steps + 1)
