"""A runner as lines of PyTorch."""

from downslope.i18n import _
from downslope.scene import Runner


def pytorch_code(runner: Runner, steps: int) -> str | None:
    """None where PyTorch has no such rule."""
    if (found := runner.rule.in_pytorch()) is None:
        return None
    name, arguments = found
    if runner.weight_decay:
        arguments = {**arguments, "weight_decay": runner.weight_decay}
    listed = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
    lines = [f"optimizer = torch.optim.{name}(params, {listed})"]
    if scheduler := _scheduler(runner, steps):
        lines.append(f"scheduler = torch.optim.lr_scheduler.{scheduler}")
    if runner.clip:
        lines.append(f"torch.nn.utils.clip_grad_{runner.clip_by}_(params, {runner.clip!r})")
    left_out = {"schedule": runner.schedule and not scheduler, "noise": runner.noise, "bias": any(runner.bias)}
    if names := [name for name, is_used in left_out.items() if is_used]:
        lines.append("# " + _("Not included: {names}").format(names=", ".join(names)))
    return "\n".join(lines)


def _scheduler(runner: Runner, steps: int) -> str | None:
    if runner.schedule is None or runner.schedule.settings["warmup"]:
        return None
    settings = runner.schedule.settings
    length = settings.get("steps") or steps
    match runner.schedule.name:
        case "step":
            return f"StepLR(optimizer, step_size={settings['every']}, gamma={settings['factor']!r})"
        case "exponential":
            return f"ExponentialLR(optimizer, gamma={settings['factor']!r})"
        case "inverse-time":
            return f"LambdaLR(optimizer, lambda k: 1 / (1 + k / {settings['half_life']!r}))"
        case "linear":
            return f"LinearLR(optimizer, start_factor=1.0, end_factor={settings['floor']!r}, total_iters={length})"
        case "cosine" if length >= steps:
            lowest = settings["floor"] * runner.hyperparameters["lr"]
            return f"CosineAnnealingLR(optimizer, T_max={length}, eta_min={lowest!r})"
    return None
