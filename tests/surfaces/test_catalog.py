"""Built-in surfaces against SymPy, from expressions written out separately here."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

from downslope.scene import Scene
from surfaces import Kind
from surfaces.catalog import TEST_FUNCTIONS

x, y = sp.symbols("x y", real=True)


def sigmoid(u):
    return 1 / (1 + sp.exp(-u))


# The expression, and its lowest minima in the domain.
EXPECTED = {
    "beale": ((1.5 - x + x * y) ** 2 + (2.25 - x + x * y**2) ** 2 + (2.625 - x + x * y**3) ** 2, [(3, 0.5)]),
    "long-valley": (5 * x**2 - y**2, []),
    "monkey-saddle": (x**3 - 3 * x * y**2, []),
    "rosenbrock": ((1 - x) ** 2 + 100 * (y - x**2) ** 2, [(1, 1)]),
    "saddle": (x**2 - y**2, []),
    "cliff": (5 * sigmoid(-20 * x) - 2 * sp.exp(-((x - 1.5) ** 2 + y**2) / 8), [(1.5, 0)]),
    "plateau": (1 - sp.exp(-(x**2 + 2 * y**2) / 2), [(0, 0)]),
}


def terrain(name, **dials):
    return Scene.checked({"surface": {"name": name, **dials}, "runners": ["sgd"]}).terrain


def test_every_surface_is_covered():
    assert set(EXPECTED) == {blueprint.name for blueprint in TEST_FUNCTIONS}


@pytest.mark.parametrize("name", EXPECTED)
def test_value_gradient_and_hessian(name):
    surface, expression = terrain(name), EXPECTED[name][0]
    gradient = [expression.diff(each) for each in (x, y)]
    hessian = [[part.diff(each).replace(sp.DiracDelta, lambda *_: 0) for each in (x, y)] for part in gradient]
    reference = sp.lambdify((x, y), [expression, gradient, hessian], "math", cse=True)
    points = np.random.default_rng(0).uniform(*np.transpose(surface.domain), size=(12, 2))
    for ours, theirs in zip(("value", "grad", "hess"), zip(*(reference(*p) for p in points), strict=True), strict=True):
        assert_allclose(np.moveaxis(getattr(surface.loss, ours)(points.T), -1, 0), theirs, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("name", [name for name, (_, minima) in EXPECTED.items() if minima is not None])
def test_lowest_minima_are_found(name):
    found = sorted((point.at for point in terrain(name).best_minima), key=lambda at: np.round(at, 3).tolist())
    assert_allclose(np.reshape(found, (-1, 2)), np.reshape(sorted(EXPECTED[name][1]), (-1, 2)), atol=1e-4)


@pytest.mark.parametrize("name", ["saddle", "long-valley", "monkey-saddle"])
def test_saddles_are_found_even_where_the_hessian_vanishes(name):
    assert [(point.at, point.kind) for point in terrain(name).critical_points] == [((0, 0), Kind.SADDLE)]
