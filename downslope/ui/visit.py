"""One visitor's scene, kept in step with the address bar. The link is the only lasting state."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from downslope.budget import OverBudget, time_budget
from downslope.challenges import check_allowed
from downslope.errors import SceneError
from downslope.i18n import N_, _
from downslope.presets import DEFAULT_NETWORK, DEFAULT_PRESET
from downslope.races import Race, race
from downslope.scene import Scene, from_parameter, preset, to_parameter
from downslope.ui.progress import SECONDS_ALLOWED, with_progress

PAGE = "page"  # the key of a problem that belongs to no widget


class Problem(NamedTuple):
    error: SceneError
    typed: Any = None  # stays in the widget, so that nothing is lost
    preface: str = ""


@dataclass
class Visit:
    scene: Scene
    epoch: str = field(default_factory=secrets.token_hex)
    problems: dict[str, Problem] = field(default_factory=dict)
    address: str | None = None  # the `scene` parameter as last read or written
    holds_address: bool = False  # a broken link stays for the visitor to see; a drag is written when it ends
    wants_player: bool = False  # the page for this kind of scene should open
    parked: dict[bool, Scene] = field(default_factory=dict)  # the last scene of each kind, by whether it is a network
    ack: str = ""
    picked: int = 0
    playhead: int = 0  # known only while a step is laid open

    def open(self, scene: Scene) -> None:
        """Another scene altogether: playback starts again."""
        self.scene, self.epoch = scene, secrets.token_hex()
        self.picked = min(scene.view.anatomy or 0, len(scene.runners) - 1)
        self.playhead = scene.view.paused_at or 0
        self.problems, self.holds_address = {}, False

    def attempt(self, key: str, change: Callable[[Scene], Scene], typed: Any = None, *, anew: bool = False) -> None:
        """Change the scene, or keep it and note why not."""
        try:
            with time_budget(SECONDS_ALLOWED):
                scene = change(self.scene)
            if key != "upload":  # a file is another scene, not a move in this one
                check_allowed(self.scene, scene)
        except SceneError as error:
            self.problems[key] = Problem(error, typed)
            return
        if anew:
            self.wants_player = scene.surface.is_network != self.scene.surface.is_network
            self.open(scene)
        self.scene, self.holds_address = scene, False
        self.picked = min(self.picked, len(scene.runners) - 1)
        for solved in (key, PAGE):
            self.problems.pop(solved, None)

    def last_good(self, network: bool) -> Scene:
        return self.parked.get(network) or preset(DEFAULT_NETWORK if network else DEFAULT_PRESET)


def get() -> Visit:
    """That of the page's desk (see `shell.enter`)."""
    visits: dict[str, Visit] = st.session_state.setdefault("visits", {})
    return visits.setdefault(st.session_state["desk"], Visit(preset(DEFAULT_PRESET)))


def current_race(network: bool = False, follows_address: bool = True) -> Race:
    """Follow the address bar if it has changed, and run the scene. `network` is the kind that this page shows."""
    visit = get()
    if follows_address:
        _follow_address(visit, network)
    if visit.wants_player:
        visit.wants_player = False
        page = "pages/network.py" if visit.scene.surface.is_network else "pages/race.py"
        kept = {name: value for name, value in st.query_params.items() if name in ("lang", "present")}
        visit.address = to_parameter(visit.scene)
        st.switch_page(page, query_params=kept | {"scene": visit.address})
    if visit.scene.surface.is_network != network:
        unresolved = visit.problems, visit.holds_address
        visit.open(visit.last_good(network))
        visit.problems, visit.holds_address = unresolved

    def go_back() -> None:
        visit.scene = visit.last_good(network)

    try:
        with with_progress(st.empty(), _("Training…") if network else _("Racing…"), on_stop=go_back):
            result = race(visit.scene)
    except OverBudget as error:
        visit.problems[PAGE] = Problem(error, preface=N_("This is the last scene that could be computed."))
        visit.holds_address = True
        result = race(visit.last_good(network))
    visit.scene = visit.parked[network] = result.scene
    visit.picked = min(visit.picked, len(result.scene.runners) - 1)
    return result


def _follow_address(visit: Visit, network: bool) -> None:
    linked = st.query_params.get("scene")
    if linked is None or linked == visit.address:
        return
    visit.address = linked
    try:
        with time_budget(SECONDS_ALLOWED):
            visit.open(from_parameter(linked))
        visit.wants_player = visit.scene.surface.is_network != network
    except SceneError as error:
        preface = N_("The link could not be opened, so this is another scene.")
        visit.problems[PAGE], visit.holds_address = Problem(error, preface=preface), True


def write_address() -> None:
    """Called when the page is done: a new address keeps the browser busy, and the picture should not wait."""
    visit = get()
    if not visit.holds_address and (parameter := to_parameter(visit.scene)) != st.query_params.get("scene"):
        st.query_params["scene"] = visit.address = parameter
