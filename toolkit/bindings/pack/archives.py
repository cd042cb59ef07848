"""Archives that record no time and no user, so that the same files always give the same bytes."""

from __future__ import annotations

import gzip
import io
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

Files = Mapping[str, bytes]

# npm gives every file this time, since some tools refuse one before 1980.
NPM_TIME = 499162500


def replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)
    print(f"Wrote {path}")


def write_zip(path: Path, files: Files) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    replace(path, packed.getvalue())


def write_tgz(path: Path, files: Files) -> None:
    """Both npm and Unity want the files in a folder named `package`."""
    packed = io.BytesIO()
    with gzip.GzipFile("", "wb", fileobj=packed, mtime=0) as stream, tarfile.open(mode="w", fileobj=stream) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size, member.mtime = len(content), NPM_TIME
            archive.addfile(member, io.BytesIO(content))
    replace(path, packed.getvalue())
