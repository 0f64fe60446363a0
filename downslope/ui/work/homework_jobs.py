"""What setting and marking a challenge ask of the workers."""

import base64

from downslope.analyses.races import run_race
from downslope.scene import Scene
from downslope.teaching.answers import read_answers
from downslope.teaching.challenges import verdict
from downslope.teaching.marking import Marks, mark


def is_solved(scene: Scene) -> bool:
    return verdict(run_race(scene))[0]


def marks(challenge: Scene, file: str) -> Marks:
    """`file` is in base64."""
    return mark(challenge, read_answers(base64.b64decode(file)))
