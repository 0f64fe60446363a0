"""The loss as one runner feels it: a minibatch, with noise, bias, clipping and decay, and each evaluation counted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from downslope.engine.chance import Stream, draws
from downslope.engine.minibatches import minibatches
from downslope.optimizers import Array
from downslope.surfaces import DataSurface, Loss, NetworkSurface, Surface, length


class FeltLoss:
    """`settings` are a runner's fields. In a batch the numeric ones may be arrays of shape (B,)."""

    def __init__(self, surface: Surface, settings: Mapping[str, Any], seeds: Sequence[int], batched: bool) -> None:
        self.loss = loss = surface.loss
        self.settings = settings
        self._batches: Iterator[Loss] | None = None
        if isinstance(surface, DataSurface | NetworkSurface) and (settings["batch"] or np.inf) < len(surface.data):
            chosen = minibatches(surface.data, settings["batch"], settings["order"], seeds)
            self._batches = map(surface.loss.on, chosen)
        self.values = self.grads = self.hessians = 0
        shape = (loss.dimension,)
        self._noise = draws(seeds, Stream.NOISE, shape, batched) if np.any(settings["noise"]) else None
        self._proposals = draws(seeds, Stream.PROPOSALS, shape, batched)
        self._coins = draws(seeds, Stream.COINS, (), batched)
        self._bias: Any = 0.0
        if any(settings["bias"]):
            self._bias = np.reshape(settings["bias"][: loss.dimension], shape + (1,) * batched)
        self._error = self._bias
        self.is_exact = (
            not self._batches
            and settings["clip"] is None
            and not any(np.any(settings[name]) for name in ("noise", "bias", "weight_decay"))
        )

    def begin(self, t: int) -> None:
        """Chance is drawn once for each step, so that within a step the function holds still."""
        if self._batches:
            self.loss = next(self._batches)
        if self._noise:
            spread = self.settings["noise"] / t ** self.settings["noise_decay"]
            self._error = self._bias + spread * next(self._noise)

    def value(self, p: Array) -> Array:
        self.values += 1
        return self.loss.value(p)

    def grad(self, p: Array) -> Array:
        self.grads += 1
        if self.is_exact:
            return self.loss.grad(p)
        # As in PyTorch, clipping acts on the measured gradient, and the optimizer then adds its decay.
        g, clip = self.loss.grad(p) + self._error, self.settings["clip"]
        if clip is not None and self.settings["clip_by"] == "value":
            g = np.clip(g, -clip, clip)
        elif clip is not None:
            g = g * np.minimum(1, clip / (length(g) + 1e-6))
        return np.asarray(g + self.settings["weight_decay"] * p)

    def hess(self, p: Array) -> Array:
        self.hessians += 1
        decay = np.multiply.outer(np.eye(len(p)), self.settings["weight_decay"] * np.ones_like(p[0]))
        return np.asarray(self.loss.hess(p) + decay)

    def chance(self) -> tuple[Array, Array]:
        return next(self._proposals), next(self._coins)
