"""Builds each ruleset once, in a folder that later runs reuse, and runs programs for the tests."""

import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CLIENTS = ROOT / "docs/embedding"
RULEC = Path(os.environ["RULEC"])
BUILD = Path(os.environ["BUILD"])
WORK = BUILD / "embedding"
RISK = ROOT / "rulesdefs/risk/risk.rules"
ZOO = HERE / "zoo.rules"
GAMES = [folder / f"{folder.name}.rules" for folder in sorted((ROOT / "rulesdefs").iterdir()) if folder.is_dir()]

MINGW = "x86_64-w64-mingw32-gcc"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
STRICT_FLAGS = "CFLAGS=-O1 " + " ".join(STRICT)
MCS = ("mcs", "-warn:4", "-warnaserror", "-langversion:7")
JAVA = ("java", "-Xcheck:jni", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8")
JAVAC_FLAGS = "JAVAC_FLAGS=-Xlint:all -Werror -J-XX:TieredStopAtLevel=1"

# What a user's shell would not have.
MAKE_VARIABLES = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "CC", "CFLAGS", "BUILD"}
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in MAKE_VARIABLES}


def run(*command: str | Path, cwd: Path | None = None, status: int = 0, **environment: str | Path) -> str:
    """Gives standard output; or standard error, where a failure is expected."""
    added = {name: str(value) for name, value in environment.items()}
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT | added, capture_output=True, text=True, timeout=900, check=False
    )
    if done.returncode != status:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout[-6000:]}{done.stderr[-6000:]}")
    return done.stderr if status else done.stdout


@functools.cache
def built(rules: Path, *arguments: str, variant: str = "") -> Path:
    """The folder of a ruleset after `make`. Risk is built as a user would; the others borrow its runtime."""
    folder = WORK / (rules.stem + variant)
    run(RULEC, "build", rules, "-o", folder)
    if rules != RISK and "web" in arguments:
        arguments += (f"PREBUILT_WASM={built(RISK, 'web')}/.objects/wasm",)
    elif rules != RISK and not variant:
        arguments += (f"PREBUILT_RUNTIME={built(RISK)}/.objects/runtime",)
    run("make", "-C", folder, *arguments)
    return folder


def packed(rules: Path, pattern: str) -> Path:
    """One of a ruleset's packages for Python, C# or Java."""
    settings = {RISK: (), ZOO: ("JAVA_PACKAGE=org.example.zoo",)}.get(rules, ("CFLAGS=-O0",))
    return next(built(rules, "python", "csharp", "java", JAVAC_FLAGS, *settings).glob(f"dist/{pattern}"))


def unpacked(package: Path, folder: Path) -> Path:
    shutil.unpack_archive(package, folder, "gztar" if package.suffix == ".tgz" else "zip")
    return folder


@functools.cache
def battles() -> str:
    """What each client in docs/embedding should print, according to the evaluator."""
    command = (RULEC, "run", RISK, "battle", "attackers=50", "defenders=55", "--json", "--seed")
    outcomes = [json.loads(run(*command, str(seed))) for seed in range(1, 21)]
    assert {outcome["result"] for outcome in outcomes} == {"attacker", "defender"}
    return "".join("{result} {attackers} {defenders}\n".format(**outcome) for outcome in outcomes)


# Osborne, Mathematics Magazine 76 (2003), table 3, gives 0.568.
TEN_AGAINST_TEN = "Ten against ten win 56.8% of battles\n"


class Scratch(unittest.TestCase):
    """A test with an empty folder of its own."""

    def setUp(self) -> None:
        self.tmp = Path(self.enterContext(tempfile.TemporaryDirectory()))
