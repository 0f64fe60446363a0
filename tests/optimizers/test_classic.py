"""Known facts, and the switches that PyTorch does not have."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from downslope.optimizers import OPTIMIZERS
from tests.helpers import run


@pytest.mark.parametrize(
    ("runner", "limit"),
    [
        ({"optimizer": "sgd"}, 2),
        ({"optimizer": "momentum", "momentum": 0.6}, 2 * 1.6),
        ({"optimizer": "nesterov", "momentum": 0.6}, 2 * 1.6 / 2.2),
        ({"optimizer": "nesterov", "momentum": 0.6, "lookahead": True}, 2 * 1.6 / 2.2),
    ],
)
def test_stable_exactly_below_the_limit(runner, limit):
    below, above = (
        run("0.1x^2 + 2y^2", runner | {"lr": share * limit / 4}, [1, 1], 3000)
        for share in (0.99, 1.01)
    )
    assert (below.outcome, above.outcome) == ("minimum", "diverged")


@pytest.mark.parametrize(
    ("corrected", "landing"), [(True, 0.9), (False, 1 - 0.1 * 0.1 / 0.001**0.5)]
)
def test_adams_first_step(corrected, landing):
    trace = run(
        "x^2 + y^2", {"optimizer": "adam", "lr": 0.1, "bias_correction": corrected}, [1, 1], 1
    )
    assert_allclose(trace.points[1], landing, atol=1e-7)


@pytest.mark.parametrize(("inside", "move"), [(False, 0.031523), (True, 0.009535)])
def test_rmsprops_epsilon(inside, move):
    runner = {"optimizer": "rmsprop", "lr": 0.01, "alpha": 0.9, "eps": 1e-6, "eps_in_sqrt": inside}
    assert_allclose(run("0.001(x + y)", runner, [0, 0], 1).points[1], -move, atol=1e-6)


def test_adagrads_epsilon_inside_the_root():
    runner = {"optimizer": "adagrad", "lr": 1, "eps": 16, "eps_in_sqrt": True}
    assert_allclose(
        run("3x + 3y", runner, [0, 0], 2).points[:, 0], [0, -3 / 5, -3 / 5 - 3 / 34**0.5]
    )


@pytest.mark.parametrize(
    ("lr", "end"), [(0.4, (-0.943467, -0.000073)), (0.6, (-0.387814, -1673.365109))]
)
def test_gradient_descent_on_a_narrow_bowl(lr, end):
    assert_allclose(
        run("0.1x^2 + 2y^2", {"optimizer": "sgd", "lr": lr}, [-5, -2], 20).points[-1],
        end,
        atol=1e-6,
    )


def test_pytorchs_nesterov_is_the_textbooks_look_ahead_point():
    runner = {"optimizer": "nesterov", "lr": 5e-4}
    textbook = run("rosenbrock", runner | {"lookahead": True}, steps=50).points
    ahead = textbook[1:] + 0.9 * np.diff(textbook, axis=0)
    assert_allclose(run("rosenbrock", runner, steps=50).points[1:], ahead, atol=1e-12)


def test_adadelta_can_average_the_scaled_step():
    runner = {"optimizer": "adadelta", "lr": 3, "rho": 0.5, "eps": 2, "lr_in_average": True}
    # g = 2. First v = 2 and the step is 3·√2/√4·2; then u = 9, v = 3 and it is 3·√11/√5·2.
    assert_allclose(
        -np.diff(run("2x + 2y", runner, [0, 0], 2).points[:, 0]), [3 * 2**0.5, 6 * (11 / 5) ** 0.5]
    )


def test_no_pytorch_class_is_named_for_a_run_that_it_would_not_repeat():
    plain = {"optimizer": "adadelta", "schedule": {"name": "exponential", "factor": 0.9}}
    scaled = plain | {"lr_in_average": True}
    ends = [run("rosenbrock", runner, steps=20).points[-1] for runner in (plain, scaled)]
    assert not np.allclose(*ends)
    assert OPTIMIZERS["adadelta"](lr=1, lr_in_average=True).in_pytorch() is None
    assert OPTIMIZERS["lbfgs"]().in_pytorch() is None
