"""Methods that no deep-learning library has, against SciPy, linear algebra and known bounds."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

import downslope
from tests.helpers import rows, run

START = [-1.5, 2]
QUADRATIC = "3x^2 + 2x y + y^2 - x"  # its minimum is (0.25, −0.25)


@pytest.mark.parametrize("damping", [0, 7])
def test_newtons_step_is_a_linear_solve(damping):
    step = np.linalg.solve(
        optimize.rosen_hess(np.array(START)) + damping * np.eye(2), -optimize.rosen_der(START)
    )
    assert_allclose(
        run("rosenbrock", {"optimizer": "newton", "damping": damping}, START, 1).points[1],
        START + step,
    )


def test_on_a_quadratic_newton_takes_one_step_and_cg_two():
    assert_allclose(run(QUADRATIC, "newton", [3, 2], 1).points[1], [0.25, -0.25], atol=1e-14)
    points = run(QUADRATIC, {"optimizer": "cg", "c2": 1e-10}, [3, -1], 2).points
    assert np.linalg.norm(points[1] - [0.25, -0.25]) > 0.1
    assert_allclose(points[2], [0.25, -0.25], atol=1e-9)


def test_newton_jumps_to_a_saddle_and_the_saddle_free_form_leaves():
    assert run("saddle", "newton", [0.5, 0.25], 1).points[1].tolist() == [0, 0]
    assert run("saddle", "saddle-free-newton", [0.5, 0.25], 2).points.tolist() == [
        [0.5, 0.25],
        [0, 0.5],
        [0, 1],
    ]


@pytest.mark.parametrize(
    ("name", "theirs"), [("bfgs", "BFGS"), ("lbfgs", "L-BFGS-B"), ("cg", "CG")]
)
def test_rosenbrock_in_about_as_many_iterations_as_scipy(name, theirs):
    reference = optimize.minimize(optimize.rosen, START, jac=optimize.rosen_der, method=theirs)
    trace = run("rosenbrock", name, START, 200, goal={"radius": 1e-5})
    print(name, trace.arrival, reference.nit, trace.evaluations[trace.arrival], reference.nfev)
    assert trace.arrival <= 1.5 * reference.nit
    assert trace.evaluations[trace.arrival, 0] <= 2 * reference.nfev
    assert_allclose(trace.points[-1], reference.x, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "c2"),
    [("steepest", 0.1), ("cg", 0.1), ("bfgs", 0.9), ("lbfgs", 0.9), ("coordinate", 0.1)],
)
def test_every_step_meets_the_strong_wolfe_conditions(name, c2):
    points = run("rosenbrock", name, START, 15).points
    for before, after in pairwise(points):
        slopes = [optimize.rosen_der(p) @ (after - before) for p in (before, after)]
        assert optimize.rosen(after) <= optimize.rosen(before) + 1e-4 * slopes[0]
        assert abs(slopes[1]) <= c2 * abs(slopes[0]) * (1 + 1e-9)


def test_coordinate_descent_is_gauss_seidel():
    points = run(QUADRATIC, {"optimizer": "coordinate", "c2": 1e-9}, [3, 2], 3).points
    assert_allclose(points[1:], [[-0.5, 2], [-0.5, 0.5], [0, 0.5]], atol=1e-8)


@pytest.mark.parametrize("start", [START, [0, 1.2]])
def test_nelder_mead_follows_scipys_simplex(start):
    path, options = [], {"maxiter": 61, "xatol": 0, "fatol": 0}
    result = optimize.minimize(
        optimize.rosen,
        start,
        method="Nelder-Mead",
        callback=lambda p: path.append(p),
        options=options,
    )
    trace = run("rosenbrock", "nelder-mead", start, 60)
    assert_allclose(trace.points[1:], path, atol=1e-10)
    assert trace.evaluations[-1].tolist() == [result.nfev, 0, 0]


def test_annealing_accepts_at_the_metropolis_rate():
    """At a fixed temperature on x²/2 it samples a standard normal, and accepts (2/π)·arctan(2/σ) of
    its moves.
    """
    x = run("x^2/2", {"optimizer": "annealing", "cooling": 1, "spread": 2}, [0], 20_000).points[
        :, 0
    ]
    assert np.mean(np.diff(x) != 0) == pytest.approx(0.5, abs=0.015)
    assert x.var() == pytest.approx(1, abs=0.06)


def test_the_accelerated_method_follows_su_boyd_and_candes():
    runner = {"optimizer": "accelerated", "lr": 0.5}
    assert run("x^2/2", runner, [1], 3).points[1:, 0].tolist() == [0.5, 0.25, 0.09375]

    xs = [np.array(START)]
    y = xs[0]
    for k in range(1, 51):
        xs.append(y - 5e-4 * optimize.rosen_der(y))
        y = xs[k] + (k - 1) / (k + 2) * (xs[k] - xs[k - 1])
    assert_allclose(run("rosenbrock", runner | {"lr": 5e-4}, START, 50).points, xs, atol=1e-12)


def test_the_accelerated_method_keeps_its_bound_where_gradient_descent_does_not():
    bound = 2 * (3**2 + 1**2) / np.arange(1, 302) ** 2  # 2·L·distance² / (k + 1)², with L = 1
    fast, plain = (
        run("0.002x^2 + y^2/2", {"optimizer": name, "lr": 1}, [3, 1], 300)
        for name in ("accelerated", "sgd")
    )
    assert (fast.losses <= bound).all() and not (plain.losses <= bound).all()


def test_turning_the_bowl_costs_adagrad_its_advantage_and_sgd_nothing():
    def arrivals(runner):
        turned = [(0, [-4, 1]), (45, [-5 / 2**0.5, -3 / 2**0.5])]
        return [
            run({"name": "bowl", "condition": 100, "rotation": angle}, runner, start, 3000).arrival
            for angle, start in turned
        ]

    plain, adaptive = (
        arrivals({"optimizer": "sgd", "lr": 0.018}),
        arrivals({"optimizer": "adagrad", "lr": 1}),
    )
    assert plain[0] == plain[1]
    assert adaptive[0] < plain[0] / 4 and adaptive[1] > plain[1]


@pytest.mark.parametrize(
    ("formula", "name", "words"),
    [
        ("x + y^2", "newton", "singular"),
        ("5|y - x/2| + |x|", "steepest", "line search"),
        ("x^2 - y^2", "newton", "uphill"),
    ],
)
def test_trouble_is_explained_on_the_scoreboard(formula, name, words):
    race = downslope.race(
        {"surface": {"formula": formula}, "start": [-3.5, 1], "steps": 60, "runners": [name]}
    )
    assert words in rows(race)[0].reason


def test_a_line_search_backs_off_from_where_the_loss_is_undefined():
    assert run("x - ln(x) + y^2", "bfgs", [9, 1], 40).outcome == "minimum"


def test_evaluations_are_counted():
    counts = {
        name: run("beale", name, steps=20).evaluations[-1].tolist()
        for name in ("adam", "newton", "sophia", "annealing")
    }
    assert counts == {
        "adam": [0, 20, 0],
        "newton": [0, 20, 20],
        "sophia": [0, 20, 2],
        "annealing": [21, 0, 0],
    }
