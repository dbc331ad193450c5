"""A bundle's list of its own files, by which a later export tells them from the user's."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

MANIFEST = "manifest.json"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Manifest:
    study: str
    exported_at: str
    # "simulated" and "sample", where they apply.
    marks: list[str]
    sha256: dict[str, str]

    @classmethod
    def found_in(cls, folder: Path) -> Self | None:
        """None if the folder has no such file, or one that is not ours."""
        try:
            manifest = cls(**json.loads((folder / MANIFEST).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return manifest if isinstance(manifest.sha256, dict) else None

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2))

    @property
    def names(self) -> list[str]:
        return [MANIFEST, *self.sha256]
