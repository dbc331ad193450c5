"""Real PostgreSQL and Redis servers on loopback. `python -m tests.servers COMMAND…` runs a
command with DATABASE_URL pointing at a scratch PostgreSQL."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4

import psycopg
import redis

from tests.installation import free_port, program, wait_until


def make_certificate(folder):
    """A self-signed certificate for localhost, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    identity = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-out", certificate, "-keyout", key]
    openssl = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes"]
    subprocess.run([*openssl, *identity, *files], check=True, capture_output=True)
    return certificate, key


class Postgres:
    def __init__(self):
        self.control = program("pg_ctl", *sorted(Path("/usr/lib/postgresql").glob("*/bin")))
        self.folder, self.port = mkdtemp(prefix="simlab-postgres-"), free_port()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.pg_ctl(
            "init", "-o", "--username=lab --auth=trust --encoding=UTF8 --locale=C --no-sync"
        )
        self.start()

    def pg_ctl(self, *arguments):
        command = [self.control, "--pgdata", self.folder, "--silent", *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self.pg_ctl("start", "-o", options, "--log", f"{self.folder}/log")

    def crash(self):
        self.pg_ctl("stop", "--mode", "immediate")

    def new_database(self):
        server, name = f"postgres://lab@127.0.0.1:{self.port}", f"lab_{uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@contextmanager
def running_postgres():
    server = Postgres()
    try:
        yield server
    finally:
        server.crash()
        shutil.rmtree(server.folder)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(
            [program("redis-server"), *options], stdout=subprocess.DEVNULL
        )

        def answers():
            with suppress(redis.ConnectionError):
                return redis.Redis.from_url(self.url).ping()

        wait_until(answers)

    def crash(self):
        self.process.kill()
        self.process.wait()


if __name__ == "__main__":
    with running_postgres() as postgres:
        environment = {**os.environ, "DATABASE_URL": postgres.new_database()}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
