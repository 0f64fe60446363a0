"""8 runners × 1,000 steps: the engine against a plain loop, and the player against Plotly frames.

Run with `python -m benchmarks.race`, or `python -m benchmarks.race engine` for the first part
alone.
"""

import statistics
import sys

import numpy as np

import downslope
from benchmarks.timing import best_times, plain_loop
from downslope.engine import trace_of
from downslope.scene import complete, to_link
from tests.browser.driver import PLAYER, App, chromium, serving

FIELD = [
    ("sgd", 1e-3),
    ("momentum", 5e-4),
    ("nesterov", 5e-4),
    ("adagrad", 0.5),
    ("adadelta", 1),
    ("rmsprop", 5e-3),
    ("adam", 0.05),
    ("adam", 0.2),
]
SCENE = complete(
    {
        "surface": "rosenbrock",
        "steps": 1000,
        "runners": [{"optimizer": name, "lr": lr} for name, lr in FIELD],
    }
)
PLOT = "document.querySelector('[data-testid=stPlotlyChart] .js-plotly-plot')"
SECONDS_OF_PLAY = 6
# From the key press to the frame after the one in which the new paths are drawn.
STOPWATCH = """void (window.stopwatch = new Promise((resolve) => addEventListener("keydown", (event) => {
    const look = () => requestAnimationFrame(IS_NEW ? () => resolve(performance.now() - event.timeStamp) : look);
    look();
}, {once: true, capture: true})))"""


def engine():
    def ours():
        trace_of.cache.clear()
        return downslope.race(SCENE)

    def plain():
        return [plain_loop(name, lr, SCENE.start, SCENE.steps) for name, lr in FIELD]

    for trace, (path, _) in zip(ours().traces, plain(), strict=True):
        np.testing.assert_allclose(trace.points[:30], path[:30], atol=1e-9)
    our_time, plain_time = best_times(ours, plain, rounds=15)
    print(
        f"Engine {our_time * 1e3:.0f} ms, plain loop {plain_time * 1e3:.0f} ms: {our_time / plain_time:.2f}× its time"
    )


def in_browser(browser, address, mode, animation):
    """Main-thread milliseconds a frame, frames a second, seconds to a new picture, and kilobytes
    sent for it.
    """
    app, received, is_player = App(browser, address), [], animation == "player"
    page = app.page
    page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda frame: received.append(len(frame))),
    )
    page.goto(address + to_link(SCENE.with_view(mode=mode, animation=animation)))
    # The second point of the first runner's path, once it is on screen.
    drawn = f"{PLAYER}?.player?.stage.trails?.show.runners[0].x[1]"
    if not is_player:
        drawn = f"{PLOT}?._transitionData?._frames?.length && {PLOT}._fullData.find((t) => t.name === 'SGD').x[1]"
    page.wait_for_function(drawn)
    if is_player:
        app.seek(1000)
    app.panel("Runners")
    page.wait_for_timeout(4000)

    waits, sizes = [], []
    for lr in np.random.default_rng().uniform(5e-4, 1e-3, 5).round(9):  # new to the server's cache
        app.box("runner.lr").fill(str(lr))
        before = page.evaluate(drawn)
        received.clear()
        page.evaluate(STOPWATCH.replace("IS_NEW", f"![{before!r}, 0, undefined].includes({drawn})"))
        page.keyboard.press("Enter")
        waits.append(page.evaluate("window.stopwatch") / 1000)
        page.wait_for_timeout(1500)
        sizes.append(sum(received) / 1000)

    devtools = app.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def reading():
        metrics = {
            each["name"]: each["value"]
            for each in devtools.send("Performance.getMetrics")["metrics"]
        }
        return np.array(
            [metrics["TaskDuration"], metrics["Timestamp"], page.evaluate("window.drawn")]
        )

    page.evaluate("window.drawn = 0")
    if is_player:
        page.evaluate(
            f"new MutationObserver(() => window.drawn++).observe({PLAYER}, {{attributeFilter: ['data-step']}})"
        )
        app.seek(400)
        page.get_by_label("Play").click()
    else:
        page.evaluate(f"void {PLOT}.on('plotly_animatingframe', () => window.drawn++)")
        page.locator(".updatemenu-button").first.click()
    first = reading()
    page.wait_for_timeout(1000 * SECONDS_OF_PLAY)
    busy, elapsed, frames = reading() - first
    app.context.close()
    return 1000 * busy / frames, frames / elapsed, statistics.median(waits), max(sizes)


def player():
    with serving() as (address, _), chromium() as browser:
        for mode in ("contours", "3d"):
            ours, plain = (
                in_browser(browser, address, mode, animation) for animation in ("player", "plotly")
            )
            for name, (cost, rate, wait, size) in (("player", ours), ("frames", plain)):
                print(
                    f"{mode:9}{name}: {cost:6.1f} ms a frame, {rate:4.1f} fps, change in {wait:.2f} s, {size:,.0f} KB"
                )
            print(
                f"{mode:9}ratios: {plain[0] / ours[0]:.1f}× less a frame, {plain[2] / ours[2]:.1f}× sooner"
            )


if __name__ == "__main__":
    engine()
    if "engine" not in sys.argv:
        player()
