"""Records what PyTorch does, for the tests to compare against.

PyTorch is too heavy for the test command. Install it and run this file only when the cases change.
"""

import json
from pathlib import Path

import torch

torch.set_default_dtype(torch.float64)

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
    ({"optimizer": "nesterov", "lr": 5e-4, "momentum": 0.8}, "SGD", {"lr": 5e-4, "momentum": 0.8, "nesterov": True}),
    ({"optimizer": "adagrad"}, "Adagrad", {}),
    ({"optimizer": "adagrad", "lr": 0.3, "eps": 0.01}, "Adagrad", {"lr": 0.3, "eps": 0.01}),
    ({"optimizer": "adadelta"}, "Adadelta", {}),
    ({"optimizer": "adadelta", "lr": 0.5, "rho": 0.95, "eps": 1e-5}, "Adadelta", {"lr": 0.5, "rho": 0.95, "eps": 1e-5}),
    ({"optimizer": "rmsprop"}, "RMSprop", {}),
    ({"optimizer": "rmsprop", "lr": 1e-3, "alpha": 0.9, "eps": 0.01},
     "RMSprop", {"lr": 1e-3, "alpha": 0.9, "eps": 0.01}),
    ({"optimizer": "adam"}, "Adam", {}),
    ({"optimizer": "adam", "lr": 0.05, "beta1": 0.8, "beta2": 0.9, "eps": 0.01, "clip": 2},
     "Adam", {"lr": 0.05, "betas": (0.8, 0.9), "eps": 0.01}),
]  # fmt: skip


def with_torch(loss, start, runner, name, arguments):
    p = torch.tensor(start, requires_grad=True)
    optimizer = getattr(torch.optim, name)([p], **arguments)
    path = [start]
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss(*p).backward()
        if "clip" in runner:
            torch.nn.utils.clip_grad_norm_([p], runner["clip"])
        optimizer.step()
        path.append(p.tolist())
    return path


def record(library, run, table):
    return [
        {
            "library": library,
            "surface": surface,
            "runner": runner,
            "points": dict(every_few(run(*problem, runner, *rest))),
        }
        for surface, problem in PROBLEMS.items()
        for runner, *rest in table
    ]


def every_few(path):
    return [(step, path[step]) for step in (0, 1, 2, 3, 6, 10, 20, STEPS)]


if __name__ == "__main__":
    cases = record(f"torch {torch.__version__}", with_torch, TORCH)
    lines = ",\n".join(json.dumps(case) for case in cases)
    Path(__file__).with_name("fixtures").joinpath("recorded_paths.json").write_text(f"[\n{lines}\n]\n")
