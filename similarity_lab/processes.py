"""The processes that `serve` starts, none of which may outlive it."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

# Leaves the first page the whole machine, and paces the restarts of a worker that keeps dying.
START_AFTER_SECONDS = 2
NICENESS = 10
WATCH_SECONDS = 0.2


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Keep a job worker running, at low priority, for as long as the block lasts."""
    stop = Event()
    keeper = Thread(target=_keep_worker, args=[stop], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join()


def end_with_parent(parent: int) -> None:
    """End this process once `parent` is gone, however it went, with the group if it leads one."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        _kill_group(os.getpid())
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def _keep_worker(stop: Event) -> None:
    while not stop.wait(START_AFTER_SECONDS):
        worker = _start_worker()
        while worker.poll() is None and not stop.wait(WATCH_SECONDS):
            pass
        # No need to wait for a job: the next worker resumes it.
        _kill_group(worker.pid)
        worker.wait()


def _start_worker() -> subprocess.Popen[bytes]:
    program = [sys.executable, "-P", "-c", "from similarity_lab.cli import main; main()"]
    paths = filter(None, [str(Path(__file__).parents[1]), os.getenv("PYTHONPATH")])
    worker = subprocess.Popen(
        [*program, "worker", "--parent", str(os.getpid())],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
        stdin=subprocess.DEVNULL,
        process_group=0,
    )
    with suppress(OSError):  # It has died already, or `serve` itself runs lower still.
        os.setpriority(os.PRIO_PROCESS, worker.pid, NICENESS)
    return worker


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
