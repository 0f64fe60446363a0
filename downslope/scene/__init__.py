"""A preset, a file, a link and the command line all become one validated `Scene`."""

from downslope.scene.compare import Compare
from downslope.scene.formats import from_json, from_link, from_parameter, preset, to_json, to_link, to_parameter
from downslope.scene.ground import Ground
from downslope.scene.model import MAX_RUNNERS, MAX_STEPS, Goal, Scene
from downslope.scene.runner import Runner
from downslope.scene.view import Camera, View

__all__ = [
    "MAX_RUNNERS", "MAX_STEPS", "Camera", "Compare", "Goal", "Ground", "Runner", "Scene", "View", "from_json",
    "from_link",
    "from_parameter", "preset", "to_json", "to_link", "to_parameter",
]  # fmt: skip
