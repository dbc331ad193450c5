"""What a suite works with: cached folders, peers' environments and scratch installations."""

import hashlib
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Self, TypeVar

from tests.installation import ROOT, Installation

T = TypeVar("T")
ADMIN = {"username": "admin", "password": "only-for-benchmarks"}
ENVIRONMENT = {
    "PYTHONPATH": str(ROOT),
    "DJANGO_SUPERUSER_PASSWORD": ADMIN["password"],
    # Whatever the shell has set, a benchmark must not reach anyone's real services.
    **dict.fromkeys(["TMDB_TOKEN", "OMDB_KEY", "REDIS_URL", "SIMLAB_PUBLIC_URL"], ""),
}


class Bench:
    """Leaving its `with` block stops every process that it started."""

    def __init__(self, shared: Path, work: Path, quick: bool) -> None:
        self.shared, self.work, self.quick = shared.resolve(), work.resolve(), quick
        (self.work / "runs").mkdir(parents=True, exist_ok=True)
        self.scratch = Path(mkdtemp(dir=self.work / "runs"))
        self.installations: list[Installation] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        for installation in self.installations:
            installation.kill()
        if failure is None:
            shutil.rmtree(self.scratch)

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def cached(self, name: str, fill: Callable[[Path], object]) -> Path:
        """A folder that is filled once, or again if that was interrupted."""
        folder, unfinished = self.work / name, self.work / f"{name}.unfinished"
        if unfinished.exists() or not folder.exists():
            print(f"Preparing {folder}, once.", file=sys.stderr)
            folder.parent.mkdir(exist_ok=True)
            unfinished.touch()
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            unfinished.unlink()
        return folder

    def python_with(self, peer: str) -> Path:
        """The interpreter of an environment that holds benchmarks/requirements-PEER.txt."""
        requirements = ROOT / "benchmarks" / f"requirements-{peer}.txt"

        def install(folder: Path) -> None:
            venv.create(folder, with_pip=True, symlinks=True)
            subprocess.check_call([folder / "bin/pip", "install", "--quiet", "-r", requirements])

        return self.cached(f"venvs/{peer}-{digest([requirements])}", install) / "bin/python"

    def install(self, data: Path | None = None, **environment: str) -> Installation:
        """A scratch installation, with a copy of `data` as its data folder."""
        installation = Installation(Path(mkdtemp(dir=self.scratch)), **ENVIRONMENT, **environment)
        self.installations.append(installation)
        if data:
            shutil.copytree(data, installation.data)
        return installation


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def timed(lab: Installation, *arguments: object, program: list[object] | None = None) -> Cost:
    """What a whole command costs, from the start of its process to the end."""
    stopwatch = [sys.executable, "-I", Path(__file__).with_name("stopwatch.py")]
    command = [str(part) for part in (*stopwatch, *(program or lab.program), *arguments)]
    done = subprocess.run(
        command, env=lab.environment, cwd=lab.folder, capture_output=True, text=True
    )
    require(done.returncode == 0, f"{arguments} failed: {done.stderr[-2000:]}")
    return Cost(*map(float, done.stdout.split()))


def require(condition: object, problem: str) -> None:
    if not condition:
        raise RuntimeError(problem)


def digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:8]
