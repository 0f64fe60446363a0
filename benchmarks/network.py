"""The default network race against the same training in eager PyTorch, which must be installed.

Both measure loss and accuracy on the training and validation data after every step, in float64.
"""

from itertools import islice

import numpy as np
import torch

import downslope
from benchmarks.timing import best_times
from downslope.analyses.projections import principal_plane
from downslope.engine import trace_of
from downslope.engine.minibatches import minibatches
from downslope.scene import preset
from downslope.scene.presets import DEFAULT_NETWORK

torch.set_default_dtype(torch.float64)
torch.set_num_threads(1)  # more are slower at this size
SCENE = preset(DEFAULT_NETWORK)
NETWORK = SCENE.problem
INPUTS = torch.tensor(np.vstack([NETWORK.data.inputs, NETWORK.validation.inputs]))
CLASSES = torch.tensor(np.append(NETWORK.data.targets, NETWORK.validation.targets) > 0).double()
logistic = torch.nn.functional.binary_cross_entropy_with_logits


def ours():
    trace_of.cache.clear()
    principal_plane.cache_clear()
    return downslope.race(SCENE).traces


def in_pytorch(runner, start):
    linears = [torch.nn.Linear(*layer.weights.shape) for layer in NETWORK.layers(start)]
    for linear, layer in zip(linears, NETWORK.layers(start), strict=True):
        linear.weight.data, linear.bias.data = (
            torch.tensor(layer.weights.T.copy()),
            torch.tensor(layer.bias),
        )
    model = torch.nn.Sequential(
        *[module for linear in linears for module in (linear, torch.nn.Tanh())][:-1]
    )
    name, arguments = runner.optimizer.in_pytorch()
    optimizer, history = getattr(torch.optim, name)(model.parameters(), **arguments), []
    for chosen in islice(
        minibatches(
            NETWORK.data, runner.perturbations.batch, runner.perturbations.order, [SCENE.seed]
        ),
        SCENE.steps,
    ):
        optimizer.zero_grad()
        logistic(model(INPUTS[chosen])[:, 0], CLASSES[chosen]).backward()
        optimizer.step()
        with torch.no_grad():
            outputs = model(INPUTS)[:, 0]
            losses, hits = (
                logistic(outputs, CLASSES, reduction="none"),
                ((outputs > 0) == CLASSES).double(),
            )
            history.append(losses.view(2, -1).mean(1).tolist() + hits.view(2, -1).mean(1).tolist())
    return np.array(history)


traces = ours()
first = traces[0].weights[0]
for runner, trace in zip(SCENE.runners, traces, strict=True):
    np.testing.assert_allclose(in_pytorch(runner, first)[:50, 0], trace.losses[1:51], atol=1e-8)
our_time, their_time = best_times(
    ours, lambda: [in_pytorch(runner, first) for runner in SCENE.runners]
)
print(
    f"Downslope {our_time:.2f} s, PyTorch {their_time:.2f} s: {their_time / our_time:.1f}× faster"
)
