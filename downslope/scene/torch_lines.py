"""Pasted lines of PyTorch, as the fields of a runner. They are parsed, and never run."""

import ast
import operator
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from downslope.errors import SceneError, shortened
from downslope.i18n import N_

MAX_LENGTH = 2000
_ADAM = "params lr betas eps weight_decay"
# The classes whose steps are ours, with the arguments that may be given without their names.
OPTIMIZER_ARGUMENTS = {
    "SGD": "params lr momentum dampening weight_decay nesterov",
    "Adagrad": "params lr lr_decay weight_decay initial_accumulator_value eps",
    "Adadelta": "params lr rho eps weight_decay",
    "RMSprop": "params lr alpha eps weight_decay momentum centered",
    "Adam": f"{_ADAM} amsgrad",
    "AdamW": f"{_ADAM} amsgrad",
    "Adamax": _ADAM,
    "NAdam": f"{_ADAM} momentum_decay decoupled_weight_decay",
    "RAdam": f"{_ADAM} decoupled_weight_decay",
}
SCHEDULER_ARGUMENTS = {
    "StepLR": "optimizer step_size gamma last_epoch",
    "ExponentialLR": "optimizer gamma last_epoch",
    "LinearLR": "optimizer start_factor end_factor total_iters last_epoch",
    "CosineAnnealingLR": "optimizer T_max eta_min last_epoch",
}
_CLIPPING_ARGUMENTS = {
    "clip_grad_norm_": "parameters max_norm",
    "clip_grad_value_": "parameters clip_value",
}
_ARGUMENTS = OPTIMIZER_ARGUMENTS | SCHEDULER_ARGUMENTS | _CLIPPING_ARGUMENTS
_OBJECTS = ("params", "optimizer", "parameters")  # arguments that are no settings
_ARITHMETIC: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def is_code(text: str) -> bool:
    return "(" in text


def runner_fields(text: str) -> dict[str, Any]:
    """One optimizer, with any scheduler and clipping. Keys are still in PyTorch's spelling."""
    try:
        return _runner_fields(text)
    except RecursionError:
        raise SceneError(N_("The line is nested too deeply to be read.")) from None


def _runner_fields(text: str) -> dict[str, Any]:
    names: dict[str, Any] = {}  # that earlier lines gave plain values
    found: list[dict[str, Any]] = []
    for statement in _statements(text):
        value = getattr(statement, "value", None)
        if isinstance(value, ast.Call) and (fields := _fields(value, names)):
            found.append(fields)
        elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            names = _after(statement, names)
        elif hasattr(statement, "body"):
            raise SceneError(N_("Paste only the lines that make the optimizer and its scheduler."))
    keys = [key for fields in found for key in fields]
    if keys.count("optimizer") != 1 or len(set(keys)) < len(keys):
        example = "torch.optim.Adam(model.parameters(), lr=0.01)"
        raise SceneError(N_("Give one optimizer, as in {example}."), example=example)
    return {key: value for fields in found for key, value in fields.items()}


def _statements(text: str) -> list[ast.stmt]:
    if len(text) > MAX_LENGTH:
        message = N_("{value} is past the limit of {max_length} characters.")
        raise SceneError(message, value=shortened(text), max_length=MAX_LENGTH)
    code = re.sub(r"(?m)^(>>> |\.\.\. |```.*)", "", text.replace("\xa0", " ").replace("−", "-"))
    code = textwrap.dedent(code).strip().strip("`")
    # A selection often begins after the first line's indentation.
    for attempt in (code, re.sub(r"(?m)^[ \t]+", "", code)):
        try:
            return ast.parse(attempt).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            reason = getattr(error, "msg", type(error).__name__)
    raise SceneError(N_("This cannot be read as Python: {reason}."), reason=reason)


def _after(statement: ast.Assign | ast.AnnAssign | ast.AugAssign, names: dict[str, Any]) -> Any:
    """The names that have plain values, once this line has set some."""
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    changed = [each.id for node in targets for each in ast.walk(node) if isinstance(each, ast.Name)]
    kept = {name: value for name, value in names.items() if name not in changed}
    if isinstance(statement, ast.AugAssign) or not isinstance(targets[0], ast.Name):
        return kept
    with suppress(SceneError):
        kept[targets[0].id] = _value(statement.value, names)
    return kept


def _fields(call: ast.Call, names: dict[str, Any]) -> dict[str, Any] | None:
    """None for a call that has nothing to do with optimizing, such as `model = Net()`."""
    *path, name = _dotted(call.func)
    if {"keras", "optax", "optimizers"} & set(path):
        message = N_("Only lines of torch.optim are read: other libraries have other defaults.")
        raise SceneError(message)
    if name not in _ARGUMENTS:
        if not {"optim", "lr_scheduler"} & set(path) and not name.endswith("LR"):
            return None
        choices = SCHEDULER_ARGUMENTS if "lr_scheduler" in path or "LR" in name else None
        message = N_("Nothing here takes the steps of PyTorch's {name}. These are read: {choices}.")
        raise SceneError(message, name=name, choices=", ".join(choices or OPTIMIZER_ARGUMENTS))
    settings = _arguments(call, name, names)
    if name in OPTIMIZER_ARGUMENTS:
        return settings | {"optimizer": name}
    if name in SCHEDULER_ARGUMENTS:
        return {"schedule": settings | {"name": name}}
    return settings


def _dotted(node: ast.expr) -> list[str]:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return [getattr(node, "id", ""), *reversed(parts)]


def _arguments(call: ast.Call, name: str, names: dict[str, Any]) -> dict[str, Any]:
    order = _ARGUMENTS[name].split()
    pairs = [
        *zip(order, call.args, strict=False),
        *((each.arg, each.value) for each in call.keywords),
    ]
    keys = [key for key, _node in pairs]
    is_unpacked = None in keys or any(isinstance(each, ast.Starred) for each in call.args)
    has_lost_place = bool(call.args) and isinstance(getattr(call.args[0], "value", None), float)
    if is_unpacked or has_lost_place or len(call.args) > len(order) or len(set(keys)) < len(keys):
        raise SceneError(N_("Give each setting once and by its name, as in lr=0.01."))
    for key, node in pairs:
        if key == "params" and any(map(_is_group_with_settings, ast.walk(node))):
            raise SceneError(N_("Groups of parameters cannot have settings of their own here."))
    return {key: _value(node, names) for key, node in pairs if key and key not in _OBJECTS}


def _is_group_with_settings(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and _dotted(node.func) == ["dict"]:
        return len(node.keywords) > 1
    return isinstance(node, ast.Dict) and len(node.keys) > 1


def _value(node: ast.expr | None, names: dict[str, Any]) -> Any:
    try:
        return _plain(node, names)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        text = ast.unparse(node) if node else ""
        message = N_("The value of {text} is not given here. Put a number in its place.")
        raise SceneError(message, text=shortened(text)) from None


def _plain(node: ast.expr | None, names: dict[str, Any]) -> Any:
    """Arithmetic is in floats, which cannot grow without bound."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            return names[name]
        case ast.Tuple(elts=entries) | ast.List(elts=entries):
            return [float(_plain(each, names)) for each in entries]
        case ast.UnaryOp(op=sign, operand=operand):
            return _ARITHMETIC[type(sign)](float(_plain(operand, names)))
        case ast.BinOp(left=left, op=sign, right=right):
            operands = float(_plain(left, names)), float(_plain(right, names))
            return float(_ARITHMETIC[type(sign)](*operands))
    raise ValueError
