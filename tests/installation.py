"""An installation run as its operator runs it: real commands, in processes of their own."""

import csv
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import pytest
import requests

ROOT = Path(__file__).resolve().parents[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(0.05)
    return result


def program(name, *folders):
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    return path or pytest.skip(f"{name} is not installed")


class Installation:
    def __init__(self, folder, **environment):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data, self.port = folder, folder / "data", free_port()
        self.url, self.processes = f"http://127.0.0.1:{self.port}", []
        self.program = [sys.executable, str(ROOT / "manage.py")]
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        self.environment = {**inherited, "SIMLAB_DATA_DIR": str(self.data), **environment}

    def attempt(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        options = {"env": self.environment, "cwd": self.folder, "timeout": 600}
        return subprocess.run(command, capture_output=True, text=True, **options)

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def start(self, *arguments, program=None):
        command = [*(self.program if program is None else program), *map(str, arguments)]
        with (self.folder / "output.log").open("a") as log:
            options = {"env": self.environment, "cwd": self.folder, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen(command, start_new_session=True, **options))
        return self.processes[-1]

    def serve(self, command="serve", *arguments):
        return self.await_ready(self.start(command, "--port", self.port, *arguments))

    def await_ready(self, server):
        def ready():
            assert server.poll() is None, self.output
            with suppress(requests.RequestException):
                return requests.get(f"{self.url}/healthz", timeout=5).ok

        wait_until(ready, seconds=300)
        return server

    def kill(self):
        """As `kill -9` would."""
        while self.processes:
            process = self.processes.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

        def port_is_free():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) != 0

        wait_until(port_is_free)

    @property
    def output(self):
        return (self.folder / "output.log").read_text()

    def printed(self, label):
        lines = [line for line in self.output.splitlines() if line.startswith(f"{label}:")]
        return lines[0].partition(":")[2].strip()

    def queue_job(self, kind, arguments):
        job = {
            "title": "Work",
            "function": f"models_catalog.jobs.kinds:{kind}",
            "arguments": arguments,
        }
        self.run("shell", "-c", f"Job.objects.create(**{job!r})")

    def report(self, slug="demo"):
        return json.loads(self.run("report", slug, "--json"))

    def labels(self, slug="demo"):
        bundle = Path(mkdtemp(dir=self.folder)) / "export"
        self.run("export", slug, bundle, "--format", "csv")
        with (bundle / "labels.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def answers(self, slug="demo"):
        """The export's answers, sorted, as (participant, movie, candidate, answer)."""
        return sorted(
            (row["participant"], int(row["movie_id"]), int(row["candidate_id"]), row["answer"])
            for row in self.labels(slug)
        )
