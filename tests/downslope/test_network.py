import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import downslope
from downslope import Scene, SceneError
from downslope.analyses.first_rates import with_new_runner
from downslope.engine import Run, Walk
from downslope.network.show import network_show
from downslope.network.training import insight, train
from downslope.optimizers import OPTIMIZERS
from downslope.player.wire import to_bytes
from downslope.scene import preset
from downslope.surfaces import PENALTIES, Dataset, Network
from surfaces.initialisers import first_weights

RECORDED = json.loads((Path(__file__).parents[1] / "fixtures/recorded_networks.json").read_text())


def scene_of(*runners, steps=20, **dials):
    return Scene.checked({"surface": {"name": "network", **dials}, "runners": runners, "steps": steps})


def trainings(name, seed):
    scene = preset(name)
    scene = scene.but(seed=seed, surface=scene.surface.but(data_seed=seed))
    return [train(Run.of(scene, runner)) for runner in scene.runners]


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['activation']}-{case['batch_norm']}")
def test_loss_gradient_and_fifty_steps_of_adam_against_pytorch(case):
    inputs, targets, start = np.array(case["inputs"]), 2 * np.array(case["classes"]) - 1, np.array(case["start"])
    plain = Network((2, 3, 3, 1), case["activation"], inputs, targets)
    network = plain.fresh(case["batch_norm"])
    assert_allclose([network.value(start), *network.grad(start)], [case["loss"], *case["gradient"]], atol=1e-12)

    scene = scene_of({"optimizer": "adam", "lr": 0.02, "batch": 4, "order": "curriculum"}, steps=50)
    network, data = plain.fresh(case["batch_norm"]), Dataset(inputs, targets, difficulty=np.argsort(case["order"]))
    run = Run.of(scene, scene.runners[0])
    *_, (end, _) = Walk(replace(run, surface=replace(run.surface, loss=network, data=data)), start)
    assert_allclose(end, case["end"], atol=1e-8, rtol=0)
    outputs = network.forward(network.layers(end), inputs, evaluating=True).outputs
    assert PENALTIES["logistic"].value(outputs, targets).mean() == pytest.approx(case["evaluated"], abs=1e-8)


def test_each_initialiser_has_its_defining_property():
    def weights(name, m=300, n=100):
        return first_weights(name, np.random.default_rng(0), m, n, 7)

    assert not weights("zeros").any()
    assert_allclose([weights(name).std() for name in ("small", "large", "he")], [0.01, 2, (2 / 300) ** 0.5], rtol=0.02)
    assert_allclose([np.abs(weights("glorot")).max(), weights("glorot").var()], [(6 / 400) ** 0.5, 2 / 400], rtol=0.02)
    tall, wide = weights("orthogonal"), weights("orthogonal", 2, 8)
    assert_allclose(tall.T @ tall, np.eye(100), atol=1e-12)
    assert_allclose(wide @ wide.T, np.eye(2), atol=1e-12)
    assert (np.count_nonzero(weights("sparse"), axis=0) == 7).all() and weights("sparse").any(axis=1).sum() > 200


def test_runners_share_first_weights_and_batches():
    shared = {"lr": 0.1, "batch": 8}
    a, b = downslope.race(
        scene_of({"optimizer": "sgd", **shared}, {"optimizer": "momentum", "momentum": 0, **shared})
    ).traces
    assert_array_equal(a.training.weights, b.training.weights)


@pytest.mark.parametrize("seed", range(3))
def test_a_deep_network_fails_from_small_weights_and_trains_otherwise(seed):
    small, *others = trainings("network-deep", seed)
    assert small.outcome == "flat" and small.accuracies[-1, 1] < 0.6
    assert all(each.accuracies[-30:, 1].max() > 0.85 for each in others)


def test_the_layers_show_why():
    scene = preset("network-deep")
    small, _, orthogonal, _ = (insight(Run.of(scene, runner)) for runner in scene.runners)
    assert small.spreads[0, -1] < 1e-10 and small.gradients[0, 0] < 1e-10
    assert orthogonal.spreads[0, -1] > 0.05 and orthogonal.gradients[0, 0] > 0.01


@pytest.mark.parametrize("seed", range(3))
def test_early_stopping_catches_overfitting_and_keeps_the_best_weights(seed):
    free, stopped = trainings("network-overfit", seed)
    best = free.losses[: stopped.steps + 1, 1].argmin()
    assert (stopped.kept_step, stopped.steps) == (best, best + 60)
    assert free.losses[-1, 1] > 1.5 * stopped.losses[best, 1] and free.losses[-1, 0] < stopped.losses[best, 0]
    assert_allclose(stopped.weights, free.path[best], atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_sorted_batches_do_worse_than_shuffled(seed):
    shuffled, ordered = trainings("network-order", seed)
    assert ordered.losses[-80:, 0].mean() > 1.5 * shuffled.losses[-80:, 0].mean()


def test_the_plane_holds_the_stated_share_of_the_variance():
    race = downslope.race(scene_of({"optimizer": "adam", "lr": 0.1}, {"optimizer": "sgd", "lr": 1}, steps=39))
    weights = np.vstack([trace.training.path for trace in race.traces])
    variances = np.linalg.eigvalsh(np.cov(weights.T))[::-1]
    flat, traces = race.drawn()
    assert_allclose(flat.plane.shares, variances[:2] / variances.sum(), rtol=1e-4)
    assert_allclose(np.vstack([trace.points for trace in traces]).var(axis=0, ddof=1), variances[:2], rtol=1e-4)
    assert f"{flat.plane.shares[0]:.0%}" in flat.terrain.axes[0]


@pytest.mark.parametrize("name", [name for name, kind in OPTIMIZERS.items() if kind.fits_networks])
def test_every_offered_method_trains(name):
    scene = with_new_runner(scene_of("sgd", steps=60, samples=40), name)
    losses = downslope.race(scene).traces[1].losses
    assert losses[-1] < 0.9 * losses[0]


@pytest.mark.parametrize(
    "runner", [{"lr": 1e9}, {"lr": 300}, {"init": "zeros"}, {"batch_norm": True, "lr": 1e9}], ids=str
)
def test_a_diverged_or_dead_network_is_reported_and_still_drawn(runner):
    race = downslope.race(scene_of({"optimizer": "momentum", **runner}, activation="relu"))
    assert race.traces[0].outcome == ("flat" if "init" in runner else "diverged")
    assert to_bytes(network_show(race)) and race.figure().frames


@pytest.mark.parametrize(
    ("runner", "fields", "words"),
    [("sgd", {"layers": 11}, "layers: 11 .* 10"), ("sgd", {"units": 33}, "units"), ("sgd", {"steps": 3001}, "3000"),
     ("newton", {}, "Hessian"), ("sgd", {"data": "spirals"}, "“spiral”")],
)  # fmt: skip
def test_what_does_not_fit_is_refused(runner, fields, words):
    with pytest.raises(SceneError, match=words):
        scene_of(runner, **fields)
