#!/usr/bin/env python3
"""Run command-line cases against a rulec program.

Each cases.toml holds [[case]] tables. A case runs in its own folder, under caps on time and memory.
For a sanitizer build set NO_MEMORY_CAP=1, since it reserves far more memory than it uses, and TIME_SCALE to a
factor for each cap on time.

  name          what it shows
  args          rulec's arguments; {tmp} is a new empty folder
  stdin         text for standard input
  exit          the exit status (default 0); 1 also needs "error" on standard error, or for `test` "failed" on
                standard output
  json          standard output is JSON that holds this (objects may hold more; "null" means null)
  odds          standard output is CSV; the probability of each row, keyed by its fields joined with ",".
                All the rows must be unique, and sum to 1 within 1e-9
  whole         with odds: there are no other rows
  tolerance     with odds (default 1e-9); a probability given as a string must match as an exact fraction
  stdout_is     the whole of standard output
  stdout_has    texts in standard output, ignoring letter case
  stderr_has    the same for standard error
  stdout_lacks  texts that are not in standard output, ignoring letter case
  stderr_lacks  the same for standard error
  same_as       other arguments, which must succeed and print the same standard output
  make          a shell command run first, to write a large input into {tmp}; $RULEC is the program
  seconds       the cap on time (default 30)
  stack_kb      a cap on the stack, as for `ulimit -s`; NO_MEMORY_CAP lifts it
  memory_kb     a cap on addresses, as for `ulimit -v`; likewise
"""

import argparse
import csv
import hashlib
import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import tomllib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Any

MEMORY_CAP = 4 << 30
ULIMITS = {"stack_kb": "-s", "memory_kb": "-v"}
TEXT_CHECKS = {"stdout_is", "stdout_has", "stderr_has", "stdout_lacks", "stderr_lacks"}
CHECKS = TEXT_CHECKS | {"exit", "json", "odds", "same_as"}
KEYS = CHECKS | {"name", "args", "stdin", "whole", "tolerance", "make", "seconds", *ULIMITS}

Case = dict[str, Any]
Done = subprocess.CompletedProcess[str]


class CaseError(Exception):
    """A case did not do as it says."""


class Compiler:
    """Answers each command with rulec."""

    def __init__(self, rulec: Path) -> None:
        self.rulec = rulec

    def command(self, args: list[str], _folder: Path) -> list[str]:
        return [str(self.rulec), *args]


class Shipped(Compiler):
    """Answers run, odds and sim with the program that `rulec build` ships, so that the cases test generated C."""

    def __init__(self, rulec: Path, cache: Path) -> None:
        super().__init__(rulec)
        self.cache = cache
        self.programs: dict[Path, Path] = {}
        self.locks: dict[Path, threading.Lock] = defaultdict(threading.Lock)

    def command(self, args: list[str], folder: Path) -> list[str]:
        match args:
            case ["run" | "odds" | "sim" as verb, file, *rest] if "--fractions" not in rest:
                if file.endswith(".rules") and (folder / file).is_file():
                    return [str(self.program((folder / file).resolve())), verb, *rest]
        return super().command(args, folder)

    def program(self, rules: Path) -> Path:
        with self.locks[rules]:
            if rules not in self.programs:
                self.programs[rules] = self.build(rules)
            return self.programs[rules]

    def build(self, rules: Path) -> Path:
        """Since `rulec build` leaves unchanged files alone, a later run compiles only what changed."""
        out = self.cache / f"{rules.stem}-{hashlib.sha256(bytes(rules)).hexdigest()[:8]}"
        for step in ([str(self.rulec), "build", str(rules), "-o", str(out)], ["make", "-s", "-C", str(out)]):
            done = subprocess.run(step, capture_output=True, errors="replace", check=False)
            if done.returncode:
                raise CaseError(f"could not build {rules.name}: {done.stderr.strip()[:600]}")
        return out / next(out.glob("lib*.a")).stem.removeprefix("lib")


class Ported(Compiler):
    """Answers each command with rulec as it is built for another platform."""

    def __init__(self, rulec: Path, start: str) -> None:
        super().__init__(rulec)
        self.start = shlex.split(start)

    def command(self, args: list[str], _folder: Path) -> list[str]:
        return [*self.start, *args]


def fold(label: str) -> str:
    """Labels match whatever their case, with inner spaces, hyphens and underscores alike."""
    return re.sub(r"(?<=\w)[ _-]+(?=\w)", "_", label.strip().casefold())


