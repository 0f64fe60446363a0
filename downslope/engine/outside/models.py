"""A PyTorch module and its loss, as a problem. The point is its trainable weights, end to end."""

import copy
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from downslope.engine.outside.torch_chance import TorchChance
from downslope.errors import SceneError, shortened
from downslope.i18n import N_
from downslope.optimizers import Array
from downslope.scene.ready import check_size
from downslope.surfaces import Problem

PRECISIONS = {torch.float32: "float32", torch.float64: "float64"}


class ModelProblem(Problem):
    """It works on a copy of the module. The loss depends on the point and the seed alone."""

    takes_batches = False
    has_outputs_first = True

    def __init__(self, module: torch.nn.Module, loss: Callable[[Any], Any]) -> None:
        _check_module(module)
        self._module, self._loss = copy.deepcopy(module), loss
        self._params = _trainable(self._module)
        self._buffers = [(buffer, buffer.clone()) for buffer in self._module.buffers()]
        self._seed = 0
        self._latest: tuple[Array, float] | None = None  # a point of `grad`, and its loss
        self.blocks = tuple(tuple(param.shape) for param in self._params)
        self.precision = PRECISIONS[self._params[0].dtype]
        self.start = _joined(self._params)
        self.dimension = len(self.start)
        self._try_loss(self.start)

    def value(self, p: Array) -> Array:
        return self.point_by_point(self._value, p, ())

    def grad(self, p: Array) -> Array:
        return self.point_by_point(self._grad, p, (self.dimension,))

    def with_seed(self, seed: int) -> "ModelProblem":
        other = copy.copy(self)
        other._seed, other._latest = seed, None
        return other

    def _value(self, p: Array) -> float:
        if self._latest and np.array_equal(p, self._latest[0]):
            return self._latest[1]
        with TorchChance(self._seed).in_use():
            return float(self._forward(p).detach())

    def _grad(self, p: Array) -> Array:
        with TorchChance(self._seed).in_use():
            loss = self._forward(p)
            parts = torch.autograd.grad(loss, self._params, materialize_grads=True)
        self._latest = p.copy(), float(loss.detach())
        return _joined(parts)

    def _forward(self, p: Array) -> Any:
        with torch.no_grad():
            parts = torch.from_numpy(p).split([param.numel() for param in self._params])
            for param, part in zip(self._params, parts, strict=True):
                param.copy_(part.view(param.shape))
            for buffer, first in self._buffers:
                buffer.copy_(first)
        with torch.enable_grad():  # a loss may take derivatives of its own
            return self._loss(self._module)

    def _try_loss(self, p: Array) -> None:
        with TorchChance(self._seed).in_use():
            before = torch.get_rng_state()
            loss = self._forward(p)
            self.uses_chance = not torch.equal(before, torch.get_rng_state())
        if not isinstance(loss, torch.Tensor) or loss.numel() != 1:
            is_tensor = isinstance(loss, torch.Tensor)
            message = N_("The loss should be a tensor of one number, and is {value}.")
            raise SceneError(message, value=shortened(loss.shape if is_tensor else loss))
        if not loss.requires_grad or all(
            part is None for part in torch.autograd.grad(loss, self._params, allow_unused=True)
        ):
            raise SceneError(
                N_("The loss must use the module that it is called with, which is a copy of yours.")
            )
        if not math.isfinite(first := float(loss.detach())):
            raise SceneError(N_("The loss has no finite value at the module's weights."))
        if not math.isclose(self._value(p), first, rel_tol=1e-6):
            raise SceneError(
                N_(
                    "The loss differs from call to call. Use the same examples each time, or "
                    "draw them with torch.randint."
                )
            )


def _trainable(module: torch.nn.Module) -> list[torch.nn.Parameter]:
    return [param for param in module.parameters() if param.requires_grad]


def _joined(tensors: Any) -> Array:
    return np.concatenate(
        [each.detach().to_dense().numpy().ravel() for each in tensors], dtype=float
    )


def _check_module(module: Any) -> None:
    if not isinstance(module, torch.nn.Module):
        raise SceneError(N_("{value} should be a torch.nn.Module."), value=shortened(module))
    params = _trainable(module)
    if any(map(torch.nn.parameter.is_lazy, params)):
        raise SceneError(N_("The module has lazy layers. Call it once first."))
    check_size(sum(param.numel() for param in params))
    kinds = {(param.device.type, param.dtype) for param in params}
    if kinds not in [{("cpu", dtype)} for dtype in PRECISIONS]:
        message = N_("The weights must be on the CPU, and all float32 or all float64.")
        raise SceneError(message)
