"""A multilayer perceptron for two classes. To an optimizer it is one flat vector of weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from . import datasets
from .base import N_, Array, Box
from .blueprint import Blueprint, Dial
from .datasets import Dataset
from .initialisers import first_weights
from .regression import DATA_SEED
from .risk import PENALTIES
from .surface import Surface

NORM_EPS, NORM_MOMENTUM = 1e-5, 0.1  # PyTorch's
VALIDATION = 200
_LOGISTIC = PENALTIES["logistic"]
# Each function, and its slope in terms of its own output.
_ACTIVATIONS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "tanh": (np.tanh, lambda h: 1 - h * h),
    "relu": (lambda z: np.maximum(z, 0), lambda h: h > 0),
    "sigmoid": (lambda z: 0.5 + 0.5 * np.tanh(z / 2), lambda h: h * (1 - h)),
}


class Layer(NamedTuple):
    """Views into the flat vector. With batch normalisation the bias is the learned shift, added last."""

    weights: Array
    bias: Array
    scale: Array | None


class Pass(NamedTuple):
    outputs: Array
    activations: list[Array]  # the inputs, and then each hidden layer's
    norms: list[tuple[Array, Array, Array]]  # each normalised layer's result, mean and variance


@dataclass(frozen=True, eq=False)
class Network:
    """The logistic loss on some examples. `running` is its one piece of state, and belongs to one training run."""

    sizes: tuple[int, ...]  # from the 2 inputs to the 1 output
    activation: str
    inputs: Array
    targets: Array
    batch_norm: bool = False
    running: list[Array] = field(default_factory=list)  # each normalised layer's mean and variance

    @cached_property
    def dimension(self) -> int:
        plain = sum((m + 1) * n for m, n in zip(self.sizes, self.sizes[1:], strict=False))
        return plain + self.batch_norm * sum(self.sizes[1:-1])

    def fresh(self, batch_norm: bool) -> "Network":
        running = [np.array([np.zeros(n), np.ones(n)]) for n in self.sizes[1:-1] if batch_norm]
        return replace(self, batch_norm=batch_norm, running=running)

    def on(self, chosen: Array) -> "Network":
        return Network(
            self.sizes, self.activation, self.inputs[chosen], self.targets[chosen], self.batch_norm, self.running
        )

    def layers(self, p: Array) -> list[Layer]:
        layers, at = [], 0
        for index, (m, n) in enumerate(zip(self.sizes, self.sizes[1:], strict=False), start=2):
            end, is_normalised = at + m * n + n, self.batch_norm and index < len(self.sizes)
            layers.append(
                Layer(p[at : end - n].reshape(m, n), p[end - n : end], p[end : end + n] if is_normalised else None)
            )
            at = end + n * is_normalised
        return layers

    def start(self, initialiser: str, nonzero: int, rng: Generator) -> Array:
        p = np.zeros(self.dimension)
        for layer in self.layers(p):
            layer.weights[:] = first_weights(initialiser, rng, len(layer.weights), len(layer.bias), nonzero)
            if layer.scale is not None:
                layer.scale[:] = 1
        return p

    def forward(self, layers: list[Layer], inputs: Array, evaluating: bool = False) -> Pass:
        """Training normalises by the batch's own statistics, and evaluation by the running ones."""
        activations, norms = [inputs], []
        for index, layer in enumerate(layers[:-1]):
            z = activations[-1] @ layer.weights
            if layer.scale is not None:
                mean, variance = self.running[index] if evaluating else (z.mean(axis=0), z.var(axis=0))
                norms.append(((z - mean) / np.sqrt(variance + NORM_EPS), mean, variance))
                z = layer.scale * norms[-1][0]
            z += layer.bias
            activations.append(_ACTIVATIONS[self.activation][0](z))
        return Pass(activations[-1] @ layers[-1].weights[:, 0] + layers[-1].bias, activations, norms)

    def backward(self, layers: list[Layer], seen: Pass) -> Array:
        """Backpropagation: `delta` is the slope of the loss by the current layer's output."""
        gradient = np.empty(sum(part.size for layer in layers for part in layer if part is not None))
        delta = (_LOGISTIC.slope(seen.outputs, self.targets) / len(self.targets))[:, None]
        for index, into in reversed(list(enumerate(self.layers(gradient)))):
            layer, below = layers[index], seen.activations[index]
            into.bias[:] = delta.sum(axis=0)
            if into.scale is not None:
                normal, _, variance = seen.norms[index]
                into.scale[:] = (delta * normal).sum(axis=0)
                # The mean and the variance depend on every example, which takes two terms away.
                centred = delta - (into.bias + normal * into.scale) / len(delta)
                delta = centred * (layer.scale / np.sqrt(variance + NORM_EPS))
            into.weights[:] = below.T @ delta
            if index:
                delta = (delta @ layer.weights.T) * _ACTIVATIONS[self.activation][1](below)
        return gradient

    def value(self, p: Array) -> Array:
        return np.asarray(_LOGISTIC.value(self.forward(self.layers(p), self.inputs).outputs, self.targets).mean())

    def grad(self, p: Array) -> Array:
        layers, count = self.layers(p), len(self.targets)
        seen = self.forward(layers, self.inputs)
        for running, (_, mean, variance) in zip(self.running, seen.norms, strict=True):
            running += NORM_MOMENTUM * ([mean, variance * count / max(count - 1, 1)] - running)
        return self.backward(layers, seen)

    def hess(self, p: Array) -> Array:
        raise NotImplementedError("Rules that need a Hessian are not offered on networks.")

    def is_finite_within(self, limit: float) -> bool:
        return False


@dataclass(frozen=True, eq=False)
class NetworkSurface(Surface):
    """It has far more than two dimensions, so it has no grid and no known critical points."""

    loss: Network
    data: Dataset
    validation: Dataset


@dataclass(frozen=True)
class NetworkBlueprint(Blueprint):
    def build(self, dials: Mapping[str, Any], domain: Box) -> Surface:
        data, validation = (
            datasets.shape(dials["data"], rng, count, dials["noise"])
            for rng, count in zip(datasets.split(dials["data_seed"]), (dials["samples"], VALIDATION), strict=True)
        )
        network = Network((2, *[dials["units"]] * dials["layers"], 1), dials["activation"], data.inputs, data.targets)
        latex = rf"2 \to {dials['layers']} \times {dials['units']}\ \mathrm{{{dials['activation']}}} \to 1"
        return NetworkSurface(network, domain, ("", ""), latex, data, validation)


NETWORK = NetworkBlueprint(
    "network", N_("Network"), "", domain=((-1, 1), (-1, 1)), start=(0, 0), steps=500,
    dials={
        "data": Dial(N_("Data"), "moons", choices=datasets.SHAPE_TITLES),
        "activation": Dial(N_("Activation"), "tanh", choices={"tanh": "tanh", "relu": "ReLU", "sigmoid": "sigmoid"}),
        "layers": Dial(N_("Hidden layers"), 2, (1, 10), "count"),
        "units": Dial(N_("Units in each"), 8, (1, 32), "count"),
        "samples": Dial(N_("Examples"), 200, (10, 1000), "count"),
        "noise": Dial(N_("Noise in the data"), 0.15, (0, 1)),
        "data_seed": DATA_SEED,
    },
)  # fmt: skip
