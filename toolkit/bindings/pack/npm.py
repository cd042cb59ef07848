"""A package for npm."""

from __future__ import annotations

import base64
from pathlib import Path

from . import versions
from .archives import write_tgz
from .package import DIST, Package, as_json, files_in, remove_others, terms


def pack(package: Package) -> None:
    version = versions.semantic(package.version)
    name = package.checked_name(r"(?:@[a-z\d][a-z\d_.-]*/)?[a-z\d][a-z\d_.-]*", "NPM_NAME", "@you/my-rules")
    manifest = {
        "name": name,
        "version": version,
        "description": package.summary,
        "type": "module",
        "main": "./index.js",
        "types": "./index.d.ts",
        "exports": {".": {"types": "./index.d.ts", "default": "./index.js"}},
        "sideEffects": False,
        "rulesHash": package.hash,
    }
    # In base 64, so that no bundler or server needs to know of it.
    wasm = b'export const wasm = "%s";\n' % base64.b64encode(package.built[0].read_bytes())
    files = {"package.json": as_json(manifest), "wasm.js": wasm} | files_in(Path("bindings/javascript"), "*.[jt]s")
    stem = name.lstrip("@").replace("/", "-")
    write_tgz(archive := DIST / f"{stem}-{version}.tgz", files | terms(package.built))
    remove_others(archive, f"{stem}-[0-9]*.tgz")
