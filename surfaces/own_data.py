"""The built-in models, on numbers that a user brought."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from . import datasets
from .base import Array, Box
from .blueprint import Blueprint, Settings
from .datasets import Dataset
from .network import NETWORK, Network
from .penalties import PENALTIES
from .regression import Regression

LINE_FIT = "linear-regression"
INPUT_COUNTS = {LINE_FIT: (1,), "logistic-regression": (1, 2), "moons": (1, 2), NETWORK.name: (2,)}
FEWEST_ROWS = 2
VALIDATION_SHARE = 0.2  # of a network's rows
ROOM = 1.5  # the domain's half-width, as a multiple of the largest weight of the best fit
RIDGE = 1e-4  # keeps a classifier's fit finite where a line parts the classes
SEPARATED_LOSS = 0.05
WORST_CONDITION = 1e13  # of the Hessian. Past it the minimum is lost in rounding.
NEWTON_STEPS = 12
_MODEL_DIALS = ("loss", "activation", "layers", "units")  # the others describe generated data


def centre_and_spread(inputs: Array) -> tuple[Array, Array]:
    """Of each column. One that never changes is only centred."""
    return inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0) > 0, inputs.std(axis=0), 1)


def standardised(inputs: Array) -> Array:
    centre, spread = centre_and_spread(inputs)
    return np.asarray((inputs - centre) / spread)


def needs_standardising(inputs: Array) -> bool:
    """Whether their units alone put a model of two weights beyond the precision of floats."""

    def is_beyond(columns: Array) -> bool:
        sizes = np.linalg.svd(_with_constant(columns), compute_uv=False)
        return bool(sizes[0] > math.sqrt(WORST_CONDITION) * sizes[-1])

    return is_beyond(inputs) and not is_beyond(standardised(inputs))


def _with_constant(inputs: Array) -> Array:
    """Beside a lone input, so that the second weight is an intercept."""
    return np.column_stack([inputs, np.ones(len(inputs))])[:, :2]


def on_own_data(blueprint: Blueprint, inputs: Array, targets: Array) -> Blueprint:
    """`inputs` has a row for each example. A classifier's `targets` are −1 and 1."""
    is_line = blueprint.name == LINE_FIT
    has_intercept = inputs.shape[1] == 1
    inputs = _with_constant(inputs)
    best = _least_squares(inputs, targets) if is_line else _logistic_fit(inputs, targets)
    outputs = inputs @ best
    data = Dataset(inputs, targets, np.abs(outputs - targets) if is_line else -targets * outputs)

    dials = {name: each for name, each in blueprint.dials.items() if name in _MODEL_DIALS}
    if blueprint.name == NETWORK.name:
        dials["data_seed"] = blueprint.dials["data_seed"]
        return replace(blueprint, dials=dials, builder=partial(_network, data))
    domain = _square_around(best)
    is_separable = not is_line and (data.difficulty < 0).all()  # then the loss has no minimum
    return replace(
        blueprint,
        dials=dials,
        builder=partial(_regression, data, has_intercept),
        domain=domain,
        start=None,
        target_loss=SEPARATED_LOSS if is_separable else None,
        radius=float(f"{(domain[0][1] - domain[0][0]) / 100:.1g}"),
    )


def _regression(data: Dataset, has_intercept: bool, dials: Settings) -> Regression:
    problem = Regression(data, dials.get("loss", "squared"))
    if has_intercept and "loss" in dials:
        problem.names = ("w", "b")
        problem.latex = problem.latex.replace("w_1, w_2", "w, b")
        problem.latex = problem.latex.replace(r"w \cdot x_i", "(w x_i + b)")
    return problem


def _network(data: Dataset, dials: Settings) -> Network:
    """The seed of the data chooses the rows that are kept for validation."""
    order = datasets.split(dials["data_seed"])[0].permutation(len(data))
    validation, training = (
        Dataset(data.inputs[rows], data.targets[rows], data.difficulty[rows])
        for rows in map(np.sort, np.split(order, [math.ceil(VALIDATION_SHARE * len(data))]))
    )
    sizes = (2, *[dials["units"]] * dials["layers"], 1)
    return Network(sizes, dials["activation"], training, validation)


def _least_squares(inputs: Array, targets: Array) -> Array:
    size = _sizes(inputs)
    return np.asarray(np.linalg.lstsq(inputs / size, targets)[0] / size)


@np.errstate(over="ignore")
def _logistic_fit(inputs: Array, targets: Array) -> Array:
    """Only for choosing a view. The ridge is on the outputs, so the inputs' units do not count."""
    logistic, size = PENALTIES["logistic"], _sizes(inputs)
    scaled, w = inputs / size, np.zeros(2)
    for _ in range(NEWTON_STEPS):
        outputs = scaled @ w
        slopes = logistic.slope(outputs, targets) + RIDGE * outputs
        curvatures = logistic.curvature(outputs, targets) + RIDGE
        w -= np.linalg.lstsq((curvatures * scaled.T) @ scaled, slopes @ scaled)[0]
    return np.asarray(w / size)


def _sizes(inputs: Array) -> Array:
    largest = np.abs(inputs).max(axis=0)
    return np.where(largest > 0, largest, 1)


def _square_around(best: Array) -> Box:
    """With round edges. Both axes get one scale, or the picture would hide the conditioning."""
    largest = float(np.abs(best).max())
    half = ROOM * (largest if largest > 1e-12 else 1)
    digits = 1 - math.floor(math.log10(half))
    x, y = ((round(at - half, digits), round(at + half, digits)) for at in best.tolist())
    return x, y
