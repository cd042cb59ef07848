"""A package for Unity's package manager."""

from __future__ import annotations

import hashlib
from pathlib import Path, PurePosixPath

from . import versions
from .archives import write_tgz
from .libraries import read_library
from .package import DIST, Package, as_json, files_in, remove_others, terms

# The editor's system, the player's target, and the processor. Unity has no common player for the other platforms.
PLATFORMS = {
    "linux-x64": ("Linux", "Linux64", "x86_64"),
    "windows-x64": ("Windows", "Win64", "x86_64"),
    "macos-x64": ("OSX", "OSXUniversal", "x86_64"),
    "macos-arm64": ("OSX", "OSXUniversal", "ARM64"),
}

PLUGIN = """PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {2}
        DefaultValueInitialized: true
        OS: {0}
  - first:
      Standalone: {1}
    second:
      enabled: 1
      settings:
        CPU: {2}
"""


def pack(package: Package) -> None:
    version = versions.semantic(package.version)
    name = package.checked_name(r"[a-z\d_-]+(?:\.[a-z\d_-]+)+", "UNITY_NAME", "com.you.my-rules")
    manifest = {"name": name, "version": version, "displayName": package.ruleset, "description": package.summary}
    files = {"package.json": as_json(manifest), f"Runtime/{name}.asmdef": as_json({"name": name})}
    files |= files_in(Path("bindings/csharp"), "*.cs", "Runtime/") | terms(package.built)
    settings = {}
    for library in map(read_library, package.built):
        if library.platform in PLATFORMS:
            path = f"Plugins/{library.platform}/{library.path.name}"
            files[path], settings[path] = library.path.read_bytes(), PLUGIN.format(*PLATFORMS[library.platform])
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents} - {"."}
    settings |= dict.fromkeys(folders, "folderAsset: yes\n")

    # Unity passes over whatever in a package has no .meta file. Each identity must last from one version to the next.
    for path in [*sorted(folders), *files]:
        identity = hashlib.sha256(f"{name}/{path}".encode()).hexdigest()[:32]
        files[f"{path}.meta"] = f"fileFormatVersion: 2\nguid: {identity}\n{settings.get(path, '')}".encode()
    write_tgz(archive := DIST / "unity" / f"{name}-{version}.tgz", files)
    remove_others(archive, f"{name}-[0-9]*.tgz")
