"""Links whose formula is now refused."""

import pytest

from downslope.errors import SceneError
from downslope.scene.formats import pack
from downslope.ui.state import ownership

OLD = {
    "surface": {"formula": "a = 2\nx/2y + a*y^2 + α*x^2", "a": 3, "α": 4},
    "start": [1, 2],
    "domain": [[-7, 7], [-6, 6]],
    "steps": 77,
    "goal": {"kind": "loss", "loss": 0.25},
    "runners": [{"optimizer": "adam", "lr": 0.123}],
}
MENDED = OLD["surface"]["formula"].replace("x/2y", "(x/2)y")


def test_all_its_other_settings_wait_for_the_mended_formula():
    scene, owned, fault = ownership.read_mendable_scene(pack(OLD))
    assert fault.typed == OLD["surface"]["formula"] and "two ways" in str(fault)
    mended = ownership.with_formula(scene, MENDED, owned)
    assert (
        mended
        == ownership.read_scene(pack(OLD | {"surface": OLD["surface"] | {"formula": MENDED}}))[0]
    )


def test_a_link_with_another_fault_too_is_refused():
    with pytest.raises(SceneError, match="two ways"):
        ownership.read_mendable_scene(pack(OLD | {"steps": -1}))
