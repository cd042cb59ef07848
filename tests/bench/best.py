#!/usr/bin/env python3
"""Time best play, and for Pig give its ratio to hand-written C. Each time is the CPU time of one whole process."""

import argparse
import re
import shlex
import subprocess

from odds import megabytes, print_row, process_milliseconds
from resolvers import HERE, absolute, run

JOBS = {
    "pig": "pig/pig.rules game --best 'result == first' --as first --against second",
    "landing": "landing/retreat.rules battle ships=2 --best"
    " 'sum(p.cost for p in attackers) - sum(p.cost for p in defenders)'"
    " 'attackers=12 infantry, 5 artillery, 6 tank, 3 fighter, 2 bomber'"
    " 'defenders=16 infantry, 3 artillery, 3 tank, 4 fighter, 1 bomber'",
    "dutch risk": "../cases/best/dutch.rules battle attackers=200 defenders=200 --best 'result == defender'",
}
# It takes minutes, so it runs once, and only if it is asked for. Verhoeff publishes 254.5896.
YAHTZEE = "yahtzee/yahtzee.rules game --best result --mean"
ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulec", type=absolute)
    parser.add_argument("out", type=absolute, help="a folder for the program that is built")
    parser.add_argument("game", nargs="?", choices=["yahtzee"])
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    def command(words: str) -> list[str]:
        rules, *arguments = shlex.split(words)
        return [str(options.rulec), "odds", str(HERE / rules), *arguments, "--csv"]

    by_hand = options.out / "pig_by_hand_best"
    run(["cc", "-O2", HERE / "pig" / "by_hand_best.c", "-o", by_hand, "-lm"])
    in_c = float(re.findall(r"([\d.]+) us per answer", run([by_hand, str(ROUNDS)]))[0]) / 1000
    print_row("", ["best ms", "best MB", "C ms", "best/C"])
    for title, words in JOBS.items():
        time = min(process_milliseconds(command(words)) for _ in range(ROUNDS))
        print_row(title, [time, megabytes(command(words)), *([in_c, in_c / time] if title == "pig" else [])])
    if options.game:
        subprocess.run(["time", "-f", "%U s, %M KB", *command(YAHTZEE)], check=True)
    print()


if __name__ == "__main__":
    main()
