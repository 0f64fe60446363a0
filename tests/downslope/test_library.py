"""Users' own rules and functions, and the example notebook."""

import math
from dataclasses import dataclass
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose

import downslope
from downslope.optimizers import OPTIMIZERS


@pytest.fixture(autouse=True)
def _forget_own_rules():
    yield
    OPTIMIZERS.pop("own", None)


def own_rule(factor):
    @dataclass(frozen=True)
    class Own(downslope.Optimizer):
        name = "own"
        lr: float = 0.1

        def step(self, f, p, state, t):
            return downslope.Step({"move": -factor * self.lr * f.grad(p)}, state)

    return Own


def test_a_rule_of_ones_own_can_be_redefined_but_not_replace_a_built_in():
    def end(runner):
        return (
            downslope.race({"surface": {"formula": "x^2"}, "start": [8], "steps": 1, "runners": [runner]})
            .traces[0]
            .points[1, 0]
        )

    assert [end(own_rule(factor)(lr=0.25)) for factor in (1, 2)] == [4, 0]
    with pytest.raises(ValueError, match="taken"):
        type("Mine", (downslope.Optimizer,), {"name": "adam"})


@pytest.mark.parametrize("gradient", [None, lambda x, y: (2 * x - 2 - 400 * x * (y - x**2), 200 * (y - x**2))])
def test_a_python_function_races_like_the_same_formula(gradient):
    surface = {"function": lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2, "gradient": gradient}
    scene = {"start": [-1.5, 2], "steps": 30, "runners": [{"optimizer": "adam", "lr": 0.05}, "newton"]}
    ours, typed = (downslope.race({"surface": each, **scene}) for each in (surface, "rosenbrock"))
    assert_allclose(ours.traces[0].points, typed.traces[0].points, atol=1e-9)
    assert ours.traces[1].outcome == "minimum"
    with pytest.raises(downslope.SceneError, match="as a formula"):
        ours.link()


def test_a_function_that_cannot_take_arrays_is_explained():
    with pytest.raises(downslope.SceneError, match=r"np\.vectorize"):
        downslope.race({"surface": lambda x, y: math.sin(x) + y, "runners": ["sgd"]})


def test_the_table():
    race = downslope.race("cliff")
    table = race.table()
    assert list(table.columns) == ["runner", "step", "x", "y", "loss"]
    assert np.array_equal(table[table.runner == "SGD"][["x", "y"]], race.traces[0].points)


def test_the_example_notebook_runs_and_shows_the_player():
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/your_own.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert "<iframe" in shown[1]["text/html"] and "signum" in shown[1]["text/plain"]
