"""Adam on Rosenbrock in batch, against plain NumPy and, if installed, PyTorch and JAX."""

import importlib.util
import resource

import numpy as np

import downslope
from benchmarks.timing import best_times, plain_loop, rosenbrock
from downslope.engine import Run, in_chunks
from downslope.engine.programs.in_place import InPlaceLoop, program_for_batch
from downslope.progress import listening
from downslope.scene import complete

LR, STEPS = 0.05, 500
SCENE = complete(
    {"surface": "rosenbrock", "steps": STEPS, "runners": [{"optimizer": "adam", "lr": LR}]}
)


def memory():
    downslope.basins(SCENE, size=8)
    idle = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    downslope.basins(SCENE, size=512)
    used = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - idle
    print(f"512 × 512: {used / 1024:.0f} MB above the idle process")


def rates():
    values, scene = np.geomspace(1e-3, 1, 64), SCENE.but(steps=1000)
    ours, plain = best_times(
        lambda: downslope.sweep(scene, lr=values),
        lambda: [plain_loop("adam", lr, scene.start, 1000) for lr in values.tolist()],
    )
    print(f"64 rates: {ours * 1e3:.0f} ms, {plain / ours:.1f}× faster than the per-point loop")


def with_torch(starts):
    import torch

    def run():
        p = torch.tensor(starts, requires_grad=True)
        optimizer = torch.optim.Adam([p], lr=LR)
        for _ in range(STEPS):
            optimizer.zero_grad()
            rosenbrock(p).sum().backward()
            optimizer.step()
        return p.detach().numpy()

    return run


def with_jax(starts):
    import jax
    import optax

    jax.config.update("jax_enable_x64", True)
    optimizer = optax.adam(LR)

    def step(_, carry):
        update, state = optimizer.update(
            jax.grad(lambda p: rosenbrock(p).sum())(carry[0]), carry[1]
        )
        return carry[0] + update, state

    run = jax.jit(lambda p: jax.lax.fori_loop(0, STEPS, step, (p, optimizer.init(p)))[0])
    return lambda: np.asarray(run(starts))


def on_one_thread():
    with listening(lambda share: None):
        return downslope.basins(SCENE)


def steps_alone(grid):
    """What the plain loop does: no verdicts, no times, and no check for a blow-up."""
    run = Run.of(SCENE, SCENE.runners[0])

    def follow(chunk):
        program = program_for_batch(run, [])
        *_, (end, _) = InPlaceLoop(program, run, grid[:, chunk].copy(), {}, None)
        return end

    return lambda: np.hstack(in_chunks(follow, grid.shape[1]))


def in_a_fresh_process():
    """Until a process has freed a large block, each big temporary goes back to the system."""
    grid = np.array(np.meshgrid(np.linspace(-2, 2, 256), np.linspace(-1, 3, 256))).reshape(2, -1)
    return best_times(lambda: plain_loop("adam", LR, grid, STEPS, keep_history=False), rounds=3)[0]


def starts(fresh):
    found = downslope.basins(SCENE)
    grid = np.ascontiguousarray(found.starts.reshape(-1, 2).T)
    others = {"whole-array NumPy": lambda: plain_loop("adam", LR, grid, STEPS, keep_history=False)}
    others["Downslope, the steps alone"] = steps_alone(grid)
    for name, make in (("torch", with_torch), ("optax", with_jax)):
        if importlib.util.find_spec(name):
            others[name] = make(grid)
    for run in others.values():  # this also warms them up
        assert np.median(np.abs(run().T - found.ends.reshape(-1, 2))) < 1e-9
    contenders = {
        "Downslope": lambda: downslope.basins(SCENE),
        "Downslope, one thread": on_one_thread,
        **others,
    }
    times = dict(zip(contenders, best_times(*contenders.values(), rounds=5), strict=True))
    for name, seconds in times.items():
        speed = times["whole-array NumPy"] / seconds
        print(f"256 × 256, {name}: {seconds:.2f} s, {speed:.2f}× the loop's speed")
    speed = fresh / times["Downslope"]
    print(f"The loop in a fresh process: {fresh:.2f} s. Downslope has {speed:.2f}× its speed")


def scaling():
    base, wider, longer = best_times(
        lambda: downslope.basins(SCENE, size=160),
        lambda: downslope.basins(SCENE, size=506),
        lambda: downslope.basins(SCENE.but(steps=10 * STEPS), size=160),
        rounds=3,
    )
    print(f"Ten times the starts: {wider / base:.1f}× the time")
    print(f"Ten times the steps: {longer / base:.1f}× the time")


if __name__ == "__main__":
    fresh = in_a_fresh_process()
    memory()
    rates()
    starts(fresh)
    scaling()
