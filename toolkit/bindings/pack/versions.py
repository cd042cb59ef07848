"""One VERSION, in the form that each registry takes."""

from __future__ import annotations

import re

NUMBER = r"(?:0|[1-9]\d*)"
PART = rf"(?:{NUMBER}|\d*[A-Za-z-][\dA-Za-z-]*)"
SEMANTIC = re.compile(
    rf"({NUMBER}(?:\.{NUMBER}){{0,2}})(-{PART}(?:\.{PART})*)?(\+[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*)?", re.A
)

STAGES = {"a": "a", "alpha": "a", "b": "b", "beta": "b", "rc": "rc"}
PYTHON = re.compile(
    rf"({NUMBER}(?:\.{NUMBER})*)(?:-?(alpha|beta|a|b|rc)\.?({NUMBER})?)?(\.post{NUMBER})?(?:[-.](dev)\.?({NUMBER})?)?"
    r"(\+[\da-z]+(?:\.[\da-z]+)*)?",
    re.A,
)


def semantic(version: str) -> str:
    """For npm, NuGet, Unity and Maven: `1.2` is `1.2.0`."""
    match = SEMANTIC.fullmatch(version)
    if not match:
        raise ValueError(f"VERSION is `{version}`, but must be like 1.2.0 or 1.2.0-beta.1")
    release, stage, build = match.groups("")
    return release + ".0" * (2 - release.count(".")) + stage + build


def for_python(version: str) -> str:
    """`1.0.0-beta.1` is `1.0.0b1`."""
    match = PYTHON.fullmatch(version)
    if not match:
        raise ValueError(
            f"VERSION is `{version}`, but for Python must be like 1.2.0 or 1.2.0-beta.1, with alpha, beta, rc or dev"
        )
    release, stage, count, post, dev, dev_count, local = match.groups("")
    return release + (stage and STAGES[stage] + (count or "0")) + post + (dev and f".dev{dev_count or 0}") + local
