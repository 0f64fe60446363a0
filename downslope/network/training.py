"""One runner's training, with what is measured on the way."""

import math
import threading
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from cachetools import LRUCache, cached

from downslope.engine import LIMIT, Outcome, Run, Walk
from downslope.engine.chance import Stream, generator
from downslope.optimizers import Array
from downslope.surfaces import PENALTIES, Box, Network, NetworkSurface, grid

SNAPSHOTS = 40
PICTURE = 28  # cells along each side of a decision boundary
_KEPT_WEIGHTS = 1_000_000  # of the path. A long run of a large network keeps every few steps.


@dataclass(frozen=True, eq=False)
class Training:
    """Rows of `losses` and `accuracies` are steps; their columns are the training and the validation data."""

    network: Network
    losses: Array
    accuracies: Array
    evaluations: Array
    weights: Array  # the result: the last good weights or, with early stopping, the best
    kept_step: int  # the step that they are from
    outcome: Outcome
    path: Array  # the weights at `path_steps`
    path_steps: Array
    snapshots: dict[int, tuple[Array, list[Array]]]  # by step: the weights, and batch normalisation's statistics

    @property
    def steps(self) -> int:
        return len(self.losses) - 1


@cached(LRUCache(96_000_000, getsizeof=lambda training: 2 * training.path.nbytes + 200_000), lock=threading.Lock())
@np.errstate(all="ignore")
def train(run: Run) -> Training:
    surface, runner = run.surface, run.runner
    assert isinstance(surface, NetworkSurface)
    network = surface.loss.fresh(runner.batch_norm)
    start = network.start(runner.init, runner.nonzero, generator(run.seed, Stream.WEIGHTS))
    walk = Walk(replace(run, surface=replace(surface, loss=network)), start)
    inputs = np.vstack([surface.data.inputs, surface.validation.inputs])
    targets, parts = np.append(surface.data.targets, surface.validation.targets), [0, len(surface.data)]
    counts = np.array([len(surface.data), len(surface.validation)])
    stride = math.ceil(run.steps * network.dimension / _KEPT_WEIGHTS)
    # Most happens early, so the snapshots crowd there.
    pictured = set(np.round(np.linspace(0, 1, SNAPSHOTS) ** 1.5 * run.steps).astype(int).tolist())

    losses, hits, evaluations, path, snapshots = [], [], [], {}, {}
    best, has_diverged = 0, False
    for t, p in enumerate(chain([start], (p for p, _ in walk))):
        outputs = network.forward(network.layers(p), inputs, evaluating=True).outputs
        loss = np.add.reduceat(PENALTIES["logistic"].value(outputs, targets), parts) / counts
        if has_diverged := not (np.abs(p).max() <= LIMIT and math.isfinite(loss.sum())):
            break
        losses.append(loss)
        hits.append(np.add.reduceat(outputs * targets > 0, parts, dtype=int))
        evaluations.append((walk.f.values, walk.f.grads, 0))
        last = p, [statistics.copy() for statistics in network.running]
        if t % stride == 0:
            path[t] = p.astype(np.float32)
        if t in pictured:
            snapshots[t] = last
        if t == 0 or loss[1] < losses[best][1]:
            best, at_best = t, last
        if runner.patience and t - best >= runner.patience:
            break

    end = len(losses) - 1
    kept_step, snapshots[end] = (best, at_best) if runner.patience else (end, last)
    path[end] = last[0].astype(np.float32)
    outcome = Outcome.DIVERGED if has_diverged else _outcome(np.array(losses)[:, 0])
    return Training(
        network, np.array(losses), np.array(hits) / counts, np.array(evaluations, dtype=np.int32), snapshots[end][0],
        kept_step, outcome, np.array(list(path.values())), np.array(list(path)), snapshots,
    )  # fmt: skip


def _outcome(losses: Array) -> Outcome:
    """Nobody knows a network's minima. What can be told is whether the loss blew up, or never moved."""
    # A blow-up can kill every unit, after which the loss falls back to that of guessing.
    if losses.max() > 20 * max(losses[0], math.log(2)) and losses[-1] > 0.99 * math.log(2):
        return Outcome.DIVERGED
    is_guessing = np.abs(losses[len(losses) // 2 :] - math.log(2)).max() < 0.02 and losses[-1] > losses[0] - 0.01
    return Outcome.FLAT if is_guessing else Outcome.MOVING


@dataclass(frozen=True, eq=False)
class Insight:
    """What each snapshot looks like, from outside and inside."""

    steps: Array
    boundaries: Array  # (snapshots, PICTURE²): the chance of class 1, from 0 to 255, with the lowest y first
    spreads: Array  # (snapshots, hidden layers): how much a unit's output varies over the examples
    gradients: Array  # (snapshots, layers): the length of each layer's weight gradient


def data_box(surface: NetworkSurface) -> Box:
    """A square around the data."""
    low, high = surface.data.inputs.min(axis=0), surface.data.inputs.max(axis=0)
    (x, y), half = ((low + high) / 2).tolist(), 0.55 * float((high - low).max())
    return (x - half, x + half), (y - half, y + half)


@cached(LRUCache(48), lock=threading.Lock())
@np.errstate(all="ignore")
def insight(run: Run) -> Insight:
    assert isinstance(run.surface, NetworkSurface)
    training, cells = train(run), grid(data_box(run.surface), 2, PICTURE).reshape(2, -1).T
    boundaries, spreads, gradients = [], [], []
    for p, running in training.snapshots.values():
        network = replace(training.network, running=running)
        layers = network.layers(p)
        boundaries.append(127.5 * (1 + np.tanh(network.forward(layers, cells, evaluating=True).outputs / 2)))
        seen = network.forward(layers, network.inputs)
        spreads.append([hidden.std(axis=0).mean() for hidden in seen.activations[1:]])
        gradients.append([np.linalg.norm(layer.weights) for layer in network.layers(network.backward(layers, seen))])
    steps = np.array(list(training.snapshots), dtype=np.int32)
    return Insight(steps, np.round(boundaries).astype(np.uint8), np.array(spreads), np.array(gradients))
