"""The scenes in which a method shines or fails. What is said of them comes from running them."""

from downslope.i18n import _
from downslope.optimizers import Demo, Optimizer
from downslope.races import Race
from downslope.scene import Scene


def demo_scene(kind: type[Optimizer], demo: Demo) -> Scene:
    return Scene.checked(
        {"surface": demo.surface, "runners": [{"optimizer": kind.name, **demo.own}, demo.rival], **demo.scene}
    )


def summary(race: Race) -> str:
    sentences = [
        (_("{name} never arrives.") if trace.arrival is None else _("{name} arrives at step {step}.")).format(
            name=_(runner.kind.title), step=trace.arrival
        )
        for runner, trace in zip(race.scene.runners, race.traces, strict=True)
    ]
    return " ".join(sentences)
