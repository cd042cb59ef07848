"""What every kind of package is made from."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

DIST = Path("dist")


@dataclasses.dataclass(frozen=True)
class Package:
    ruleset: str
    hash: str
    name: str
    """In its registry."""
    version: str
    built: Sequence[Path]
    """What make compiled. Each file has its NOTICES.txt beside it."""

    @property
    def summary(self) -> str:
        return f"The rules of {self.ruleset}, compiled by rulec"

    def checked_name(self, pattern: str, variable: str, example: str) -> str:
        if not re.fullmatch(pattern, self.name, re.ASCII):
            raise ValueError(f"`{self.name}` cannot name this package; set {variable} to a name like {example}")
        return self.name


def terms(built: Iterable[Path], folder: str = "") -> dict[str, bytes]:
    """The notices of the libraries inside, and the publisher's own LICENSE if the folder has one."""
    texts = dict.fromkeys(path.with_name("NOTICES.txt").read_bytes() for path in built)
    files = {"NOTICES.txt": b"\n".join(filter(None, texts))} | files_in(Path(), "LICENSE*")
    return {folder + name: content for name, content in files.items() if content}


def files_in(folder: Path, pattern: str, into: str = "") -> dict[str, bytes]:
    paths = sorted(path for path in folder.glob(pattern) if path.is_file())
    return {into + path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def as_json(value: object) -> bytes:
    return f"{json.dumps(value, indent=2)}\n".encode()


def remove_others(kept: Path, pattern: str) -> None:
    """Earlier versions, which a shell's `dist/*` would otherwise find too."""
    for path in set(kept.parent.glob(pattern)) - {kept}:
        path.unlink()
