"""Muon on a network, against what `tests/record_references.py` recorded of Optax."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from downslope.engine import Run, trace_of
from downslope.scene import complete
from downslope.surfaces import Dataset, Network

CASES = json.loads((Path(__file__).parents[1] / "fixtures/recorded_muon.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case["settings"]))
def test_matrices_and_biases_take_optaxs_steps(case):
    data = Dataset(np.array(case["inputs"]), np.array(case["targets"]), np.zeros(12))
    runner = {"optimizer": "muon", **case["settings"]}
    scene = complete({"surface": "network", "runners": [runner], "steps": 20})
    network = Network((2, 4, 3, 1), "tanh", data, data)
    run = replace(Run.of(scene, scene.runners[0]), problem=network, start=tuple(case["start"]))
    assert_allclose(trace_of(run).result, case["end"], atol=1e-9)


def test_the_blocks_of_a_normalised_network_fill_its_vector():
    surface = {"name": "network", "layers": 1, "units": 3}
    network = complete({"surface": surface, "runners": ["muon"]}).problem.with_batch_norm()
    assert network.blocks == ((2, 3), (3,), (3,), (3, 1), (1,))
    assert sum(map(math.prod, network.blocks)) == network.dimension
