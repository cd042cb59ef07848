#!/usr/bin/env python3
"""Time what a designer waits for: whole commands on the games, and `sim` on one core and on two.

Each figure is time on the clock, the best of several rounds, so the machine should be idle.
"""

import argparse
import os
import re
import shlex
import time
from pathlib import Path

from resolvers import BATTLES, DUELS, HERE, absolute, run

GAMES = HERE.parent.parent / "rulesdefs"

# For each game, the arguments of `run` that play the most of it.
PLAYS = {
    "three_phase": "battle 'attackers=4 sappers, 2 longbowmen' defences=palisade traps=moat",
    "tarrochi": "skirmish a=mercamente b=chavero",
    "samurai": "siege",
    "momentum": "battle",
    "battlefields": "battle most_days=2",
}

# By title, a game and the arguments of `odds`.
QUESTIONS = {
    "three-phase duel": ("three_phase", "duel a=paleolithic_militia b=nomadic_hunters"),
    "Osborne's table": ("risk", "battle --for attackers=1..10 --for defenders=1..10 --csv"),
}

TWELVE_A_SIDE = (
    "battle 'attackers=4 spearmen, 4 longbowmen, 4 lancers'"
    " 'defenders=3 shield_guard, 3 town_watch, 3 peltasts, 3 horse_archers' --of result"
)

# Games of other kinds, with no hand-written C. By title, a file of `styles` and its job.
STYLES = {
    "field": ("field", "battle a=red.csv b=blue.csv"),
    "field, reserve": ("field", "battle a=red.csv b=blue.csv 'reserve=2 knights, spearmen'"),
    "sea": ("sea", "action 'a=2 dreadnought, 3 cruiser, 3 destroyer' 'b=3 battlecruiser, 2 cruiser, 3 destroyer'"),
    "brigades": (
        "brigades",
        "battle 'a=5 fusiliers, old_guard, 2 cuirassiers, 2 battery' 'b=4 landwehr, 4 fusiliers, 2 hussars, 2 battery'",
    ),
    "offensive": ("offensive", "offensive 'a=4 panzer, 3 motor, 7 rifle' 'd=2 tank, 3 guards, 8 rifle'"),
    "fleets": ("fleets", "war a=[12,6,4,2,2] b=[8,8,6,1,3]"),
    "squads": ("squads", "game 'a=3 troopers, 2 marines, tank' 'b=3 mob, 2 walker'"),
}

# Enough trials that starting the process does not count.
PLAYED_TRIALS = 5_000_000
DRAWN_TRIALS = 500_000_000


def milliseconds(command: list[str | Path], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        run(command)
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def rules_of(game: str) -> Path:
    return GAMES / game / f"{game}.rules"


def print_row(title: str, *cells: float | str) -> None:
    print(f"{title:<18}" + "".join(f"{cell:>10}" if isinstance(cell, str) else f"{cell:10.2f}" for cell in cells))


def time_games(rulec: Path, rounds: int) -> None:
    print_row("", "check ms", "run ms")
    for game, play in PLAYS.items():
        check = milliseconds([rulec, "check", rules_of(game)], rounds)
        played = milliseconds([rulec, "run", rules_of(game), *shlex.split(play), "--seed", "1"], rounds)
        print_row(game, check, played)
    print_row("", "odds ms")
    for title, (game, words) in QUESTIONS.items():
        print_row(title, milliseconds([rulec, "odds", rules_of(game), *shlex.split(words)], rounds))
    print()


def time_answers(rulec: Path, rounds: int) -> None:
    """Lanes keep nothing from one run to the next, so each run is like the first after an edit."""
    jobs = {"three_phase": (rules_of("three_phase"), TWELVE_A_SIDE)}
    for workload in (workload for workload in BATTLES if workload.in_lanes):
        title, job = next(iter(workload.jobs.items()))
        jobs[title] = (HERE / workload.name / f"{workload.rewritten or workload.name}.rules", job)
    print_row("sim, one core, ms", "10,000", "100,000", "1,000,000")
    for title, (rules, job) in jobs.items():
        sim: list[str | Path] = [rulec, "sim", rules, *shlex.split(job), "--threads", "1"]
        print_row(title, *(milliseconds([*sim, "-n", str(10**power)], rounds) for power in (4, 5, 6)))
    print()


def time_styles(rulec: Path, rounds: int) -> None:
    """With `--plain`, the first round compiles the resolver, and the later ones find it in the cache."""
    print_row("sim, one core", "ms, 10^4", "ns, 10^6", "plain ns", "plain/sim")
    for title, (game, job) in STYLES.items():
        words = shlex.split(re.sub(r"\w+\.csv", r"styles/\g<0>", job))
        sim: list[str | Path] = [rulec, "sim", f"styles/{game}.rules", *words, "--threads", "1", "-n"]
        first, each = milliseconds([*sim, "10000"], rounds), milliseconds([*sim, "1000000"], rounds)
        plain = 10 * milliseconds([*sim, "100000", "--plain"], max(rounds, 2))
        print_row(title, first, each, plain, plain / each)
    print()


def gain_of_two_cores(command: list[str | Path], rounds: int) -> float:
    """The two alternate, so that they meet the same machine."""
    pairs = [[milliseconds([*command, "--threads", str(threads)], 1) for threads in (1, 2)] for _ in range(rounds)]
    return min(one for one, _ in pairs) / min(two for _, two in pairs)


def time_cores(rulec: Path, rounds: int) -> None:
    print_row("two cores / one", "played", "drawn")
    for workload in (workload for workload in DUELS if workload.rolls):
        title, job = next(iter(workload.jobs.items()))
        rules = HERE / workload.name / f"{workload.name}.rules"
        sim: list[str | Path] = [rulec, "sim", rules, *shlex.split(job), "--seed", "1", "--csv"]
        played = gain_of_two_cores([*sim, "--plain", "-n", str(PLAYED_TRIALS)], rounds)
        print_row(title, played, gain_of_two_cores([*sim, "-n", str(DRAWN_TRIALS)], rounds))
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulec", type=absolute)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    time_games(options.rulec, options.rounds)
    time_answers(options.rulec, options.rounds)
    time_styles(options.rulec, options.rounds)
    if len(os.sched_getaffinity(0)) > 1:
        time_cores(options.rulec, options.rounds)


if __name__ == "__main__":
    main()
