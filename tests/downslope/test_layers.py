"""What import-linter cannot see: who calls whom, and how the package is found."""

import subprocess
import sys
from pathlib import Path

import pytest
from streamlit import net_util

import downslope
from downslope.engine.loop import Loop
from downslope.engine.pytorch import pytorch_code
from downslope.scene import Draft, Runner, preset
from downslope.surfaces import Landscape
from downslope.ui.serve import never_ask_for_our_address

ROOT = Path(__file__).parents[2]


def forbidden(*_arguments, **_options):
    raise AssertionError("This must not be called.")


def test_checking_a_scene_searches_nothing(monkeypatch):
    monkeypatch.setattr(Landscape, "__init__", forbidden)
    monkeypatch.setattr("downslope.scene.completion._first_domain", forbidden)
    Draft.checked({"surface": {"formula": "sin(3.21x) + y^2"}, "runners": ["adam"]})
    with pytest.raises(AssertionError):
        downslope.race({"surface": {"formula": "sin(3.21x) + y^2"}, "runners": ["adam"]})


@pytest.mark.parametrize("name", ["cliff", "stale-gradients", "network-order", "batch-size"])
def test_drawing_runs_no_optimizer(name, monkeypatch):
    race = downslope.race(preset(name).but(steps=12))
    monkeypatch.setattr(Loop, "__iter__", forbidden)
    assert race.show()["steps"] == 12 and race.file("png") and race.figure().frames


def test_a_students_own_modules_do_no_harm(tmp_path):
    for name in ("optimizers", "surfaces"):
        (tmp_path / f"{name}.py").write_text("MINE = True")
    code = f"""
import sys; sys.path.append({str(ROOT)!r})
import optimizers, downslope, surfaces
from downslope.optimizers import AdamW
assert optimizers.MINE and surfaces.MINE
downslope.race({{"surface": "bowl", "runners": [AdamW()]}})
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_server_never_asks_anyone_for_its_address(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: asked.append(url))
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip.__wrapped__)
    net_util.get_external_ip()
    assert asked, "Streamlit no longer asks this way"
    asked.clear()
    never_ask_for_our_address()
    assert net_util.get_external_ip() is None and not asked


def test_a_line_of_pytorch_names_what_it_leaves_out():
    runner = Runner.checked({"optimizer": "adam", "noise": 1, "average": "uniform", "clip": 2})
    assert pytorch_code(runner, 10).endswith("# Not included: noise, average")
