"""Every rule against paths recorded by `tests/record_references.py`."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from tests.helpers import run

CASES = json.loads((Path(__file__).parents[1] / "fixtures/recorded_paths.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['runner']['optimizer']}-{case['surface']}")
def test_path_matches_the_library(case):
    steps = [int(step) for step in case["points"]]
    trace = run(case["surface"], case["runner"], case["points"]["0"], steps[-1])
    assert_allclose(trace.points[steps], list(case["points"].values()), rtol=1e-9, atol=1e-9)
