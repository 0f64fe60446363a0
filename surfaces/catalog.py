"""The built-in test functions. Their critical points are found, not listed."""

from .base import N_
from .blueprint import Blueprint

TEST_FUNCTIONS = [
    Blueprint(
        "beale", N_("Beale"), "(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2 + (2.625 - x + x y^3)^2",
        domain=((-5, 5), (-5, 5)), start=(1, 1.6), steps=200, radius=0.25,
    ),
    Blueprint(
        "long-valley", N_("Long valley"), "5x^2 - y^2",
        domain=((-1, 1), (-2, 1)), start=(0.25, -1e-6), steps=200,
    ),
    Blueprint(
        "monkey-saddle", N_("Monkey saddle"), "x^3 - 3x y^2",
        domain=((-1, 1), (-1, 1)), start=(-0.245, -0.5), steps=175,
    ),
    Blueprint(
        "rosenbrock", N_("Rosenbrock"), "(1 - x)^2 + 100(y - x^2)^2",
        domain=((-2, 2), (-1, 3)), start=(-1.5, 2), steps=3000,
    ),
    Blueprint(
        "saddle", N_("Saddle"), "x^2 - y^2",
        domain=((-1, 1), (-2, 1)), start=(0.25, -1e-6), steps=200,
    ),
    Blueprint(
        "cliff", N_("Cliff"), "5 sigmoid(-20x) - 2 exp(-((x - 1.5)^2 + y^2)/8)",
        domain=((-3, 14), (-3, 3)), start=(-2, 1.5), steps=100, radius=0.05,
    ),
    Blueprint(
        "plateau", N_("Plateau"), "1 - exp(-(x^2 + 2y^2)/2)",
        domain=((-5, 5), (-3, 3)), start=(-4, 1.5),
    ),
]  # fmt: skip
