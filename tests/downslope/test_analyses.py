"""Sweeps, tuning, basins, swarms and the league."""

import csv
import io
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import downslope
from downslope import Scene, SceneError
from downslope.analyses import tuning
from downslope.analyses.league import league, league_csv
from downslope.analyses.swarms import swarms
from downslope.analyses.sweeps import stability_boundary
from downslope.analyses.tuning import tune
from downslope.budget import OverBudget, time_budget
from downslope.engine import Run
from downslope.figures.basin_maps import basin_map
from downslope.figures.sensitivity import HeatMap
from downslope.scene import from_link, preset, to_link

BOWL = {"name": "bowl", "condition": 9}


def scene_of(surface, *runners, **fields):
    return Scene.checked({"surface": surface, "runners": runners, **fields})


def test_a_sweep_against_the_closed_form():
    rates = np.array([0.01, 0.1, 0.2, 0.23])
    result = downslope.sweep(scene_of(BOWL, "sgd", "newton", start=[1, 1], steps=30), lr=rates)
    assert_allclose(result.final_loss[0], ((1 - rates) ** 60 + 9 * (1 - 9 * rates) ** 60) / 2)
    assert result.final_loss.shape == (2, 4) and not result.final_loss[1].any()


def test_a_sweep_equals_single_races_even_where_they_blow_up():
    scene = preset("radford-beale").with_runner(1, noise=0.5, schedule="cosine")
    result = downslope.sweep(scene, lr=[0.001, 0.03, 5], clip=[3, 1e9])
    for runner, rate, clip in np.ndindex(result.final_loss.shape):
        settings = {"lr": result.values["lr"][rate], "clip": result.values["clip"][clip]}
        trace = downslope.race(scene.with_runner(runner, **settings)).traces[runner]
        assert (result.final_loss[runner, rate, clip], result.outcomes[runner, rate, clip]) == (
            trace.losses[-1],
            trace.outcome,
        )
    assert "diverged" in result.outcomes


@pytest.mark.parametrize(
    ("values", "words"),
    [({"lr": [-1]}, "lr: -1"), ({"lrr": [1]}, "“lr”"), ({"lr": ["a"]}, "list of numbers"), ({"lr": [np.nan]}, "number"),
     ({}, "combinations"), ({"lr": np.ones(600), "clip": np.ones(600)}, "262144")],
)  # fmt: skip
def test_bad_sweeps(values, words):
    with pytest.raises(SceneError, match=words):
        downslope.sweep("cliff", **values)


@pytest.mark.parametrize("name", ["momentum", "nesterov"])
def test_the_heat_map_agrees_with_the_stability_boundary(name):
    scene = scene_of({**BOWL, "rotation": 30}, name, steps=400)
    found = HeatMap.of(scene, HeatMap.choices(scene), 40)
    momenta, rates = found.result.values.values()
    limit = 2 * (1 + momenta) / 9 / (1 + 2 * momenta * (name == "nesterov"))
    figure = found.figure(downslope.figures.theme.LIGHT)
    assert_allclose(figure["data"][-1]["x"], limit)
    is_red, ratio = figure["data"][1]["z"] == 1, rates / limit[:, None]
    assert is_red[ratio > 1.02].all() and not is_red[ratio < 0.98].any()


@pytest.mark.parametrize("surface", ["rosenbrock", {"formula": "x^2 + y^2 + |x|"}, "saddle"])
def test_no_boundary_is_drawn_off_a_quadratic_bowl(surface):
    scene = scene_of(surface, "momentum")
    assert stability_boundary(Run.of(scene, scene.runners[0]), "momentum", np.array([0.5])) is None


def test_tuning_finds_the_textbook_optimum_and_spends_alike():
    result = tune(scene_of(BOWL, "sgd", "momentum", "newton", start=[3, 1], steps=40, compare={"measure": "loss"}))
    sgd, momentum, _ = result.results
    assert sgd.settings["lr"] == pytest.approx(2 / (1 + 9), rel=0.06)
    assert momentum.final_loss < sgd.final_loss / 100
    assert {each.trials for each in result.results} == {120} and not sgd.on_edge
    assert downslope.race(result.scene).traces[1].losses[-1] == momentum.final_loss


def test_with_no_minimum_tuning_ranks_by_escape_and_reports_the_edge():
    result = tune(scene_of({"formula": "1e-5x"}, "sgd", start=[0], steps=400, compare={"measure": "loss"}))
    assert (result.measure, result.results[0].on_edge) == ("steps", ["lr"])
    assert downslope.race(result.scene).traces[0].outcome == "escaped"


def test_with_noise_tuning_scores_over_several_seeds():
    result = tune(scene_of(BOWL, {"optimizer": "sgd", "noise": 1}, steps=60, seed=7, compare={"measure": "loss"}))
    losses = [downslope.race(result.scene.but(seed=seed)).traces[0].losses[-1] for seed in range(7, 12)]
    assert result.results[0].final_loss == pytest.approx(np.mean(losses)) and len(set(losses)) == 5


