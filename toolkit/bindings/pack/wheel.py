"""A wheel for each library."""

from __future__ import annotations

import base64
import hashlib
import keyword
import re
import sys
from pathlib import Path

from . import versions
from .archives import write_zip
from .libraries import read_library
from .package import DIST, Package, files_in, terms


def record_line(path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{path},sha256={digest},{len(content)}\n"


def kind_of_machine(tag: str) -> str:
    return re.sub(r"^(?:many)?(linux|musllinux|macosx)(?:_\d+_\d+)?", r"\1", tag)


def pack(package: Package) -> None:
    version = versions.for_python(package.version)
    # A keyword cannot be imported, and a module of the standard library would be found first.
    is_taken = keyword.iskeyword(package.ruleset) or package.ruleset in sys.stdlib_module_names
    module = package.ruleset + "_rules" * is_taken
    name = (
        package.checked_name(r"[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?", "PYPI_NAME", "my-rules") if package.name else module
    )
    project = re.sub(r"[-_.]+", "_", name).strip("_").lower()
    about, sources = f"{project}-{version}.dist-info/", Path("bindings/python")

    for library in map(read_library, package.built):
        tag = f"py3-none-{library.wheel_tag}"
        files = files_in(sources, "_[a-z]*.py", f"{module}/") | {
            f"{module}/__init__.py": (sources / "module.py").read_bytes(),
            f"{module}/py.typed": b"",
            f"{module}/{library.path.name}": library.path.read_bytes(),
            **terms([library.path], f"{about}licenses/"),
            f"{about}METADATA": f"Metadata-Version: 2.1\nName: {project}\nVersion: {version}\n"
            f"Summary: {package.summary}\nRequires-Python: >=3.10\n".encode(),
            f"{about}WHEEL": f"Wheel-Version: 1.0\nGenerator: rulec\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        }
        listing = "".join(record_line(path, content) for path, content in files.items()) + f"{about}RECORD,,\n"
        wheel = DIST / f"{project}-{version}-{tag}.whl"
        write_zip(wheel, files | {f"{about}RECORD": listing.encode()})
        for other in set(DIST.glob(f"{project}-*-py3-none-*.whl")) - {wheel}:
            _, other_version, *_, other_tag = other.stem.split("-")
            if other_version != version or kind_of_machine(other_tag) == kind_of_machine(library.wheel_tag):
                other.unlink()
    print(f"After `pip install --force-reinstall` of the wheel, `import {module}`.")
