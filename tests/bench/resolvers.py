#!/usr/bin/env python3
"""Time generated resolvers and `sim` against hand-written C and LuaJIT, and print the ratios.

Each figure is CPU time for a trial, the best of several rounds. A round runs every contestant once, so that they meet
the same machine. A ratio above 1 means that rulec is the faster.
"""

import argparse
import re
import resource
import shlex
import shutil
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Workload:
    """The jobs are arguments of `sim`, by title, in the order in which the baselines print theirs."""

    name: str
    trials: int
    jobs: dict[str, str]
    rolls: bool = True
    # Another rule file in the folder, which plays the same game.
    rewritten: str | None = None
    # The jobs are too large to solve, so `sim` plays them in lanes.
    in_lanes: bool = False


DUELS = [
    Workload("risk", 500_000, {"risk": "battle attackers=30 defenders=30 --of result"}),
    Workload(
        "duel",
        500_000,
        {
            "duel, shaman": "fight a=berserker b=shaman --of b.health",
            "duel, wraith": "fight a=berserker b=wraith --of b.health",
        },
    ),
    Workload("volley", 200_000, {"volley": "shoot weapon=autocannon guns=20 target=veterans --of target.models"}),
    Workload(
        "clash",
        1_500_000,
        {
            "clash, flat": "battle a=pikemen b=lancers --of result",
            "clash, harsh": "battle a=slingers b=longbows terrain=harsh --of result",
        },
    ),
    Workload("weather", 200_000, {"weather": "campaign half_days=180 season=winter"}),
]

ARMIES = (
    "battle 'a=3 pikemen, 2 swordsmen, 1 guard, 2 knights, 2 archers, 2 crossbowmen'"
    " 'b=4 axemen, 2 trolls, 2 levy, 2 rangers, 2 horse_archers' --of result"
)
WOODS = f"{ARMIES} field.ground=wooded field.sky=rain"
SKIRMISH = "shoot 'squad=6 carbine, 2 arc_gun, 2 shell_rack' --of target.models"
LANDING = (
    "battle 'attackers=12 infantry, 5 artillery, 6 tank, 3 fighter, 2 bomber'"
    " 'defenders=16 infantry, 3 artillery, 3 tank, 4 fighter, 1 bomber' ships=2 --of result"
)
FLEET = (
    "battle 'a=admiral, 2 battleship, 3 cruiser, 2 destroyer, 3 corvette'"
    " 'b=3 monitor, 4 cruiser, 7 destroyer, 4 corvette' --of result"
)
DELVE = "fight 'party=knight, reaver, thief, priest, ranger' 'horde=8 goblin, 4 spider, 6 orc, 2 ogre' --of result"

BATTLES = [
    Workload("armies", 20_000, {"armies, open": ARMIES, "armies, woods": WOODS}, in_lanes=True),
    Workload("armies", 20_000, {"at once, open": ARMIES, "at once, woods": WOODS}, rewritten="at_once", in_lanes=True),
    Workload(
        "skirmish",
        200_000,
        {"skirmish, wardens": f"{SKIRMISH} target=wardens", "skirmish, brutes": f"{SKIRMISH} target=brutes"},
    ),
    Workload("fleet", 40_000, {"fleet": FLEET}, in_lanes=True),
    Workload("delve", 60_000, {"delve": DELVE}, in_lanes=True),
]

# By hand, an army is a count of each kind of piece. The rules keep a list.
LANDINGS = [
    Workload("landing", 100_000, {"landing": LANDING}),
    Workload("landing", 100_000, {"landing, at once": LANDING}, rewritten="at_once"),
]

SEARCHES = [
    Workload(
        "march",
        10_000,
        {
            "march, reach": "reachable board=board.csv 'start=hex(16, 32)' points=20",
            "march, cost": "march_cost board=board.csv 'start=hex(0, 0)' 'goal=hex(32, 63)'",
        },
        rolls=False,
    ),
]

# Each has its own mean.
GROUPS = [DUELS, BATTLES, LANDINGS, SEARCHES]

# The order of `Pass` in compiler/optimise/optimise.h.
PASSES = [
    *["ranges", "inline", "lists", "unroll", "selects", "hoist", "tabulate", "steps", "searches"],
    *["in place", "removals", "loops", "batches"],
]

# `sim` is faster, so it gets more trials, over which its setting up is spread. Lua is slower, and gets fewer.
SIM_SHARE = 10
LANES_TRIALS = 1_000_000
LUA_SHARE = 5

# Gives the nanoseconds that a trial of each job took.
Contestant = Callable[[], list[float]]