def holds(want: object, got: object) -> bool:
    if isinstance(want, dict):
        return isinstance(got, dict) and all(k in got and holds(v, got[k]) for k, v in want.items())
    if isinstance(want, list):
        return isinstance(got, list) and len(want) == len(got) and all(map(holds, want, got))
    if isinstance(want, str):
        return got is None if want == "null" else isinstance(got, str) and fold(want) == fold(got)
    return type(want) is type(got) and want == got


def check_odds(case: Case, text: str) -> None:
    header, *rows = list(csv.reader(text.lstrip("\ufeff").splitlines())) or [[]]
    if "probability" not in header:
        raise CaseError(f"no probability column in {header}")
    column = header.index("probability")
    width = header.index("count") if header[column - 1] == "count" else column
    got = {tuple(fold(cell.lstrip("'")) for cell in row[:width]): Fraction(row[column]) for row in rows}
    if len(got) != len(rows) or abs(float(sum(got.values())) - 1) > 1e-9:
        raise CaseError(f"{len(rows)} rows, of which {len(got)} are unique and sum to {float(sum(got.values()))}")
    want = {tuple(map(fold, key.split(","))): p for key, p in case["odds"].items()}
    tolerance = case.get("tolerance", 1e-9)
    for key, p in want.items():
        found = got.get(key, Fraction(0))
        if (found != Fraction(p)) if isinstance(p, str) else abs(found - Fraction(p)) > tolerance:
            raise CaseError(f"{','.join(key)}: expected {p}, got {float(found)}")
    if case.get("whole") and (extra := got.keys() - want.keys()):
        raise CaseError(f"unexpected rows {sorted(extra)[:5]}")


def check_texts(case: Case, done: Done) -> None:
    if case.get("stdout_is", done.stdout) != done.stdout:
        raise CaseError(f"stdout_is: got {done.stdout[:400]!r}")
    for stream, text in (("stdout", done.stdout), ("stderr", done.stderr)):
        for part in case.get(f"{stream}_has", []):
            if part.casefold() not in text.casefold():
                raise CaseError(f"{stream}_has: no {part!r} in {text[:400]!r}")
        for part in case.get(f"{stream}_lacks", []):
            if part.casefold() in text.casefold():
                raise CaseError(f"{stream}_lacks: {part!r} is in {text[:400]!r}")


def check_status(case: Case, done: Done) -> None:
    if done.returncode != case.get("exit", 0):
        raise CaseError(f"exit status {done.returncode}: {done.stderr.strip()[:400]}")
    reported = "error" in done.stderr or (case["args"][:1] == ["test"] and "failed" in done.stdout)
    if done.returncode == 1 and not reported:
        raise CaseError(f"exit status 1, but no error is reported: {done.stderr.strip()[:200]!r}")


def seconds_for(case: Case) -> float:
    return float(case.get("seconds", 30)) * float(os.environ.get("TIME_SCALE", "1"))


def make_input(case: Case, folder: Path, tmp: str) -> None:
    if "make" in case and subprocess.call(case["make"].replace("{tmp}", tmp), shell=True, cwd=folder):
        raise CaseError(f"could not make its input: {case['make']}")


