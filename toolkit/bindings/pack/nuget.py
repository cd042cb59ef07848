"""A package for NuGet. It holds source, so packing it needs no C# compiler, and it suits any version of .NET."""

from __future__ import annotations

from pathlib import Path

from . import versions
from .archives import write_zip
from .libraries import read_library
from .package import DIST, Package, files_in, remove_others, terms

SYSTEMS = {"linux": "linux", "windows": "win", "macos": "osx"}

NUSPEC = """<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>{name}</id>
    <version>{version}</version>
    <authors>{name}</authors>
    <description>{summary}</description>
    <contentFiles><files include="cs/any/**/*.cs" buildAction="Compile" /></contentFiles>
  </metadata>
</package>
"""

RELATIONSHIPS = """<?xml version="1.0" encoding="utf-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
  <Relationship Type="http://schemas.microsoft.com/packaging/2010/07/manifest" Target="/{name}.nuspec" Id="manifest" />
</Relationships>
"""


def content_types(paths: list[str]) -> str:
    parts = "".join(f'  <Override PartName="/{path}" ContentType="application/octet" />\n' for path in paths)
    return f"""<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml" />
{parts}</Types>
"""


def pack(package: Package) -> None:
    version = versions.semantic(package.version)
    name = package.checked_name(r"\w+(?:[.-]\w+)*", "NUGET_NAME", "You.MyRules")
    files = {f"{name}.nuspec": NUSPEC.format(name=name, version=version, summary=package.summary).encode()}
    files |= files_in(Path("bindings/csharp"), "*.cs", f"contentFiles/cs/any/{name}/") | terms(package.built)
    for library in map(read_library, package.built):
        system, processor = library.named_platform().split("-")
        runtime = "linux-musl" if library.wheel_tag.startswith("musl") else SYSTEMS[system]
        files[f"runtimes/{runtime}-{processor}/native/{library.path.name}"] = library.path.read_bytes()
    files["[Content_Types].xml"] = content_types(list(files)).encode()
    files["_rels/.rels"] = RELATIONSHIPS.format(name=name).encode()
    write_zip(archive := DIST / f"{name}.{version.partition('+')[0]}.nupkg", files)
    remove_others(archive, f"{name}.[0-9]*.nupkg")
