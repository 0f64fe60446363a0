"""Line searches and the trust region, against the textbooks and SciPy."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize

import downslope
from downslope.analyses.first_rates import with_new_runner
from downslope.analyses.sweeps import continuous_settings
from downslope.analyses.tuning import tune
from downslope.engine import Run, run_many
from downslope.engine.anatomy import anatomy_of
from downslope.optimizers import SCHEDULES, in_numbers
from downslope.scene import complete
from downslope.teaching.challenges import code_of
from tests.helpers import run

METHODS = ["steepest", "newton", "saddle-free-newton", "cg", "bfgs", "lbfgs", "coordinate"]
SEARCHES = ["wolfe", "backtracking", "exact"]
BARRIER = "10x + y - ln(x) - ln(y)"  # its minimum is (0.1, 1)


def searching(name, search, **settings):
    return {"optimizer": name, "line_search": search, **settings}


def scene_of(*runners, surface="rosenbrock", **fields):
    return complete({"surface": surface, "runners": runners, **fields})


def steps_of(runner, **fields):
    scene = scene_of(runner, **fields)
    return anatomy_of(Run.of(scene, scene.runners[0]))


def steps_until_flat(trace):
    is_flat = np.linalg.norm(optimize.rosen_der(trace.points.T), axis=0) <= 1e-5
    return is_flat.argmax() if is_flat.any() else None


@pytest.mark.parametrize(("start", "steps"), [([1.2, 1.2], 7), ([-1.2, 1], 21)])
def test_nocedal_and_wrights_exercise_3_1(start, steps):
    newton = run("rosenbrock", searching("newton", "backtracking"), start, 30)
    assert steps_until_flat(newton) == steps


def test_backtracking_is_the_textbooks_loop():
    runner = searching("steepest", "backtracking", first_step=0.7, shrink=0.8, c1=0.3)
    p = np.array([-1.2, 1])
    for anatomy in steps_of(runner, start=p.tolist(), steps=20):
        g, trials = optimize.rosen_der(p), [0.7]
        while optimize.rosen(p - trials[-1] * g) > optimize.rosen(p) - 0.3 * trials[-1] * g @ g:
            trials.append(0.8 * trials[-1])
        p = p - trials[-1] * g
        assert_allclose(anatomy.step.terms["trials"], trials)
        assert_allclose(anatomy.after, p, rtol=1e-10)


@pytest.mark.parametrize("search", SEARCHES)
def test_newton_backs_out_of_a_log_barrier(search):
    assert run(BARRIER, "newton", [3, 4], 30).outcome == "undefined"
    assert_allclose(run(BARRIER, searching("newton", search), [3, 4], 30).points[-1], [0.1, 1])


@pytest.mark.parametrize("gamma", [2, 10, 1000])
def test_boyd_and_vandenberghes_zigzag(gamma):
    trace = run(f"(x^2 + {gamma}y^2)/2", searching("steepest", "exact"), [gamma, 1], 15)
    r, k = (gamma - 1) / (gamma + 1), np.arange(16)
    assert_allclose(trace.points, np.c_[gamma * r**k, (-r) ** k], rtol=1e-9)


@pytest.mark.parametrize("name", METHODS)
def test_an_exact_search_ends_where_the_line_is_level(name):
    points = run("rosenbrock", searching(name, "exact"), [-1.2, 1], 8).points
    for before, after in pairwise(points):
        first, last = (optimize.rosen_der(p) @ (after - before) for p in (before, after))
        assert abs(last) <= 1e-9 * abs(first)
        assert optimize.rosen(after) < optimize.rosen(before)


@pytest.mark.parametrize("name", ["cg", "bfgs", "lbfgs"])
def test_with_an_exact_search_a_quadratic_takes_two_steps(name):
    trace = run("3x^2 + 2x y + y^2 - x", searching(name, "exact"), [3, -1], 2)
    assert_allclose(trace.points[2], [0.25, -0.25], atol=1e-10)


def test_a_wolfe_search_heeds_c1():
    points = run("rosenbrock", searching("bfgs", "wolfe", c1=0.45), steps=15).points
    for before, after in pairwise(points):
        promised = optimize.rosen_der(before) @ (after - before)
        assert optimize.rosen(after) <= optimize.rosen(before) + 0.45 * promised


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("name", METHODS)
def test_every_direction_works_with_every_search(name, search):
    scene = scene_of(searching(name, search), surface="himmelblau", steps=40)
    alone = downslope.race(scene).traces[0]
    assert alone.outcome == "minimum" or (name, alone.outcome) == ("newton", "saddle")
    assert (np.diff(alone.losses) <= 0).all()

    race = Run.of(scene, scene.runners[0])
    starts = np.c_[scene.start, (4, 4), (3, 2), (0, 0)]
    assert_array_equal(run_many(race, starts, keep=range(41)).kept[..., 0], alone.points)
    first = anatomy_of(race)[0]
    assert first.step.terms["alpha"] in first.step.terms["trials"]
    assert "$" not in in_numbers(first.optimizer, first.values)


def test_newton_with_a_rate():
    trace = run("x cos(0.15π x)", {"optimizer": "newton", "lr": 0.5}, [10], 10)
    assert trace.points[-1, 0] == pytest.approx(7.2699, abs=5e-5)


def test_a_new_newton_takes_whole_steps_and_is_tuned_by_its_damping():
    scene = with_new_runner(scene_of("sgd", steps=40), "newton")
    assert scene.runners[1].optimizer.lr == 1
    tuning = tune(scene.but(runners=["newton", searching("newton", "backtracking")]))
    assert [list(result.settings) for result in tuning.results] == [["damping"]] * 2
    assert all(result.score.arrived for result in tuning.results)


def test_only_settings_that_have_an_effect_are_searched():
    scene = scene_of(*(searching("cg", search) for search in SEARCHES), surface="bowl", steps=10)
    offered = [list(continuous_settings(runner)) for runner in scene.runners[:2]]
    assert offered == [["c2", "c1"], ["first_step", "shrink", "c1"]]
    assert tune(scene).results[2].score.steps == 2
    labels = [runner.look.label for runner in scene.runners]
    assert labels == ["Wolfe search", "backtracking", "exact search"]


@pytest.mark.parametrize(
    ("runner", "field"),
    [(searching("bfgs", "none"), "line_search"), (searching("newton", "wolfe", noise=1), "noise")],
)
def test_what_a_search_cannot_do_is_refused(runner, field):
    with pytest.raises(downslope.SceneError, match=field):
        scene_of(runner)


def test_new_settings_change_a_challenges_code_only_once_they_are_used():
    scene = scene_of("newton", "cg", "lbfgs", challenge={"steps": 30, "open": ["start"]})
    assert code_of(scene) == "7EB8-3250"  # from before they had these settings
    assert code_of(scene.with_runner(0, lr=0.5)) != code_of(scene)
    assert code_of(scene.with_runner(1, line_search="exact")) != code_of(scene)


@pytest.mark.parametrize("start", [[-1.2, 1], [-1.5, 2], [2, -1]])
@pytest.mark.parametrize(
    "settings", [{}, {"initial_trust_radius": 0.05, "max_trust_radius": 0.3, "eta": 0.05}]
)
def test_the_trust_region_follows_scipys_dogleg(start, settings):
    path = optimize.minimize(
        optimize.rosen,
        start,
        method="dogleg",
        jac=optimize.rosen_der,
        hess=optimize.rosen_hess,
        options={"return_all": True, "gtol": 1e-9, **settings},
    ).allvecs
    trace = run("rosenbrock", {"optimizer": "trust-region", **settings}, start, len(path) - 1)
    assert len(path) > 10
    assert_allclose(trace.points, path, atol=1e-9)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ([0.3, 0.4], [-0.3, 1.2]),  # the curvature along the gradient is negative: to the edge
        ([0.2, 0.1], [-2 / 15, 4 / 15]),  # it is positive: gᵀg / gᵀHg = 5/6 of the gradient
    ],
)
def test_at_a_saddle_it_takes_the_cauchy_point(start, end):
    assert_allclose(run("saddle", "trust-region", start, 1).points[1], end)


def test_the_trust_region_shrinks_from_a_hole_and_rests_on_a_minimum():
    trace = run(BARRIER, {"optimizer": "trust-region", "initial_trust_radius": 50}, [3, 4], 600)
    assert_allclose(trace.points[-1], [0.1, 1])
    assert run("x^2", "trust-region", [0], 5).points.tolist() == [[0, 0]] * 6


def test_the_circle_is_that_of_the_step():
    for anatomy in steps_of("trust-region", steps=8):
        circle = np.array(anatomy.step.probes["trust region"])
        assert_allclose(np.linalg.norm(circle - anatomy.before, axis=1), anatomy.state["r"])


def test_polynomial_decay():
    assert_allclose(SCHEDULES["polynomial"]().shares(81)[[0, 30, 80]], [1, 1 / 2, 1 / 3])
