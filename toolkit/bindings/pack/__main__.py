"""Packs one kind of package into dist/."""

import argparse
import sys
from pathlib import Path

from . import jar, npm, nuget, unity, wheel
from .package import Package

KINDS = {"wheel": wheel.pack, "npm": npm.pack, "nuget": nuget.pack, "unity": unity.pack, "jar": jar.pack}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    for option in ("--ruleset", "--hash", "--name", "--version"):
        parser.add_argument(option, required=True)
    parser.add_argument("built", type=Path, nargs="+")
    given = parser.parse_args()
    try:
        KINDS[given.kind](Package(given.ruleset, given.hash, given.name, given.version, given.built))
    except ValueError as why:
        sys.exit(f"error: {why}")


if __name__ == "__main__":
    main()