def check(compiler: Compiler, case: Case, folder: Path, tmp: str) -> None:
    seconds = seconds_for(case)

    def call(args: list[str]) -> Done:
        command = compiler.command([arg.replace("{tmp}", tmp) for arg in args], folder)
        caps = "".join(f"ulimit {flag} {case[key]} && " for key, flag in ULIMITS.items() if key in case)
        if caps and os.environ.get("NO_MEMORY_CAP") != "1":
            command = ["sh", "-c", caps + 'exec "$@"', "sh", *command]
        try:
            return subprocess.run(
                command,
                cwd=folder,
                input=case.get("stdin", ""),
                capture_output=True,
                errors="replace",
                timeout=seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise CaseError(f"no answer in {seconds:g} s") from None

    if case.keys() - KEYS or not case.keys() & CHECKS:
        raise CaseError("the case has an unknown key, or checks nothing")
    make_input(case, folder, tmp)
    done = call(case["args"])
    check_status(case, done)
    check_texts(case, done)
    if "json" in case and not holds(case["json"], json.loads(done.stdout)):
        raise CaseError(f"expected {case['json']}, got {done.stdout.strip()[:400]}")
    if "odds" in case:
        check_odds(case, done.stdout)
    if "same_as" in case:
        other = call(case["same_as"])
        if other.returncode or not other.stdout or other.stdout != done.stdout:
            raise CaseError(f"differs from: {' '.join(case['same_as'])}")


def transcript(compiler: Compiler, case: Case, folder: Path, tmp: str) -> dict[str, bytes]:
    """All that the command says and writes."""
    command = compiler.command([arg.replace("{tmp}", tmp) for arg in case["args"]], folder)
    try:
        stdin = case.get("stdin", "").encode()
        done = subprocess.run(
            command, cwd=folder, input=stdin, capture_output=True, timeout=seconds_for(case), check=False
        )
    except subprocess.TimeoutExpired:
        raise CaseError(f"no answer in {seconds_for(case):g} s") from None
    files = {str(path): path.read_bytes() for path in Path(tmp).rglob("*") if path.is_file()}
    errors = re.sub(rb"rulec: note: using the evaluator.*\n", b"", done.stderr)
    return {"the exit status": b"%d" % done.returncode, "stderr": errors, "stdout": done.stdout, **files}


def check_ported(ported: Ported, case: Case, folder: Path, tmp: str) -> None:
    """It must give the bytes that rulec does, unless that draws its own seed."""
    make_input(case, folder, tmp)
    with tempfile.TemporaryDirectory() as inputs:
        shutil.copytree(tmp, inputs, symlinks=True, dirs_exist_ok=True)
        want = transcript(Compiler(ported.rulec), case, folder, tmp)
        shutil.rmtree(tmp)
        shutil.copytree(inputs, tmp, symlinks=True)
    if "--seed" not in case["args"] and re.search(rb'seed"?:? "?\d', want["stdout"] + want["stderr"]):
        check(ported, {key: value for key, value in case.items() if key != "make"}, folder, tmp)
        return
    got = transcript(ported, case, folder, tmp)
    for part in {**want, **got}:
        ours, theirs = want.get(part, b""), got.get(part, b"")
        if ours != theirs or part not in want or part not in got:
            start = max(len(os.path.commonprefix([ours, theirs])) - 60, 0)
            raise CaseError(
                f"{part} has {theirs[start:][:200]!r}, and not {ours[start:][:200]!r}: {got['stderr'][:200]!r}"
            )


def passes(compiler: Compiler, case: Case, folder: Path) -> bool:
    with tempfile.TemporaryDirectory() as tmp:
        try:
            if isinstance(compiler, Ported):
                check_ported(compiler, case, folder, tmp)
            else:
                check(compiler, case, folder, tmp)
        except (CaseError, ValueError, IndexError) as why:
            print(f"FAIL {folder.name}: {case['name']}: {why}", flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("folders", type=Path, nargs="*", default=[Path(__file__).parent])
    parser.add_argument("--shipped", type=Path, metavar="CACHE", help="use shipped programs, built in this folder")
    parser.add_argument(
        "--ported", metavar="COMMAND", help="hold the rulec that this starts against RULEC, byte by byte"
    )
    parser.add_argument("-k", default="", metavar="TEXT", help="only the cases with this in their names")
    parser.add_argument("-j", type=int, default=os.cpu_count(), metavar="JOBS")
    options = parser.parse_args()

    rulec = options.rulec.resolve()
    if not rulec.is_file():
        parser.error(f"{options.rulec} is not built")
    os.environ["RULEC"] = str(rulec)
    os.environ.pop("MAKEFLAGS", None)
    if os.environ.get("NO_MEMORY_CAP") != "1":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    compiler = Shipped(rulec, options.shipped.resolve()) if options.shipped else Compiler(rulec)
    if options.ported:
        compiler = Ported(rulec, options.ported)

    with ThreadPoolExecutor(options.j) as pool:
        runs = [
            pool.submit(passes, compiler, case, path.parent)
            for root in options.folders
            for path in sorted(root.rglob("cases.toml"))
            for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
            if options.k in case["name"] and not (options.ported and "memory_kb" in case)
        ]
    passed = sum(run.result() for run in runs)
    kind = "shipped" if options.shipped else "ported" if options.ported else "cases"
    print(f"{kind}: {passed} passed, {len(runs) - passed} failed")
    return 0 if passed and passed == len(runs) else 1


if __name__ == "__main__":
    sys.exit(main())
