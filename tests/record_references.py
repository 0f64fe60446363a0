"""Records what PyTorch and Optax do, for the tests to compare against.

They are too heavy for the test command. Install them and run this file only when the cases change.
"""

import copy
import json
from pathlib import Path

import jax
import numpy as np
import optax
import torch

torch.set_default_dtype(torch.float64)
jax.config.update("jax_enable_x64", True)

STEPS = 40  # RMSprop and Adadelta amplify rounding once they oscillate
PROBLEMS = {
    "rosenbrock": (lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2, [-1.5, 2.0]),
    "monkey-saddle": (lambda x, y: x**3 - 3 * x * y**2, [-0.245, -0.5]),
}
# A runner of ours, and the same in PyTorch's words.
TORCH = [
    ({"optimizer": "sgd"}, "SGD", {}),
    ({"optimizer": "sgd", "lr": 0.01, "clip": 0.5}, "SGD", {"lr": 0.01}),
    ({"optimizer": "momentum", "lr": 5e-4}, "SGD", {"lr": 5e-4, "momentum": 0.9}),
    (
        {"optimizer": "nesterov", "lr": 5e-4, "momentum": 0.8},
        "SGD",
        {"lr": 5e-4, "momentum": 0.8, "nesterov": True},
    ),
    ({"optimizer": "adagrad"}, "Adagrad", {}),
    ({"optimizer": "adagrad", "lr": 0.3, "eps": 0.01}, "Adagrad", {"lr": 0.3, "eps": 0.01}),
    ({"optimizer": "adadelta"}, "Adadelta", {}),
    (
        {"optimizer": "adadelta", "lr": 0.5, "rho": 0.95, "eps": 1e-5},
        "Adadelta",
        {"lr": 0.5, "rho": 0.95, "eps": 1e-5},
    ),
    ({"optimizer": "rmsprop"}, "RMSprop", {}),
    (
        {"optimizer": "rmsprop", "lr": 1e-3, "alpha": 0.9, "eps": 0.01},
        "RMSprop",
        {"lr": 1e-3, "alpha": 0.9, "eps": 0.01},
    ),
    ({"optimizer": "adam"}, "Adam", {}),
    (
        {"optimizer": "adam", "lr": 0.05, "beta1": 0.8, "beta2": 0.9, "eps": 0.01, "clip": 2},
        "Adam",
        {"lr": 0.05, "betas": (0.8, 0.9), "eps": 0.01},
    ),
    (
        {"optimizer": "adam", "lr": 0.05, "weight_decay": 0.3, "clip": 2, "clip_by": "value"},
        "Adam",
        {"lr": 0.05, "weight_decay": 0.3},
    ),
    ({"optimizer": "adamw"}, "AdamW", {}),
    (
        {"optimizer": "adamw", "lr": 0.05, "weight_decay": 0.3},
        "AdamW",
        {"lr": 0.05, "weight_decay": 0.3},
    ),
    (
        {"optimizer": "amsgrad", "lr": 0.05, "beta2": 0.8},
        "Adam",
        {"lr": 0.05, "betas": (0.9, 0.8), "amsgrad": True},
    ),
    ({"optimizer": "adamax"}, "Adamax", {}),
    ({"optimizer": "adamax", "lr": 0.05, "eps": 0.01}, "Adamax", {"lr": 0.05, "eps": 0.01}),
    ({"optimizer": "nadam"}, "NAdam", {}),
    (
        {"optimizer": "nadam", "lr": 0.02, "momentum_decay": 0.1},
        "NAdam",
        {"lr": 0.02, "momentum_decay": 0.1},
    ),
    ({"optimizer": "radam"}, "RAdam", {}),
    (
        {"optimizer": "radam", "beta2": 0.9, "eps": 0.01},
        "RAdam",
        {"betas": (0.9, 0.9), "eps": 0.01},
    ),
    (
        {"optimizer": "momentum", "schedule": {"name": "step", "every": 3, "factor": 0.5}},
        "SGD",
        {"momentum": 0.9},
        ("StepLR", {"step_size": 3, "gamma": 0.5}),
    ),
    (
        {"optimizer": "nesterov", "schedule": {"name": "exponential", "factor": 0.9}},
        "SGD",
        {"momentum": 0.9, "nesterov": True},
        ("ExponentialLR", {"gamma": 0.9}),
    ),
    (
        {"optimizer": "adam", "schedule": {"name": "cosine", "floor": 0.5}},
        "Adam",
        {},
        ("CosineAnnealingLR", {"T_max": STEPS, "eta_min": 0.0005}),
    ),
    (
        {"optimizer": "sgd", "schedule": {"name": "linear", "steps": 15, "floor": 0.1}},
        "SGD",
        {},
        ("LinearLR", {"start_factor": 1.0, "end_factor": 0.1, "total_iters": 15}),
    ),
]