def run(command: list[str | Path], folder: Path = HERE) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def cpu_seconds(command: list[str | Path], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command, folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_baseline(command: list[str | Path], workload: Workload, trials: int) -> list[float]:
    report = run([*command, str(trials)], HERE / workload.name)
    return [float(figure) for figure in re.findall(r"([\d.]+) ns per trial", report)]


def time_sim(program: list[str | Path], workload: Workload, trials: int, *flags: str) -> list[float]:
    """The whole process is timed, so its start and its report count against it."""
    options = ["-n", str(trials), "--seed", "1", "--threads", "1", "--csv", *flags]
    commands: list[list[str | Path]] = [
        [*program, "sim", *shlex.split(job), *options] for job in workload.jobs.values()
    ]
    return [cpu_seconds(command, HERE / workload.name) * 1e9 / trials for command in commands]


def ship(workload: Workload, options: argparse.Namespace, without: int | None = None) -> Path:
    """Builds the program with its own Makefile, perhaps from C that was written without one pass."""
    folder: Path = options.out / f"{workload.name}_{workload.rewritten or 'rules'}"
    rules = HERE / workload.name / f"{workload.rewritten or workload.name}.rules"
    run([options.rulec, "build", rules, "-o", folder, "--force"])
    if without is not None:
        run([options.passes, rules, folder, str(without)])
    run(["make", "-s", "-C", folder, workload.name])
    return folder / workload.name


def baselines_and_ours(workload: Workload, options: argparse.Namespace) -> dict[str, Contestant]:
    program = ship(workload, options)
    by_hand = options.out / f"{workload.name}_by_hand"
    run(["cc", "-O2", HERE / workload.name / "by_hand.c", "-o", by_hand])
    contestants: dict[str, Contestant] = {
        "C": partial(time_baseline, [by_hand], workload, workload.trials),
        "plain": partial(time_sim, [program], workload, workload.trials, "--plain"),
    }
    if options.plain:
        return contestants
    if shutil.which("luajit") and (HERE / workload.name / "script.lua").exists():
        contestants["Lua"] = partial(time_baseline, ["luajit", "script.lua"], workload, workload.trials // LUA_SHARE)
    if workload.in_lanes:
        contestants["sim"] = partial(time_sim, [program], workload, LANES_TRIALS)
        contestants["no AVX2"] = partial(time_sim, ["env", "RULEC_NO_AVX2=1", program], workload, LANES_TRIALS)
    elif workload.rolls:
        contestants["sim"] = partial(time_sim, [program], workload, workload.trials * SIM_SHARE)
    return contestants


def with_each_pass_left_out(workload: Workload, options: argparse.Namespace) -> dict[str, Contestant]:
    contestants: dict[str, Contestant] = {}
    for bit, name in [(None, "all"), *enumerate(PASSES)]:
        program = ship(workload, options, bit)
        kept = Path(shutil.copy(program, options.out / f"{workload.name}_{name}"))
        contestants[name] = partial(time_sim, [kept], workload, workload.trials, "--plain")
    return contestants


def race(workload: Workload, contestants: dict[str, Contestant], rounds: int) -> dict[str, dict[str, float]]:
    """For each job, each contestant's best time."""
    best: dict[str, dict[str, float]] = {job: {} for job in workload.jobs}
    for _ in range(rounds):
        for name, contestant in contestants.items():
            for job, time in zip(workload.jobs, contestant(), strict=True):
                best[job][name] = min(time, best[job].get(name, time))
    return best


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:<18}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def report(workloads: list[Workload], options: argparse.Namespace) -> None:
    if options.passes:
        timed, ratios = ["all"], {name: (name, "all") for name in PASSES}
    else:
        timed = ["C", "plain", "sim"]
        ratios = {"plain/C": ("C", "plain"), "plain/Lua": ("Lua", "plain"), "sim/C": ("C", "sim")}
        ratios["no AVX2/C"] = ("C", "no AVX2")
    print_row("", [f"{name} ns" for name in timed] + list(ratios))
    found: dict[str, list[float]] = {title: [] for title in ratios}
    for workload in workloads:
        contestants = (with_each_pass_left_out if options.passes else baselines_and_ours)(workload, options)
        for job, times in race(workload, contestants, options.rounds).items():
            cells = [f"{times[name]:.1f}" if name in times else "" for name in timed]
            for title, (theirs, ours) in ratios.items():
                if theirs in times and ours in times:
                    found[title].append(times[theirs] / times[ours])
                cells.append(f"{found[title][-1]:.2f}" if theirs in times and ours in times else "")
            print_row(job, cells)
    means = [f"{statistics.geometric_mean(column):.2f}" if column else "" for column in found.values()]
    print_row("geometric mean", [""] * len(timed) + means)
    print()


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulec", type=absolute)
    parser.add_argument("out", type=absolute, help="a folder to build in")
    parser.add_argument("--only", nargs="+", choices=sorted({each.name for group in GROUPS for each in group}))
    parser.add_argument("--plain", action="store_true", help="time only the resolvers and the hand-written C")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument(
        "--passes",
        type=absolute,
        metavar="PROGRAM",
        help="with the program made from without_pass.c, print how many times slower each job is without each pass",
    )
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for group in GROUPS:
        if chosen := [workload for workload in group if not options.only or workload.name in options.only]:
            report(chosen, options)


if __name__ == "__main__":
    main()
