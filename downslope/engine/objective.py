"""The loss as an optimizer gets it: on a minibatch, with noise, bias, clipping and decay."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from downslope.engine.chance import Stream, draws
from downslope.engine.minibatches import minibatches
from downslope.optimizers import Array, power
from downslope.surfaces import Problem, length

CLIP_EPS = 1e-6  # as in PyTorch


def clipped(g: Array, limit: Any, by: str) -> Array:
    if by == "value":
        return np.asarray(np.clip(g, -limit, limit))
    return np.asarray(g * np.minimum(1, limit / (length(g) + CLIP_EPS)))


class PerturbedObjective:
    """It also counts evaluations.

    `settings` are the fields of `Perturbations`. In a batch, numbers may be arrays of shape (B,).
    """

    def __init__(
        self, problem: Problem, settings: Mapping[str, Any], seeds: Sequence[int], is_batch: bool
    ) -> None:
        self.problem = problem  # on this step's minibatch
        self.buffers = problem.first_buffers()
        self.settings = settings
        self.values = self.gradients = self.hessians = 0

        self._minibatches: Iterator[Problem] | None = None
        if problem.data and (settings["batch"] or np.inf) < problem.examples:
            examples = minibatches(problem.data, settings["batch"], settings["order"], seeds)
            self._minibatches = map(problem.on, examples)
        shape = (problem.dimension,)
        self._proposals = draws(seeds, Stream.PROPOSALS, shape, is_batch)
        self._coins = draws(seeds, Stream.COINS, (), is_batch)
        self._noise = None
        if np.any(settings["noise"]):
            self._noise = draws(seeds, Stream.NOISE, shape, is_batch)
        self._bias: Any = 0.0
        if any(settings["bias"]):
            self._bias = np.reshape(settings["bias"][: problem.dimension], shape + (1,) * is_batch)
        self._error = self._bias

        has_additions = any(np.any(settings[name]) for name in ("noise", "bias", "weight_decay"))
        self._is_exact = not has_additions and settings["clip"] is None
        self.changes_each_step = bool(self._minibatches or self._noise) or self.buffers is not None

    def begin_step(self, t: int, p: Array) -> None:
        """Chance is drawn once for each step, so that within a step the function holds still."""
        if self._minibatches:
            self.problem = next(self._minibatches)
        if self._noise:
            spread = self.settings["noise"] / power(t, self.settings["noise_decay"])
            self._error = self._bias + spread * next(self._noise)
        if self.buffers is not None:
            self.buffers = self.problem.next_buffers(self.buffers, p)

    def value(self, p: Array) -> Array:
        self.values += 1
        return self.problem.value(p)

    def grad(self, p: Array) -> Array:
        self.gradients += 1
        if self._is_exact:
            return self.problem.grad(p)
        # As in PyTorch, clipping acts on the measured gradient, and the decay is added after it.
        g = self.problem.grad(p) + self._error
        if self.settings["clip"] is not None:
            g = clipped(g, self.settings["clip"], self.settings["clip_by"])
        return np.asarray(g + self.settings["weight_decay"] * p)

    def hess(self, p: Array) -> Array:
        self.hessians += 1
        decay = self.settings["weight_decay"] * np.ones_like(p[0])
        return np.asarray(self.problem.hess(p) + np.multiply.outer(np.eye(len(p)), decay))

    def chance(self) -> tuple[Array, Array]:
        return next(self._proposals), next(self._coins)
