"""Built-in surfaces against SymPy, from expressions written out separately here."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

from downslope.scene import complete
from downslope.surfaces import Kind
from downslope.surfaces.catalog import TEST_FUNCTIONS

x, y = sp.symbols("x y", real=True)


def sigmoid(u):
    return 1 / (1 + sp.exp(-u))


# The expression, and its lowest minima in the domain.
EXPECTED = {
    "beale": (
        (1.5 - x + x * y) ** 2 + (2.25 - x + x * y**2) ** 2 + (2.625 - x + x * y**3) ** 2,
        [(3, 0.5)],
    ),
    "long-valley": (5 * x**2 - y**2, []),
    "monkey-saddle": (x**3 - 3 * x * y**2, []),
    "rosenbrock": ((1 - x) ** 2 + 100 * (y - x**2) ** 2, [(1, 1)]),
    "saddle": (x**2 - y**2, []),
    "cliff": (5 * sigmoid(-20 * x) - 2 * sp.exp(-((x - 1.5) ** 2 + y**2) / 8), [(1.5, 0)]),
    "plateau": (1 - sp.exp(-(x**2 + 2 * y**2) / 2), [(0, 0)]),
    "bowl": ((x**2 + 25 * y**2) / 2, [(0, 0)]),
    "himmelblau": (
        (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        [(3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)],
    ),
    "rastrigin": (sum(10 + u**2 - 10 * sp.cos(2 * sp.pi * u) for u in (x, y)), [(0, 0)]),
    "ackley": (
        20
        + sp.E
        - 20 * sp.exp(-sp.sqrt((x**2 + y**2) / 2) / 5)
        - sp.exp(sum(sp.cos(2 * sp.pi * u) for u in (x, y)) / 2),
        [(0, 0)],
    ),
    "styblinski-tang": (
        sum(u**4 - 16 * u**2 + 5 * u for u in (x, y)) / 2,
        [(-2.903534, -2.903534)],
    ),
    "six-hump-camel": (
        4 * x**2 - 2.1 * x**4 + x**6 / 3 + x * y - 4 * y**2 + 4 * y**4,
        [(0.0898, -0.7126), (-0.0898, 0.7126)],
    ),
    "goldstein-price": (
        (1 + (x + y + 1) ** 2 * (19 - 14 * (x + y) + 3 * (x + y) ** 2))
        * (30 + (2 * x - 3 * y) ** 2 * (18 - 16 * (2 * x - 3 * y) + 3 * (2 * x - 3 * y) ** 2)),
        [(0, -1)],
    ),
    "rnn-cliff": (
        (sigmoid(x * sigmoid(x * sigmoid(sp.Float(0.5)) + y) + y) - 0.7) ** 2,
        None,
    ),  # at length 2
    "deep-linear": ((x * y - 1) ** 2, None),
    "crease": (5 * abs(y - x / 2) + abs(x), [(0, 0)]),
    "wrong-side": (16 / (4 + x**2) - 4 * sp.exp(-((x + 5) ** 2 + y**2) / 4) + y**2 / 20, None),
}


def landscape(name, **dials):
    return complete({"surface": {"name": name, **dials}, "runners": ["sgd"]}).landscape


def test_every_surface_is_covered():
    assert set(EXPECTED) == {blueprint.name for blueprint in TEST_FUNCTIONS}


@pytest.mark.parametrize("name", EXPECTED)
def test_value_gradient_and_hessian(name):
    surface, expression = (
        landscape(name, **({"length": 2} if name == "rnn-cliff" else {})),
        EXPECTED[name][0],
    )
    gradient = [expression.diff(each) for each in (x, y)]
    hessian = [
        [part.diff(each).replace(sp.DiracDelta, lambda *_: 0) for each in (x, y)]
        for part in gradient
    ]
    reference = sp.lambdify((x, y), [expression, gradient, hessian], "math", cse=True)
    points = np.random.default_rng(0).uniform(*np.transpose(surface.domain), size=(12, 2))
    for ours, theirs in zip(
        ("value", "grad", "hess"), zip(*(reference(*p) for p in points), strict=True), strict=True
    ):
        assert_allclose(
            np.moveaxis(getattr(surface.problem, ours)(points.T), -1, 0),
            theirs,
            rtol=1e-9,
            atol=1e-11,
        )


@pytest.mark.parametrize(
    "name", [name for name, (_, minima) in EXPECTED.items() if minima is not None]
)
def test_lowest_minima_are_found(name):
    found = sorted(
        (point.at for point in landscape(name).lowest_minima),
        key=lambda at: np.round(at, 3).tolist(),
    )
    assert_allclose(
        np.reshape(found, (-1, 2)), np.reshape(sorted(EXPECTED[name][1]), (-1, 2)), atol=1e-4
    )


@pytest.mark.parametrize("name", ["saddle", "long-valley", "monkey-saddle"])
def test_saddles_are_found_even_where_the_hessian_vanishes(name):
    assert [(point.at, point.kind) for point in landscape(name).critical_points] == [
        ((0, 0), Kind.SADDLE)
    ]


def test_the_bowls_dials_set_its_condition_number_and_its_axes():
    curvatures, directions = np.linalg.eigh(
        landscape("bowl", condition=40, rotation=30).problem.hess(np.ones(2))
    )
    assert_allclose(curvatures, [1, 40])
    assert_allclose(np.abs(directions[:, 0]), [3**0.5 / 2, 0.5])


def test_the_recurrent_wall_grows_with_the_length():
    across = np.array([np.full(4001, 5.0), np.linspace(-2.8, -2, 4001)])
    steepest = [
        np.abs(landscape("rnn-cliff", length=n).problem.grad(across)[1]).max() for n in (5, 20, 50)
    ]
    assert steepest[1] > 5 * steepest[0] and steepest[2] > 5 * steepest[1]


def test_all_of_rastrigins_critical_points_are_found():
    kinds = [point.kind for point in landscape("rastrigin").critical_points]
    assert [kinds.count(kind) for kind in (Kind.MINIMUM, Kind.SADDLE, Kind.MAXIMUM)] == [
        11 * 11,
        2 * 11 * 10,
        10 * 10,
    ]
