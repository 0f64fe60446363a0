"""Every optimizer of `pytorch-optimizer`, through Downslope and in a plain loop of its own.

    pip install ".[torch]" pytorch-optimizer
    python -m benchmarks.outside_optimizers

Each must take the same steps to the last bit, or be refused with a message.
"""

import copy
import random
import warnings
from collections import Counter

import numpy as np
import torch
from pytorch_optimizer import get_supported_optimizers, load_optimizer

import downslope

STEPS = 30
START = [1.3, -0.7]
torch.set_num_threads(1)
torch.manual_seed(0)
MODEL = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Tanh(), torch.nn.Linear(8, 2))
X = torch.randn(32, 3)
Y = X[:, :2] * X[:, 1:]
POINT = torch.nn.ParameterList([torch.tensor(START, dtype=torch.float64)])


def model_loss(module):
    return torch.nn.functional.mse_loss(module(X), Y)


def bowl(module):
    """Autograd rounds its gradient as the formula does."""
    x, y = module[0]
    return x**2 + 4 * y**2


def plain_loop(kind, module, loss, create_graph=False):
    module = copy.deepcopy(module)
    torch.manual_seed(0)
    optimizer = kind(list(module.parameters()))
    if hasattr(optimizer, "train"):
        optimizer.train()

    def closure():
        optimizer.zero_grad()
        with torch.enable_grad():
            value = loss(module)
            value.backward(create_graph=create_graph)
        return value

    def point():
        return torch.nn.utils.parameters_to_vector(module.parameters()).tolist()

    path = [point()]
    for _ in range(STEPS):
        closure()
        optimizer.step(closure)
        path.append(point())
    return np.array(path)


def in_groups(kind):
    """As Muon and its relatives ask: the matrices apart from the rest."""

    def make(params):
        groups = [
            {"params": [p for p in params if (p.ndim == 2) == is_matrix], "use_muon": is_matrix}
            for is_matrix in (True, False)
        ]
        return kind([group for group in groups if group["params"]])

    make.__name__ = kind.__name__
    return make


def compare(kind, scene, module, loss, **options):
    """The result in a word or two, and what there is to say about it."""

    def seed_the_rest():  # Downslope seeds only PyTorch's generator
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002

    seed_the_rest()
    try:
        runner = downslope.from_torch(kind, **options)
        trace = downslope.race(scene | {"runners": [runner], "steps": STEPS}).traces[0]
    except downslope.SceneError as error:
        if "create_graph=True" in str(error):
            return compare(kind, scene, module, loss, create_graph=True)
        if "needs parameter groups" in str(error):
            return compare(in_groups(kind), scene, module, loss)
        try:
            plain_loop(kind, module, loss, create_graph=True)
        except Exception:
            return "refused, and its plain loop fails too", str(error)
        return "refused, though its plain loop runs", str(error)

    seed_the_rest()
    path = plain_loop(kind, module, loss, **options)
    if not np.array_equal(trace.weights, path[: trace.steps + 1]):
        return "DIFFERENT", f"by {np.abs(trace.weights - path[: trace.steps + 1]).max():.1e}"
    if trace.steps < STEPS:
        return "equal, until both blow up", f"after step {trace.steps}"
    if not isinstance(kind, type):
        return "equal", "in parameter groups"
    return "equal", "with create_graph=True" if options else ""


def main():
    warnings.simplefilter("ignore")
    problems = {
        "A surface": ({"surface": {"formula": "x^2 + 4y^2"}, "start": START}, POINT, bowl),
        "A model": ({"surface": downslope.from_model(MODEL, model_loss)}, MODEL, model_loss),
    }
    is_any_different = False
    for title, problem in problems.items():
        print(title)
        counts = Counter()
        for name in get_supported_optimizers():
            result, remark = compare(load_optimizer(name), *problem)
            counts[result] += 1
            if remark:
                print(f"  {name}: {result}: {remark}")
        print(f"Of {counts.total()}:", "; ".join(f"{n} {each}" for each, n in counts.items()), "\n")
        is_any_different |= "DIFFERENT" in counts
    raise SystemExit(int(is_any_different))


if __name__ == "__main__":
    main()
