"""Every rule against paths recorded by `tests/record_references.py`."""

import ast
import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from downslope.engine.pytorch import pytorch_code
from downslope.scene import Runner
from tests.helpers import run

CASES = json.loads((Path(__file__).parents[1] / "fixtures/recorded_paths.json").read_text())


@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: f"{case['runner']['optimizer']}-{case['surface']}"
)
def test_path_matches_the_library(case):
    steps = [int(step) for step in case["points"]]
    trace = run(case["surface"], case["runner"], case["points"]["0"], steps[-1])
    assert_allclose(trace.points[steps], list(case["points"].values()), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(
    "case", [case for case in CASES if "calls" in case and case["surface"] == "rosenbrock"]
)
def test_the_pytorch_lines_on_screen_are_the_calls_that_were_recorded(case):
    statements = ast.parse(pytorch_code(Runner.checked(case["runner"]), 40)).body
    for statement, (name, settings) in zip(
        statements[: len(case["calls"])], case["calls"], strict=True
    ):
        shown = {
            keyword.arg: ast.literal_eval(keyword.value) for keyword in statement.value.keywords
        }
        assert statement.value.func.attr == name
        assert json.loads(json.dumps(shown)) == {
            key: settings[key] for key in settings.keys() - {"decoupled_weight_decay"}
        }
