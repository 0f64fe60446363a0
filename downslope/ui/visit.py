"""One visitor's scene, kept in step with the address bar. The link is the only lasting state."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from downslope.budget import OverBudget, time_budget
from downslope.errors import SceneError
from downslope.i18n import N_
from downslope.presets import DEFAULT_PRESET
from downslope.races import Race, race
from downslope.scene import Scene, from_parameter, preset, to_parameter

SECONDS_ALLOWED = 10
PAGE = "page"  # the key of a problem that belongs to no widget


class Problem(NamedTuple):
    error: SceneError
    typed: Any = None  # stays in the widget, so that nothing is lost
    preface: str = ""


@dataclass
class Visit:
    scene: Scene
    last_good: Scene
    epoch: str = field(default_factory=secrets.token_hex)
    problems: dict[str, Problem] = field(default_factory=dict)
    address: str | None = None  # the `scene` parameter as last read or written
    holds_address: bool = False  # a broken link stays for the visitor to see; a drag is written when it ends
    is_bound_for_race: bool = False
    ack: str = ""
    picked: int = 0
    playhead: int = 0  # known only while a step is laid open

    def open(self, scene: Scene) -> None:
        """Another scene altogether: playback starts again."""
        self.scene, self.epoch, self.picked = (
            scene,
            secrets.token_hex(),
            min(scene.view.anatomy or 0, len(scene.runners) - 1),
        )
        self.playhead = scene.view.paused_at or 0
        self.problems, self.holds_address = {}, False

    def attempt(self, key: str, change: Callable[[Scene], Scene], typed: Any = None, *, anew: bool = False) -> None:
        """Change the scene, or keep it and note why not."""
        try:
            with time_budget(SECONDS_ALLOWED):
                scene = change(self.scene)
        except SceneError as error:
            self.problems[key] = Problem(error, typed)
            return
        if anew:
            self.open(scene)
        self.scene, self.holds_address = scene, False
        self.picked = min(self.picked, len(scene.runners) - 1)
        for solved in (key, PAGE):
            self.problems.pop(solved, None)

    def open_in_race(self, change: Callable[[Scene], Scene]) -> None:
        self.attempt(PAGE, change, anew=True)
        self.is_bound_for_race = PAGE not in self.problems


def get() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit(preset(DEFAULT_PRESET), preset(DEFAULT_PRESET))
    visit: Visit = st.session_state["visit"]
    return visit


def current_race() -> Race:
    """Follow the address bar if it has changed, and run the scene."""
    visit = get()
    if visit.is_bound_for_race:
        visit.is_bound_for_race = False
        st.switch_page("pages/race.py")
    linked = st.query_params.get("scene")
    if linked is not None and linked != visit.address:
        visit.address = linked
        try:
            visit.open(from_parameter(linked))
        except SceneError as error:
            preface = N_("The link could not be opened, so this is another scene.")
            visit.problems[PAGE], visit.holds_address = Problem(error, preface=preface), True
    try:
        with time_budget(SECONDS_ALLOWED):
            result = race(visit.scene)
    except OverBudget as error:
        visit.problems[PAGE] = Problem(error, preface=N_("This is the last scene that could be computed."))
        visit.holds_address = True
        result = race(visit.last_good)
    visit.scene = visit.last_good = result.scene
    visit.picked = min(visit.picked, len(result.scene.runners) - 1)
    return result


def write_address() -> None:
    """Called when the page is done: a new address keeps the browser busy, and the picture should not wait."""
    visit = get()
    if not visit.holds_address and (parameter := to_parameter(visit.scene)) != st.query_params.get("scene"):
        st.query_params["scene"] = visit.address = parameter
