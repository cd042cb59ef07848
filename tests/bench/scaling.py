#!/usr/bin/env python3
"""Measure how rulec's time and memory grow with a roster and with a table.

usage: tests/bench/scaling.py build/rulec

Each figure is the least of three runs: processor time, and the most memory held.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

INPUTS = Path(__file__).parent.parent / "cases" / "extremes" / "inputs.py"
SIZES = {"units": (1_000, 10_000, 60_000), "table": (10_000, 100_000, 1_000_000)}
QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


def measure(command: list[str]) -> str:
    seconds, kilobytes = [], []
    for _ in range(3):
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ, file_actions=QUIET), 0)
        if status != 0:
            sys.exit(f"failed: {' '.join(command)}")
        seconds.append(usage.ru_utime + usage.ru_stime)
        kilobytes.append(usage.ru_maxrss)
    return f"{min(seconds):.3f} s, {min(kilobytes) / 1024:.0f} MB"


def main(rulec: str) -> None:
    print("| Input | `check` | `build` |\n| --- | --- | --- |")
    for kind, sizes in SIZES.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                subprocess.run([sys.executable, INPUTS, kind, folder, str(size)], check=True)
                check = measure([rulec, "check", f"{folder}/big.rules"])
                build = measure([rulec, "build", f"{folder}/big.rules", "-o", f"{folder}/out"])
                print(f"| {size:,} {'units' if kind == 'units' else 'rows'} | {check} | {build} |")


if __name__ == "__main__":
    main(sys.argv[1])
