"""A jar, with its sources and its libraries inside."""

from __future__ import annotations

from pathlib import Path

from . import versions
from .archives import write_zip
from .libraries import read_library
from .package import DIST, Package, files_in, remove_others, terms

POM = """<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>{group}</groupId>
  <artifactId>{artifact}</artifactId>
  <version>{version}</version>
  <description>{summary}</description>
</project>
"""

LINE_LIMIT = 70


def manifest_line(key: str, value: str) -> str:
    line = f"{key}: {value}"
    return "\r\n ".join(line[start : start + LINE_LIMIT] for start in range(0, len(line), LINE_LIMIT)) + "\r\n"


def pack(package: Package) -> None:
    version, name, artifact = versions.semantic(package.version), package.name, package.ruleset
    keys = {"Manifest-Version": "1.0", "Automatic-Module-Name": name, "Implementation-Version": version}
    pom = POM.format(group=name, artifact=artifact, version=version, summary=package.summary)
    files = {
        "META-INF/MANIFEST.MF": "".join(manifest_line(key, value) for key, value in keys.items()).encode(),
        f"META-INF/maven/{name}/{artifact}/pom.xml": pom.encode(),
    }
    folder = name.replace(".", "/") + "/"
    files |= terms(package.built, "META-INF/") | files_in(Path(".objects/java/classes"), "**/*.class")
    files |= files_in(Path(".objects/java/sources"), "*.java", folder)
    for library in map(read_library, package.built):
        files[f"{folder}{library.named_platform()}/{library.path.name}"] = library.path.read_bytes()
    write_zip(archive := DIST / f"{artifact}-{version}.jar", files)
    remove_others(archive, f"{artifact}-[0-9]*.jar")
