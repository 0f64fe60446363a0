"""A class on one server, on loopback. Each visitor speaks Streamlit's protocol, as a browser does.

All open one link within ten seconds, and then each sets a learning rate of its own every five, ten times.
`python -m benchmarks.classroom 30 map` runs one case; the heavy visitor is `none`, `map` or `export`. Linux only.
"""

import asyncio
import itertools
import random
import re
import sys
import time
from pathlib import Path

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from downslope.scene import from_link, preset, to_link
from tests.browser.driver import serving

ROUNDS, PERIOD = 10, 5
CLASS_SCENE = preset("radford-beale")
HEAVY = preset("rosenbrock").but(runners=[{"optimizer": "adam", "lr": n / 100} for n in range(1, 13)])


class Visitor:
    def __init__(self, socket, scene, page=""):
        self.socket, self.query, self.page, self.elements = socket, to_link(scene)[1:], page, []

    async def run(self, *changes):
        """Change some widgets, each given as its id and a function that sets it, and wait for the whole reply."""
        request = BackMsg()
        request.rerun_script.query_string, request.rerun_script.page_name = self.query, self.page
        for widget, change in changes:
            change(request.rerun_script.widget_states.widgets.add(id=widget))
        await self.socket.send(request.SerializeToString())
        self.elements = []
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            elif reply.delta.HasField("new_element"):
                assert not reply.delta.new_element.HasField("exception"), "a visitor got an error"
                self.elements.append(getattr(reply.delta.new_element, reply.delta.new_element.WhichOneof("type")))
            elif reply.delta.add_block.HasField("expandable"):
                self.elements.append(reply.delta.add_block.expandable)
            elif reply.HasField("script_finished") and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return

    def find(self, ending):
        return next(
            each.id
            for each in self.elements
            if hasattr(each, "id") and ending in (each.id[-len(ending) :], getattr(each, "label", ""))
        )

    def panel(self, title):
        return self.find("panel-choice"), lambda state: state.string_array_value.data.append(title)


def setting(field, value):
    return lambda state: setattr(state, field, value)


async def student(address, delay, waits):
    await asyncio.sleep(delay)
    async with connect(address, max_size=None, proxy=None) as socket:
        visitor = Visitor(socket, CLASS_SCENE)
        await visitor.run()
        panel = visitor.panel("Runners")
        await visitor.run(panel)
        box, first = visitor.find("runner-0-lr"), time.perf_counter() + PERIOD
        for round_ in range(ROUNDS):
            await asyncio.sleep(first + PERIOD * round_ - time.perf_counter())
            lr, started = random.uniform(5e-4, 2e-3), time.perf_counter()
            await visitor.run(panel, (box, setting("string_value", repr(lr))))
            waits.append(time.perf_counter() - started)
            assert from_link("?" + visitor.query) == CLASS_SCENE.with_runner(0, lr=lr), "a visitor got another's scene"


async def heavy_visitor(address, kind):
    """Asks again and again, each time for something that is in no cache."""
    for seed in itertools.count():
        async with connect(address, max_size=None, proxy=None) as socket:
            if kind == "map":
                await Visitor(
                    socket, HEAVY.but(seed=seed, steps=500, compare={"tool": "basins", "size": 512}), "compare"
                ).run()
                continue
            visitor = Visitor(socket, HEAVY.but(seed=seed, steps=20_000).with_view(mode="3d"))
            await visitor.run()
            changes = [visitor.panel("Share")]
            for label, field in (
                ("Save a picture, an animation or data", "bool_value"),
                ("Make the file", "trigger_value"),
            ):
                await visitor.run(*changes)
                changes.append((visitor.find(label), setting(field, True)))
            await visitor.run(*changes)


def megabytes(process, field="VmRSS"):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


async def lecture(count, heavy):
    with serving() as (address, process):
        address, waits, memory = address.replace("http", "ws") + "_stcore/stream", [], []
        students = asyncio.gather(*(student(address, 10 * index / count, waits) for index in range(count)))
        burden = None
        while not students.done():
            await asyncio.wait([students], timeout=PERIOD)
            memory.append(megabytes(process))
            burden = burden or (heavy != "none" and asyncio.create_task(heavy_visitor(address, heavy)))
        students.result()
        if burden:
            assert burden.cancel(), burden.exception()
        median, p95 = np.percentile(waits, [50, 95])
        print(f"{count} visitors, heavy: {heavy}. Median {median:.3f} s, 95th percentile {p95:.3f} s.", end=" ")
        print(
            f"Memory {memory[3]:.0f} MB early, {memory[-2]:.0f} MB late, {megabytes(process, 'VmHWM'):.0f} MB at most."
        )


if __name__ == "__main__":
    cases = (
        [(int(sys.argv[1]), sys.argv[2])]
        if sys.argv[1:]
        else [(30, "none"), (30, "map"), (30, "export"), (100, "none")]
    )
    for case in cases:
        asyncio.run(lecture(*case))
