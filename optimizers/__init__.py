"""The update rules, a file per family. Importing a file registers its rules, in this order."""

# isort: off
from .base import OPTIMIZERS, Array, Knob, Number, Objective, Optimizer, Rate, State, Step, knobs
from .descent import SGD, Momentum, Nesterov
from .adaptive import Adadelta, AdaGrad, RMSprop
from .adam import Adam
from .notation import in_numbers, in_symbols

__all__ = [
    "OPTIMIZERS", "SGD", "AdaGrad", "Adadelta", "Adam", "Array", "Knob", "Momentum", "Nesterov", "Number",
    "Objective", "Optimizer", "RMSprop", "Rate", "State", "Step", "in_numbers", "in_symbols", "knobs",
]  # fmt: skip
