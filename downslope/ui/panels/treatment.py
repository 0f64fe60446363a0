"""A runner's settings beyond its rule. Each is offered only where it makes sense."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from downslope.engine.minibatches import ORDERS
from downslope.i18n import N_, _
from downslope.optimizers import knobs
from downslope.scene import Runner, Scene
from downslope.schedules import SCHEDULES
from downslope.surfaces import INITIALISERS
from downslope.ui import widgets

Setter = Callable[[str], widgets.Apply]  # for a field of the runner


def controls(scene: Scene, runner: Runner, key: str, setter: Setter) -> None:
    is_network = scene.surface.is_network
    if scene.surface.examples and runner.kind.follows_gradient:
        _batches(runner, key, setter, scene.surface.examples)
    if is_network:
        _network(runner, key, setter)
    if runner.has_rate and (section := widgets.section(_("Schedule"), "schedule")):
        with section:
            _schedule(runner, key, setter)
    if runner.kind.follows_gradient and (section := widgets.section(_("Noise, clipping and decay"), "gradient")):
        with section:
            _gradient(runner, key, setter, () if is_network else scene.terrain.axes)
    if not is_network and (section := widgets.section(_("Polyak averaging"), "averaging")):
        with section:
            _averaging(runner, key, setter)


def _schedule(runner: Runner, key: str, setter: Setter) -> None:
    current = runner.schedule
    titles = {"": N_("None")} | {name: kind.title for name, kind in SCHEDULES.items()}
    widgets.menu(
        _("Schedule"), f"{key}-schedule", current.name if current else "", titles,
        lambda scene, name: setter("schedule")(scene, name or None),
    )  # fmt: skip
    if current:

        def change(name: str) -> widgets.Apply:
            return lambda scene, value: setter("schedule")(scene, current.but(**{name: value}))

        for name, knob in reversed(knobs(SCHEDULES[current.name]).items()):
            widgets.dial(
                _(knob.title), f"{key}-schedule-{name}", current.settings[name], knob.usual, knob.scale, change(name)
            )


def _gradient(runner: Runner, key: str, setter: Setter, axes: tuple[str, ...]) -> None:
    def biased(axis: int) -> widgets.Apply:
        return lambda scene, value: setter("bias")(scene, (*runner.bias[:axis], value, *runner.bias[axis + 1 :]))

    noise: list[Any] = [(_("Noise σ"), runner.noise, setter("noise"))]
    noise.append((_("Fading as 1/t to the power"), runner.noise_decay, setter("noise_decay")))
    widgets.numbers(f"{key}-noise", noise)
    widgets.numbers(
        f"{key}-bias",
        [(_("Bias in {axis}").format(axis=name), runner.bias[n], biased(n)) for n, name in enumerate(axes)],
    )
    widgets.number(_("Clip at"), f"{key}-clip", runner.clip, setter("clip"), placeholder=_("off"))
    if runner.clip:
        titles = {"norm": _("By norm"), "value": _("By value")}
        widgets.choice(
            _("Clipping"), f"{key}-clip-by", runner.clip_by, titles, setter("clip_by"), label_visibility="collapsed"
        )
    if "weight_decay" not in runner.hyperparameters:
        widgets.number(_("Weight decay"), f"{key}-weight_decay", runner.weight_decay, setter("weight_decay"))


def _averaging(runner: Runner, key: str, setter: Setter) -> None:
    titles = {"": _("None"), "uniform": _("Uniform"), "exponential": _("Exponential")}
    widgets.choice(_("Also draw the average of its points"), f"{key}-average", runner.average or "", titles,
                   lambda scene, kind: setter("average")(scene, kind or None))  # fmt: skip
    if runner.average == "exponential":
        widgets.dial(
            _("Decay"), f"{key}-average-decay", runner.average_decay, (0, 0.999), "linear", setter("average_decay")
        )


def _batches(runner: Runner, key: str, setter: Setter, examples: int) -> None:
    size = min(runner.batch or examples, examples)
    widgets.dial(_("Batch size"), f"{key}-batch", size, (1, examples), "count",
                 lambda scene, value: setter("batch")(scene, None if value == examples else value))  # fmt: skip
    if size < examples:
        widgets.menu(_("Order of the examples"), f"{key}-order", runner.order, ORDERS, setter("order"))


def _network(runner: Runner, key: str, setter: Setter) -> None:
    widgets.menu(_("First weights"), f"{key}-init", runner.init, INITIALISERS, setter("init"))
    if runner.init == "sparse":
        widgets.dial(
            _("Non-zero weights of each unit"), f"{key}-nonzero", runner.nonzero, (1, 32), "count", setter("nonzero")
        )
    widgets.bound(st.toggle, _("Batch normalisation"), f"{key}-batch-norm", runner.batch_norm, setter("batch_norm"))
    widgets.number(
        _("Stop early, with a patience of"),
        f"{key}-patience",
        runner.patience,
        setter("patience"),
        placeholder=_("off"),
    )
