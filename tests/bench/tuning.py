#!/usr/bin/env python3
"""Time `tune` as it prices a roster of 12 over all 144 match-ups on two cores, and try to beat its prices.

Each rival is a descent from random costs. The time is that on the clock, so the machine should be idle.
"""

import argparse
import json
import random
import subprocess
import time
from pathlib import Path
from typing import Any

RULES = Path(__file__).resolve().parent / "prices" / "prices.rules"
QUESTION = ["match_up", "--for", "a", "--for", "b", "--aim", "0", "--vary", "Troop.cost=2..30"]


def tune(rulec: Path, *more: str) -> dict[str, Any]:
    command: list[str | Path] = [rulec, "tune", RULES, *QUESTION, "--threads", "2", "--json", *more]
    answer: dict[str, Any] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("--starts", type=int, default=20)
    options = parser.parse_args()

    start = time.perf_counter()
    tuned = tune(options.rulec)
    seconds = time.perf_counter() - start
    proof = "proved" if tuned["proved"] else "not proved"
    print(f"12 costs in {seconds:.1f} s: a miss of {tuned['old_miss']:.4f} falls to {tuned['miss']:.4f}, {proof}")

    chance = random.Random(1)
    misses = []
    for _ in range(options.starts):
        costs = [f"--set={figure}={chance.randint(2, 30)}" for figure in tuned["figures"]]
        misses.append(tune(options.rulec, "--effort", "0", *costs)["miss"])
    better = sum(miss < tuned["miss"] - 1e-9 for miss in misses)
    print(f"{len(misses)} random starts reach {min(misses):.4f} to {max(misses):.4f}; {better} do better")


if __name__ == "__main__":
    main()