def test_out_of_time_nobody_gets_the_fine_search(monkeypatch):
    real = tuning.fine_search

    def slow_for_adam(run, *rest):
        if run.runner.optimizer == "adam":
            raise OverBudget("")
        return real(run, *rest)

    monkeypatch.setattr(tuning, "fine_search", slow_for_adam)
    result = tune(scene_of(BOWL, "sgd", "adam", steps=20))
    assert result.is_coarse and [each.trials for each in result.results] == [80, 80]


def test_basins_of_a_double_well():
    scene = scene_of({"formula": "(x^2-1)^2 + y^2"}, {"optimizer": "sgd", "lr": 0.03}, domain=[[-2, 2], [-1, 3]])
    found = downslope.basins(scene, size=9)
    assert (found.starts.shape, found.ends.shape) == ((9, 9, 2), (1, 9, 9, 2))
    assert_allclose(found.ends[0, ..., 0], np.sign(found.starts[..., 0]), atol=1e-6)
    assert (found.outcomes[0, :, 4] == "saddle").all()
    assert found.took[0, -1, 2] > found.took[0, 2, 2]
    labels = [each.label for each in basin_map(Run.of(scene, scene.runners[0]), 9).legend]
    assert sorted(labels) == ["At a saddle: 11%", "Lowest minimum (-1, 0): 44%", "Lowest minimum (1, 0): 44%"]


@pytest.mark.parametrize("name", ["himmelblau", "radford-saddle", "ackley"])
def test_every_cell_ends_as_its_own_race_does(name):
    scene = preset(name).with_runner(0, noise=0.3).but(steps=80)
    found = downslope.basins(scene, size=200)  # more than one chunk, so threads are used
    for row, column in np.random.default_rng(0).integers(200, size=(6, 2)):
        traces = downslope.race(scene.but(start=found.starts[row, column].tolist())).traces
        assert_array_equal(found.ends[:, row, column], [trace.points[-1] for trace in traces])
        assert found.outcomes[:, row, column].tolist() == [trace.outcome for trace in traces]


def test_basins_where_the_loss_is_undefined_or_has_one_variable():
    found = downslope.basins(
        scene_of({"formula": "x - ln(x)"}, {"optimizer": "sgd", "lr": 0.1}, domain=[[-2, 2], [0, 1]]), 4
    )
    assert found.outcomes[0].tolist() == [["undefined"] * 2 + ["minimum"] * 2] * 4


def test_too_large_a_map_is_refused():
    with pytest.raises(SceneError, match=r"size: 513 .* 512"):
        downslope.basins("cliff", size=513)


def test_long_work_reports_progress_and_can_be_stopped(monkeypatch):
    clock, shares = iter(np.arange(0, 1e6, 0.3)), []
    monkeypatch.setattr("downslope.budget.time.monotonic", lambda: next(clock) + 1e9)

    def stop_halfway(share):
        shares.append(share)
        if share > 0.6:
            raise InterruptedError

    with time_budget(1e12, stop_halfway), pytest.raises(InterruptedError):
        downslope.basins("cliff", size=16)
    assert shares == sorted(shares) and len(shares) > 20 and shares[-1] < 0.65


def test_each_dot_of_a_swarm_is_a_race_of_its_own():
    scene = scene_of(BOWL, {"optimizer": "adam", "lr": 0.1, "noise": 2}, steps=31, compare={"release": "seeds"})
    assert_array_equal(swarms(scene)[0].frames[..., 17], downslope.race(scene.but(seed=17)).traces[0].points)
    scene = preset("radford-saddle").but(compare={"count": 1000})
    swarm = swarms(scene)[1]
    trace = downslope.race(scene.but(start=swarm.frames[0, :, 3].tolist())).traces[1]
    assert swarm.stride > 1 and trace.stopped_early
    assert_array_equal(swarm.frames[[1, -1], :, 3], trace.points[[swarm.stride, -1]])


def test_the_league_includes_a_typed_loss_and_downloads():
    rounds = list(islice(league(scene_of({"formula": "-(-x^2 - 30y^2)"}, "sgd", "newton")), 3))
    assert rounds[0].ranks == [2, 1]
    table = list(csv.DictReader(io.StringIO(league_csv(rounds).decode())))
    assert [row["surface"] for row in table[::2]] == ["'-(-x^2 - 30y^2)", "beale", "long-valley"]
    assert float(table[1]["mean_steps"]) == 1


def test_the_tools_settings_travel_in_the_link():
    scene = preset("bowl").but(compare={"tool": "heat-map", "up": "eps", "runner": 2})
    assert HeatMap.choices(from_link(to_link(scene))) == (2, "lr", "eps")
