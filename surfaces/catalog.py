"""The built-in test functions. Their critical points are found, not listed."""

from collections.abc import Mapping

from .base import N_
from .blueprint import Blueprint, dial

_BOWL = """f(x, y; condition, rotation) = (u^2 + condition v^2)/2
u = x cos(π rotation/180) + y sin(π rotation/180)
v = y cos(π rotation/180) - x sin(π rotation/180)"""
_GOLDSTEIN_PRICE = (
    "(1 + (x + y + 1)^2 (19 - 14x + 3x^2 - 14y + 6x y + 3y^2))"
    " (30 + (2x - 3y)^2 (18 - 32x + 12x^2 + 48y - 36x y + 27y^2))"
)


def _recurrent(dials: Mapping[str, float]) -> str:
    """Pascanu, Mikolov and Bengio's network of one unit, unrolled in time."""
    h = "0.5"
    for _ in range(int(dials["length"])):
        h = f"w sigmoid({h}) + b"
    return f"f(w, b) = (sigmoid({h}) - 0.7)^2"


TEST_FUNCTIONS = [
    Blueprint(
        "beale",
        N_("Beale"),
        "(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2 + (2.625 - x + x y^3)^2",
        domain=((-5, 5), (-5, 5)),
        start=(1, 1.6),
        steps=200,
        radius=0.25,
    ),
    Blueprint(
        "long-valley",
        N_("Long valley"),
        "5x^2 - y^2",
        domain=((-1, 1), (-2, 1)),
        start=(0.25, -1e-6),
        steps=200,
    ),
    Blueprint(
        "monkey-saddle",
        N_("Monkey saddle"),
        "x^3 - 3x y^2",
        domain=((-1, 1), (-1, 1)),
        start=(-0.245, -0.5),
        steps=175,
    ),
    Blueprint(
        "rosenbrock",
        N_("Rosenbrock"),
        "(1 - x)^2 + 100(y - x^2)^2",
        domain=((-2, 2), (-1, 3)),
        start=(-1.5, 2),
        steps=3000,
    ),
    Blueprint(
        "saddle",
        N_("Saddle"),
        "x^2 - y^2",
        domain=((-1, 1), (-2, 1)),
        start=(0.25, -1e-6),
        steps=200,
    ),
    Blueprint(
        "cliff",
        N_("Cliff"),
        "5 sigmoid(-20x) - 2 exp(-((x - 1.5)^2 + y^2)/8)",
        domain=((-3, 14), (-3, 3)),
        start=(-2, 1.5),
        steps=100,
        radius=0.05,
    ),
    Blueprint(
        "plateau",
        N_("Plateau"),
        "1 - exp(-(x^2 + 2y^2)/2)",
        domain=((-5, 5), (-3, 3)),
        start=(-4, 1.5),
    ),
    Blueprint(
        "bowl",
        N_("Bowl"),
        _BOWL,
        domain=((-5, 5), (-4, 4)),
        start=(-4, 1.5),
        steps=200,
        dials={
            "condition": dial(N_("Condition κ"), 25, (1, 10_000), "log"),
            "rotation": dial(N_("Rotation φ (°)"), 0, (-90, 90)),
        },
        latex=r"f(x, y) = \frac{1}{2}(u^2 + \kappa\, v^2),"
        r"\quad (u, v) = R_{-\varphi}\,(x, y)",
    ),
    Blueprint(
        "himmelblau",
        N_("Himmelblau"),
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        domain=((-5, 5), (-5, 5)),
        start=(-0.3, -0.6),
        steps=200,
    ),
    Blueprint(
        "rastrigin",
        N_("Rastrigin"),
        "20 + x^2 - 10cos(2πx) + y^2 - 10cos(2πy)",
        domain=((-5.12, 5.12), (-5.12, 5.12)),
        start=(-4.4, 3.4),
    ),
    Blueprint(
        "ackley",
        N_("Ackley"),
        "-20exp(-0.2sqrt(0.5(x^2 + y^2))) - exp(0.5(cos(2πx) + cos(2πy))) + e + 20",
        domain=((-5, 5), (-5, 5)),
        start=(-3.6, 2.7),
    ),
    Blueprint(
        "styblinski-tang",
        N_("Styblinski–Tang"),
        "(x^4 - 16x^2 + 5x + y^4 - 16y^2 + 5y)/2",
        domain=((-5, 5), (-5, 5)),
        start=(4.7, 4.4),
        steps=200,
    ),
    Blueprint(
        "six-hump-camel",
        N_("Six-hump camel"),
        "(4 - 2.1x^2 + x^4/3) x^2 + x y + (4y^2 - 4) y^2",
        domain=((-2.2, 2.2), (-1.3, 1.3)),
        start=(-2, 1.1),
        steps=200,
        radius=0.05,
    ),
    Blueprint(
        "goldstein-price",
        N_("Goldstein–Price"),
        _GOLDSTEIN_PRICE,
        domain=((-2, 2), (-2, 2)),
        start=(1.2, -1.5),
        steps=500,
        radius=0.05,
    ),
    Blueprint(
        "rnn-cliff",
        N_("Recurrent cliff"),
        _recurrent,
        domain=((4.2, 5.4), (-2.8, -2)),
        start=(5, -2.2),
        steps=600,
        radius=0.02,
        dials={"length": dial(N_("Length T"), 50, (1, 90), "count")},
        latex=r"f(w, b) = (\sigma(h_T) - 0.7)^2,"
        r"\quad h_t = w\,\sigma(h_{t-1}) + b,\quad h_0 = 0.5",
    ),
    Blueprint(
        "deep-linear",
        N_("Product of weights"),
        "(w_1 w_2 - 1)^2",
        domain=((-2.5, 2.5), (-2.5, 2.5)),
        start=(-1.5, 1.49),
    ),
    Blueprint(
        "crease",
        N_("Crease (not smooth)"),
        "5|y - x/2| + |x|",
        domain=((-4, 4), (-3, 3)),
        start=(-3.5, 1),
    ),
    Blueprint(
        "wrong-side",
        N_("Wrong side of the hill"),
        "4/(1 + x^2/4) - 4exp(-((x + 5)^2 + y^2)/4) + y^2/20",
        domain=((-9, 12), (-5, 5)),
        start=(0.5, 3),
        steps=300,
        radius=0.2,
    ),
]
