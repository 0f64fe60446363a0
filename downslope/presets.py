"""Ready-made scenes. They hold settings only: every outcome comes from running the rules."""

from typing import Any, NamedTuple

from downslope.i18n import N_

Fields = dict[str, Any]


class Preset(NamedTuple):
    title: str
    caption: str
    scene: Fields


def _runner(optimizer: str, lr: float, **settings: Any) -> Fields:
    return {"optimizer": optimizer, "lr": lr, **settings}


def _scene(surface: str, runners: list[Fields], **fields: Any) -> Fields:
    return {"surface": {"name": surface}, "runners": runners, **fields}


def _six(lr: float, adagrad: Fields, adadelta: Fields, rmsprop: Fields, momentum: float = 0.95) -> list[Fields]:
    """Radford's field. He published no settings: these were fitted to the markers in his frames."""
    return [
        _runner("sgd", lr),
        _runner("momentum", lr, momentum=momentum),
        _runner("nesterov", lr, momentum=momentum),
        {"optimizer": "adagrad", **adagrad},
        {"optimizer": "adadelta", "rho": 0.95, **adadelta},
        {"optimizer": "rmsprop", "alpha": 0.95, **rmsprop},
    ]


def _radford(surface: str, runners: list[Fields], **view: Any) -> Fields:
    colors = ["#ff0000", "#008000", "#bf00bf", "#0000ff", "#bfbf00", "#000000"]
    colored = [runner | {"color": color} for runner, color in zip(runners, colors, strict=True)]
    return _scene(surface, colored, view={"look": "radford", **view})


_VALLEY = _six(0.01, {"lr": 0.05, "eps": 1e-4}, {"lr": 1}, {"lr": 0.01, "eps": 1e-3})

PRESETS = {
    "radford-beale": Preset(
        N_("Beale"),
        N_("Momentum overshoots in wide loops, while the adaptive methods turn at once. "
           "A reconstruction of Alec Radford's animation."),
        _radford("beale", _six(0.001, {"lr": 1}, {"lr": 5, "lr_in_average": True}, {"lr": 0.075})),
    ),
    "radford-long-valley": Preset(
        N_("Long valley"),
        N_("The start is a millionth off the ridge. Who finds the way down first? "
           "A reconstruction of Alec Radford's animation."),
        _radford("long-valley", _VALLEY, mode="3d", camera={"elevation": 45, "azimuth": -135, "distance": 2.5}),
    ),
    "radford-saddle": Preset(
        N_("Monkey saddle"),
        N_("The ground is almost level near the middle, and SGD lingers there. "
           "A reconstruction of Alec Radford's animation."),
        _radford("monkey-saddle", _six(0.005, {"lr": 0.05}, {"lr": 1}, {"lr": 0.01}),
                 mode="3d", camera={"elevation": 30, "azimuth": -75}),
    ),
    "rosenbrock": Preset(
        N_("Rosenbrock"),
        N_("The valley is easy to find and slow to follow: it is narrow, curved and nearly level."),
        _scene("rosenbrock", [_runner("sgd", 0.001), _runner("momentum", 5e-4), _runner("nesterov", 5e-4),
                              _runner("rmsprop", 0.005), _runner("adam", 0.05)]),
    ),
    "saddle": Preset(
        N_("Saddle"),
        N_("The slope vanishes at a saddle, though it is no minimum. Start at y = 0 exactly, and nobody leaves."),
        _scene("saddle", _VALLEY, view={"mode": "3d", "camera": {"elevation": 35, "azimuth": -115}}),
    ),
    "cliff": Preset(
        N_("Cliff"),
        N_("One step lands on the face and throws SGD far away; clipping prevents it. "
           "From most starts nearby, SGD steps over the face unharmed."),
        _scene("cliff", [_runner("sgd", 0.5), _runner("sgd", 0.5, clip=0.5, label="SGD, clipped")]),
    ),
    "plateau": Preset(
        N_("Plateau"),
        N_("Out on the plateau the gradient is tiny. Methods that divide by its size walk on; the rest barely move."),
        _scene("plateau", [_runner("sgd", 0.1), _runner("momentum", 0.1), _runner("nesterov", 0.1),
                           _runner("adagrad", 0.3), _runner("adadelta", 1, rho=0.95), _runner("rmsprop", 0.03),
                           _runner("adam", 0.05)]),
    ),
}  # fmt: skip

DEFAULT_PRESET = "radford-beale"