def muon_on_a_column(*arguments, **settings):
    """Optax would give a vector to Adam, so the point goes in as a matrix."""
    muon = optax.contrib.muon(*arguments, **settings)

    def update(gradient, state, params):
        change, state = muon.update(gradient[:, None], state, params[:, None])
        return change[:, 0], state

    return optax.GradientTransformation(lambda params: muon.init(params[:, None]), update)


def exact_diagonal(loss):
    def update(gradient, state, params):
        return jax.hessian(lambda p: loss(*p))(params).diagonal(), state

    return optax.GradientTransformation(lambda params: (), update)


# The second entry makes Optax's optimizer for a loss.
OPTAX = [
    (
        {"optimizer": "adagrad", "lr": 0.3, "eps": 0.01, "eps_in_sqrt": True},
        lambda _: optax.adagrad(0.3, 0.0, 0.01),
    ),
    (
        {"optimizer": "rmsprop", "lr": 1e-3, "alpha": 0.9, "eps": 0.01, "eps_in_sqrt": True},
        lambda _: optax.rmsprop(1e-3, 0.9, 0.01, eps_in_sqrt=True),
    ),
    ({"optimizer": "lion", "lr": 0.02}, lambda _: optax.lion(0.02)),
    ({"optimizer": "prodigy"}, lambda _: optax.contrib.prodigy()),
    (
        {
            "optimizer": "prodigy",
            "lr": 0.1,
            "estim_lr0": 0.01,
            "estim_lr_coef": 0.5,
            "weight_decay": 0.1,
        },
        lambda _: optax.contrib.prodigy(0.1, estim_lr0=0.01, estim_lr_coef=0.5, weight_decay=0.1),
    ),
    (
        {"optimizer": "sophia", "lr": 0.01},
        lambda loss: optax.contrib.sophia(0.01, hessian_diagonal_fn=exact_diagonal(loss)),
    ),
    (
        {"optimizer": "sophia", "lr": 0.05, "gamma": 20, "update_interval": 3},
        lambda loss: optax.contrib.sophia(
            0.05, gamma=20, update_interval=3, hessian_diagonal_fn=exact_diagonal(loss)
        ),
    ),
    ({"optimizer": "muon"}, lambda _: muon_on_a_column(0.02)),
    (
        {
            "optimizer": "muon",
            "momentum": 0.8,
            "weight_decay": 0.1,
            "ns_steps": 3,
            "nesterov": False,
        },
        lambda _: muon_on_a_column(0.02, beta=0.8, weight_decay=0.1, ns_steps=3, nesterov=False),
    ),
]


def with_optax(loss, start, runner, make):
    optimizer, p = make(loss), jax.numpy.array(start)
    state, path = optimizer.init(p), [start]
    for _ in range(STEPS):
        update, state = optimizer.update(jax.grad(lambda p: loss(*p))(p), state, p)
        p = optax.apply_updates(p, update)
        path.append(p.tolist())
    return {"points": every_few(path)}


def with_torch(loss, start, runner, name, arguments, schedule=None):
    p = torch.tensor(start, requires_grad=True)
    optimizer = getattr(torch.optim, name)([p], **arguments)
    scheduler = schedule and getattr(torch.optim.lr_scheduler, schedule[0])(
        optimizer, **schedule[1]
    )
    path = [start]
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss(*p).backward()
        if "clip" in runner:
            getattr(torch.nn.utils, f"clip_grad_{runner.get('clip_by', 'norm')}_")(
                [p], runner["clip"]
            )
        optimizer.step()
        if scheduler:
            scheduler.step()
        path.append(p.tolist())
    settings = {key: value for key, value in optimizer.defaults.items() if value}
    return {
        "points": every_few(path),
        "calls": [(name, settings), *([schedule] if schedule else [])],
    }


