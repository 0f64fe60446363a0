"""Exports for the app. Each runs `downslope run` as a process of its own, at low priority, one at a time.

Matplotlib holds Python's lock while it draws, so in the server's process one export would stall every visitor.
"""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from downslope.budget import check_budget
from downslope.errors import SceneError
from downslope.i18n import N_, language
from downslope.scene import Scene, to_json

FORMATS = {
    "gif": N_("GIF: an animation that loops"),
    "mp4": N_("MP4: a video"),
    "html": N_("HTML: the player, working offline"),
    "png": N_("PNG: a picture"),
    "svg": N_("SVG: for slides"),
    "pdf": N_("PDF: for print"),
    "csv": N_("CSV: every point of every path"),
}
_busy = threading.Lock()


def export_aside(scene: Scene, ending: str, figure: str) -> bytes:
    while not _busy.acquire(timeout=0.1):
        check_budget(0)
    try:
        with tempfile.TemporaryDirectory() as folder:
            source, target, log = (Path(folder, name) for name in ("scene.json", f"out.{ending}", "log"))
            source.write_text(to_json(scene), encoding="utf-8")
            _run([str(source), "--output", str(target), "--figure", figure, "--progress"], log)
            return target.read_bytes()
    finally:
        _busy.release()


def _run(arguments: list[str], log: Path) -> None:
    command = [sys.executable, "-m", "downslope", "run", *arguments]
    environment = os.environ | {"LANGUAGE": language(), "PYTHONIOENCODING": "utf-8"}
    with log.open("wb") as errors:
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, env=environment, cwd=Path(__file__).parents[2]
        )
    try:
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        while process.poll() is None:
            check_budget(int([0, *re.findall(rb"(\d+)%", log.read_bytes())][-1]) / 100)
            time.sleep(0.1)
    finally:
        process.kill()
        process.wait()
    if process.returncode == 2:
        raise SceneError("{reason}", reason=log.read_text(encoding="utf-8").partition("downslope: ")[2].strip())
    if process.returncode:
        raise SceneError(N_("The export failed with status {status}."), status=process.returncode)
