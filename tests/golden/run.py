#!/usr/bin/env python3
"""Compare what rulec prints and writes with the golden files.

A case is a file NAME.rules whose name does not start with `_`. Comments in it give its commands, which run in its
folder; with none, the command is `rulec check NAME.rules`. {file} is NAME.rules, and {tmp} a new empty folder.

  # $ rulec run {file} clash a=spear_levy --seed 1      a command
  # $ rulec build {file} -o {tmp}
  # $ keep *.h tables/*.csv                             the files in {tmp} to compare

NAME.out holds each command with its standard output, standard error and exit status. NAME.files/ holds the files.
"""

import argparse
import difflib
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

Files = dict[Path, bytes]


def transcript(rulec: Path, words: list[str], folder: Path, tmp: str) -> bytes:
    done = subprocess.run(
        [rulec, *(word.replace("{tmp}", tmp) for word in words[1:])],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=120,
        check=False,
    )
    status = f"[exit {done.returncode}]\n" if done.returncode else ""
    return (done.stdout + done.stderr).replace(tmp.encode(), b"{tmp}") + status.encode()


def actual_files(rulec: Path, case: Path) -> Files:
    lines = re.findall(r"^# \$ (.*?)\r?$", case.read_text(encoding="utf-8", errors="replace"), re.MULTILINE)
    files = {case.with_suffix(".out"): b""}
    with tempfile.TemporaryDirectory() as tmp:
        for line in lines or ["rulec check {file}"]:
            command = line.replace("{file}", case.name)
            match shlex.split(command):
                case ["rulec", *_] as words:
                    files[case.with_suffix(".out")] += f"$ {command}\n".encode()
                    files[case.with_suffix(".out")] += transcript(rulec, words, case.parent, tmp)
                case ["keep", *patterns]:
                    for path in itertools.chain.from_iterable(map(Path(tmp).glob, patterns)):
                        files[case.with_suffix(".files") / path.relative_to(tmp)] = path.read_bytes()
                case _:
                    sys.exit(f"{case}: `{line}` starts with neither `rulec` nor `keep`")
    return files


def golden_files(case: Path) -> Files:
    paths = [case.with_suffix(".out"), *case.with_suffix(".files").rglob("*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def refresh(case: Path, actual: Files) -> None:
    shutil.rmtree(case.with_suffix(".files"), ignore_errors=True)
    for path, content in actual.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def show_differences(golden: Files, actual: Files) -> None:
    for path in sorted(golden.keys() | actual.keys()):
        if golden.get(path) != actual.get(path):
            print(f"FAIL {path}")
            old, new = (files.get(path, b"").decode(errors="replace").splitlines() for files in (golden, actual))
            for line in itertools.islice(difflib.unified_diff(old, new, "golden", "actual", lineterm=""), 60):
                print(f"  {line}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("folders", type=Path, nargs="*", default=[Path(os.path.relpath(Path(__file__).parent))])
    parser.add_argument("--refresh", action="store_true", help="rewrite the golden files")
    options = parser.parse_args()

    cases = [case for root in options.folders for case in sorted(root.rglob("[!_]*.rules"))]
    cases = [case for case in cases if not any(folder.suffix == ".files" for folder in case.parents)]
    differing = 0
    for case in cases:
        golden, actual = golden_files(case), actual_files(options.rulec.resolve(), case)
        if golden != actual:
            differing += 1
            if options.refresh:
                refresh(case, actual)
            else:
                show_differences(golden, actual)
    if options.refresh:
        print(f"golden: {differing} of {len(cases)} refreshed")
        return 0
    print(f"golden: {len(cases) - differing} passed, {differing} failed")
    return 1 if differing or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