def record(library, run, table):
    return [
        {
            "library": library,
            "surface": surface,
            "runner": runner,
            **run(*problem, runner, *rest),
        }
        for surface, problem in PROBLEMS.items()
        for runner, *rest in table
    ]


def every_few(path):
    return {step: path[step] for step in (0, 1, 2, 3, 6, 10, 20, STEPS)}


def network_case(activation, batch_norm):
    """A 2-3-3-1 network on 12 random examples: its loss and gradient, and 50 steps of Adam in
    batches of 4.
    """
    torch.manual_seed(0)
    inputs, classes = torch.randn(12, 2), torch.arange(12.0) % 2
    modules = []
    for m in (2, 3):
        modules += [
            torch.nn.Linear(m, 3, bias=not batch_norm),
            *[torch.nn.BatchNorm1d(3)] * batch_norm,
        ]
        modules.append(
            {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU, "sigmoid": torch.nn.Sigmoid}[
                activation
            ]()
        )
    model = torch.nn.Sequential(*modules, torch.nn.Linear(3, 1))
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter)

    def flat(of):
        """In our order: weights by input, then the bias or shift, then the scale."""
        parts = [
            part
            for module in model
            for part in list(module.parameters())[:: -1 if hasattr(module, "eps") else 1]
        ]
        return torch.cat([of(part).t().flatten() for part in parts]).tolist()

    def loss(model, chosen=slice(None)):
        return torch.nn.functional.binary_cross_entropy_with_logits(
            model(inputs[chosen])[:, 0], classes[chosen]
        )

    case = {
        "library": f"torch {torch.__version__}",
        "activation": activation,
        "batch_norm": batch_norm,
    }
    case |= {"inputs": inputs.tolist(), "classes": classes.tolist(), "start": flat(lambda p: p)}
    statistics = copy.deepcopy(model.state_dict())
    (whole := loss(model)).backward()
    case |= {"loss": whole.item(), "gradient": flat(lambda p: p.grad)}
    model.load_state_dict(statistics)
    optimizer, order = (
        torch.optim.Adam(model.parameters(), lr=0.02),
        classes.argsort(stable=True).roll(-4).view(3, 4),
    )
    for step in range(50):
        optimizer.zero_grad()
        loss(model, order[step % 3]).backward()
        optimizer.step()
    return case | {
        "order": order.flatten().tolist(),
        "end": flat(lambda p: p),
        "evaluated": loss(model.eval()).item(),
    }


def muon_case(settings):
    """A 2-4-3-1 tanh network on 12 random examples, before and after 20 steps."""
    rng = np.random.default_rng(0)
    inputs, targets = rng.standard_normal((12, 2)), np.arange(12) % 2 * 2.0 - 1
    shapes = [(2, 4), (4,), (4, 3), (3,), (3, 1), (1,)]
    params = [jax.numpy.array(rng.standard_normal(shape)) for shape in shapes]

    def loss(params):
        w1, b1, w2, b2, w3, b3 = params
        hidden = jax.numpy.tanh(jax.numpy.tanh(inputs @ w1 + b1) @ w2 + b2)
        return jax.nn.softplus(-targets * (hidden @ w3 + b3)[:, 0]).mean()

    def flat(params):
        return np.concatenate([part.ravel() for part in params]).tolist()

    case = {"library": f"optax {optax.__version__}", "settings": settings, "start": flat(params)}
    optimizer = optax.contrib.muon(0.02, **settings)
    state = optimizer.init(params)
    for _ in range(20):
        update, state = optimizer.update(jax.grad(loss)(params), state, params)
        params = optax.apply_updates(params, update)
    return case | {"inputs": inputs.tolist(), "targets": targets.tolist(), "end": flat(params)}


def write(name, cases):
    lines = ",\n".join(json.dumps(case) for case in cases)
    (Path(__file__).parent / "fixtures" / name).write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    cases = record(f"torch {torch.__version__}", with_torch, TORCH)
    cases += record(f"optax {optax.__version__}", with_optax, OPTAX)
    write("recorded_paths.json", cases)
    write(
        "recorded_muon.json", [muon_case({}), muon_case({"weight_decay": 0.1, "nesterov": False})]
    )
    write(
        "recorded_networks.json",
        [
            network_case(name, norm)
            for name in ("tanh", "relu", "sigmoid")
            for norm in (False, True)
        ],
    )
