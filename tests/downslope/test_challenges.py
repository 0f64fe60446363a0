from pathlib import Path

import pytest

import downslope
from downslope.scene import complete
from downslope.teaching.challenges import check_allowed, code_of, verdict

FIXTURES = Path(__file__).parents[1] / "fixtures"
SET = complete(
    {
        "surface": "bowl",
        "runners": [{"optimizer": "momentum", "lr": 0.001}],
        "challenge": {"steps": 80, "open": ["lr"]},
    }
)


def test_verdicts_are_reproduced_by_the_link():
    def judged(lr):
        return verdict(downslope.race(downslope.race(SET.with_runner(0, lr=lr)).link()))

    assert [judged(lr)[0] for lr in (1e-5, 0.002, 0.01, 1)] == [False, False, True, False]
    assert str(downslope.race(SET.with_runner(0, lr=0.002)).traces[0].arrival) in judged(0.002)[1]


def test_open_controls_and_looks_keep_the_code():
    answer = SET.with_runner(0, lr=0.01, label="Mine", color="#123456").with_view(mode="3d")
    assert code_of(answer) == code_of(SET)
    check_allowed(SET, answer)


@pytest.mark.parametrize(
    "cheat",
    [
        SET.with_runner(0, momentum=0.5),
        SET.with_runner(0, clip=1),
        SET.but(start=(0, 0)),
        SET.but(goal={"radius": 9}),
        SET.but(runners=["newton"]),
        SET.but(surface={"name": "bowl", "condition": 1}),
    ],
)
def test_locked_controls_are_refused_and_show_in_the_code(cheat):
    assert code_of(cheat) != code_of(SET)
    with pytest.raises(downslope.SceneError, match="does not allow"):
        check_allowed(SET, cheat)


def test_changing_the_terms_changes_the_code():
    terms = [{"steps": 40}, {"steps": 99}, {"steps": 40, "open": ["start"]}]
    assert len({code_of(SET.but(challenge=each)) for each in terms}) == 3


def test_a_code_that_was_handed_out_stays_the_same():
    assert code_of(downslope.race(FIXTURES / "v1/challenge.json").scene) == "1867-35BA"
