"""The update rules, a file per family. Importing a file registers its rules."""

# isort: off
from . import descent, adaptive, adam, adam_relatives, recent, newton, directions, direct, distributed  # noqa: F401

# isort: on
from .adam import Adam
from .adaptive import Adadelta, AdaGrad, RMSprop
from .base import (
    OPTIMIZERS,
    Array,
    Demo,
    Knob,
    Number,
    Objective,
    Optimizer,
    Rate,
    State,
    Step,
    by_family,
    knobs,
)
from .descent import SGD, Momentum, Nesterov
from .notation import in_numbers, in_symbols, plain_symbol

__all__ = [
    "OPTIMIZERS", "SGD", "AdaGrad", "Adadelta", "Adam", "Array", "Demo", "Knob", "Momentum", "Nesterov", "Number",
    "Objective", "Optimizer", "RMSprop", "Rate", "State", "Step", "by_family", "in_numbers", "in_symbols", "knobs",
    "plain_symbol",
]  # fmt: skip
