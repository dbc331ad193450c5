"""The Compose file's own commands, run without Docker against a real PostgreSQL and Redis."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tests.deployment.crowd import Client
from tests.installation import ROOT, wait_until

MANUAL = (ROOT / "docs/operations.md").read_text()


def compose_config(**variables):
    commands = [["docker", "compose"], ["docker-compose"]]
    for command in (command for command in commands if shutil.which(command[0])):
        if subprocess.run([*command, "version"], capture_output=True).returncode == 0:
            arguments = ["--env-file", os.devnull, "config", "--format", "json"]
            environment = {name: os.environ[name] for name in ("PATH", "HOME")} | variables
            return subprocess.run(
                command + arguments, cwd=ROOT, env=environment, capture_output=True, text=True
            )
    pytest.skip("Docker Compose is not installed")


def test_there_is_no_default_secret_and_nothing_runs_as_root_or_unchecked():
    assert "POSTGRES_PASSWORD" in compose_config().stderr
    services = json.loads(compose_config(POSTGRES_PASSWORD="x").stdout)["services"]
    assert set(services) == {"web", "worker", "postgres", "redis"}
    assert all(
        service["healthcheck"]["test"] and service["volumes"] for service in services.values()
    )
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert [port["host_ip"] for port in ports] == ["127.0.0.1"]
    assert "\nUSER lab\n" in (ROOT / "Dockerfile").read_text()


def test_every_documented_setting_reaches_the_containers():
    rows = re.findall(r"^\| (`[A-Z].*?) \|", MANUAL, re.MULTILINE)
    names = set(re.findall(r"\w+", " ".join(rows)))
    passed = dict.fromkeys(names - {"SIMLAB_DATA_DIR", "DATABASE_URL", "REDIS_URL"}, "given")
    assert "OMDB_BASE_URL" in passed
    services = json.loads(compose_config(POSTGRES_PASSWORD="x", **passed).stdout)["services"]
    assert passed.items() <= services["worker"]["environment"].items()


def test_its_commands_serve_a_study_and_run_its_jobs(install, demo_backup, postgres, redis_server):
    site = install()
    config = compose_config(POSTGRES_PASSWORD="x", SIMLAB_PORT=str(site.port))
    web, worker = (json.loads(config.stdout)["services"][name] for name in ("web", "worker"))
    assert web["environment"] == worker["environment"]
    assert web["environment"]["DATABASE_URL"] == "postgres://lab:x@postgres:5432/lab"
    site.environment |= web["environment"] | {
        "DATABASE_URL": postgres.new_database(),
        "REDIS_URL": redis_server.url,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }

    def healthy(service):
        kind, *command = service["healthcheck"]["test"]
        if kind == "CMD-SHELL":
            command = ["sh", "-c", command[0].replace("$$", "$")]
        return subprocess.run(command, env=site.environment, capture_output=True).returncode == 0

    def start(service, *more):
        site.start(*service["command"], *more, program=[])
        wait_until(lambda: healthy(service))

    assert not healthy(web) and not healthy(worker)
    # The one change: a test has no business listening beyond this machine.
    start(web, "--host", "127.0.0.1")
    shutil.copy(demo_backup[0], site.folder / "lab.zip")
    recipe = re.search(r"^docker compose exec -T web (.* restore .*)", MANUAL, re.MULTILINE)[1]
    subprocess.run(recipe, shell=True, cwd=site.folder, env=site.environment, check=True)
    site.kill()
    start(web, "--host", "127.0.0.1")
    start(worker)

    player = Client(site.url)
    player.play(1, Random(0))
    assert site.answers() == player.answers
    site.queue_job("build", {"names": ["cf-pearson-shrunk"]})
    wait_until(lambda: site.attempt("similar", 1, "--model", "cf-pearson-shrunk").returncode == 0)
