"""The one queue of long work, and the worker processes behind it.

A visitor waits for one job at a time, so first come, first served is fair. Work of several stages
goes to the back of the queue for each.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from downslope.i18n import N_
from downslope.ui.work.requests import Busy, Request, WorkerLost

MOST_WAITING = 200  # jobs
CACHE_BYTES = 100_000_000
GRACE = 3.0  # seconds for which a job outlasts its last visitor, who may be reconnecting
PATIENCE = 1.0  # seconds; when every worker of a lane has been busy longer, a spare one starts
MOST_CORES = 4


@dataclass(eq=False)
class Job:
    request: Request
    visitors: int = 0
    wanted_at: float = field(default_factory=time.monotonic)
    started_at: float | None = None
    share: float = 0
    is_done: threading.Event = field(default_factory=threading.Event)
    outcome: Any = None  # the result, or an exception

    @property
    def is_wanted(self) -> bool:
        return self.visitors > 0 or time.monotonic() - self.wanted_at < GRACE

    def result(self) -> Any:
        if isinstance(self.outcome, Exception):
            raise pickle.loads(pickle.dumps(self.outcome))  # a copy, as visitors share it
        return self.outcome


class Worker:
    def __init__(self, is_low_priority: bool) -> None:
        command = [sys.executable, "-m", "downslope.ui.work.worker"]
        self.process = subprocess.Popen(
            command + ["--low-priority"] * is_low_priority,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[3],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )
        self.job: Job | None = None
        self.last_subject: object = None

    def run(self, request: Request, is_still_wanted: Callable[[float], bool]) -> bytes | None:
        """The pickled result, or None if the work was dropped."""
        assert self.process.stdin and self.process.stdout
        message: object = request
        while True:
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()
            kind, value = pickle.load(self.process.stdout)
            if kind != "progress":
                return None if value is None else bytes(value)
            message = is_still_wanted(value)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


@dataclass
class Lane:
    is_long: bool
    size: int  # without the spare worker
    workers: list[Worker] = field(default_factory=list)

    def free_worker(self, subject: object = None) -> Worker | None:
        """By choice the one that last worked on this subject, whose caches hold it."""
        self.workers = [each for each in self.workers if each.job or each.process.poll() is None]
        if idle := [worker for worker in self.workers if worker.job is None]:
            return max(idle, key=lambda worker: worker.last_subject == subject)
        latest_start = max(
            (each.job.started_at or 0 for each in self.workers if each.job), default=0
        )
        is_held_up = time.monotonic() - latest_start > PATIENCE
        if len(self.workers) >= self.size + is_held_up:
            return None
        self.workers.append(Worker(is_low_priority=self.is_long))
        return self.workers[-1]


class Queue:
    """Quick jobs have workers of their own, so a changed rate never waits for someone's map."""

    def __init__(self, cores: int | None = None) -> None:
        cores = min(cores or os.cpu_count() or 1, MOST_CORES)
        self.lanes = {False: Lane(False, size=max(cores // 2, 1)), True: Lane(True, size=cores)}
        self._lock = threading.Lock()
        self._jobs: dict[Request, Job] = {}  # waiting or under way, in the order of their coming
        self._done: LRUCache[Request, tuple[Job, int]] = LRUCache(CACHE_BYTES, lambda each: each[1])

    def warm_up(self) -> None:
        with self._lock:
            for lane in self.lanes.values():
                lane.free_worker()

    @contextmanager
    def job_for(self, request: Request) -> Iterator[Job]:
        """Inside the block, the job is waited for."""
        with self._lock:
            job = self._find_or_add(request)
            job.visitors += 1
            self._dispatch()
        try:
            yield job
        finally:
            with self._lock:
                job.visitors -= 1
                job.wanted_at = time.monotonic()

    def has_result(self, request: Request) -> bool:
        with self._lock:
            found = self._done.get(request)
            return found is not None and not isinstance(found[0].outcome, Exception)

    def place_of(self, job: Job) -> int:
        """From 1, or 0 if it is under way."""
        with self._lock:
            self._dispatch()
            line = [each for each in self._waiting() if each.request.is_long == job.request.is_long]
            return line.index(job) + 1 if job in line else 0

    def close(self) -> None:
        for lane in self.lanes.values():
            for worker in lane.workers:
                worker.stop()

    def _find_or_add(self, request: Request) -> Job:
        if request in self._done:
            return self._done[request][0]
        if request not in self._jobs:
            if len(self._waiting()) >= MOST_WAITING:
                raise Busy(N_("The server is busy. Your scene is kept."))
            self._jobs[request] = Job(request)
        return self._jobs[request]

    def _waiting(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.started_at is None and job.visitors]

    def _dispatch(self) -> None:
        for job in [job for job in self._jobs.values() if job.started_at is None]:
            if not job.is_wanted:
                del self._jobs[job.request]
        full = set()
        for job in self._waiting():
            is_long, subject = job.request.is_long, _subject_of(job.request)
            if is_long in full or not (worker := self.lanes[is_long].free_worker(subject)):
                full.add(is_long)
                continue
            worker.job, worker.last_subject = job, subject
            job.started_at = time.monotonic()
            threading.Thread(target=self._run, args=(worker, job), daemon=True).start()

    def _run(self, worker: Worker, job: Job) -> None:
        def is_still_wanted(share: float) -> bool:
            job.share = share
            return job.is_wanted

        pickled = None
        try:
            if pickled := worker.run(job.request, is_still_wanted):
                job.outcome = pickle.loads(pickled)
        except (EOFError, OSError, pickle.UnpicklingError):
            worker.stop()
            job.outcome = WorkerLost(N_("The process that was working on this was stopped."))
        with self._lock:
            worker.job = None
            if pickled or job.outcome:
                del self._jobs[job.request]
                job.is_done.set()
            else:  # dropped, though someone may have come for it since
                job.started_at = None
            if pickled and len(pickled) < CACHE_BYTES / 2:
                self._done[job.request] = job, len(pickled) + 10_000
            self._dispatch()


def _subject_of(request: Request) -> object:
    """Most requests hold a scene."""
    return next((each.surface for each in request.arguments if hasattr(each, "surface")), None)
