"""Every game in every language, against the evaluator.

Each client calls the entries that it is given, with seed 1 and their defaults. It then calls each again with seed 2,
and with the `var` parameters that came back. For each call it prints a line of JSON: the outcome, or a fault's status.
"""

import json
import subprocess
import sys

from support import GAMES, HERE, JAVA, MCS, RULEC, WORK, Scratch, built, packed, run, unpacked

CLIENTS = HERE / "games"


def large_roster():
    """More rows than an enum of Java can have."""
    rules = WORK / "legion.rules"
    rows = "".join(f"  | Cohort {number} | {number} |\n" for number in range(3000))
    entry = "resolver march(var cohort: Cohort = cohort_2999) { cohort.men += d6 }"
    rules.parent.mkdir(parents=True, exist_ok=True)
    rules.write_text(f"ruleset legion\nunit Cohort {{\n  men: int\n  | name | men |\n{rows}}}\n{entry}\n")
    return rules


def expected_lines(rules, entries):
    lines = []
    with subprocess.Popen((RULEC, "serve", rules), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for name in entries:
            state = {}
            for seed in (1, 2):
                request = {"command": "run", "name": name, "seed": seed, "arguments": state}
                print(json.dumps(request), file=server.stdin, flush=True)
                answer = json.loads(server.stdout.readline())
                lines.append(answer["outcome"] if answer["ok"] else answer["error"]["status"])
                state = {key: value for key, value in answer.get("outcome", {}).items() if key != "result"}
    return lines


class Games(Scratch):
    def play(self, rules, tmp):
        description = json.loads(run(RULEC, "describe", rules, "--json"))
        entries = [each["name"] for each in description["entries"] if all("default" in p for p in each["parameters"])]
        expected = expected_lines(rules, entries)
        self.assertTrue(any(isinstance(line, dict) for line in expected))

        def check(*command, **environment):
            printed = run(*command, *entries, **environment)
            self.assertEqual([json.loads(line) for line in printed.splitlines()], expected, command[0])

        wheel = unpacked(packed(rules, "*.whl"), tmp / "wheel")
        check(sys.executable, "-B", CLIENTS / "play.py", next(wheel.glob("*/py.typed")).parent.name, PYTHONPATH=wheel)
        npm = unpacked(next(built(rules, "web").glob("dist/*.tgz")), tmp / "npm")
        check("node", CLIENTS / "play.mjs", npm / "package/index.js")
        nuget = unpacked(packed(rules, "*.nupkg"), tmp / "nuget")
        run(*MCS, CLIENTS / "Play.cs", *nuget.rglob("*.cs"), f"-out:{tmp}/play.exe")
        check("mono", tmp / "play.exe", LD_LIBRARY_PATH=next(nuget.glob("runtimes/*/native")), LC_ALL="C.UTF-8")
        jar = packed(rules, "*.jar")
        package = next(unpacked(jar, tmp / "jar").glob("*/Rules.class")).parent.name
        check(*JAVA, "-cp", f"{jar}:{WORK}/play", "Play", package)

    @classmethod
    def setUpClass(cls):
        run("javac", "-Xlint:all", "-Werror", "-d", WORK / "play", CLIENTS / "Play.java")

    def test_awkward_names(self):
        self.play(HERE / "names.rules", self.tmp)

    def test_a_large_roster(self):
        self.play(large_roster(), self.tmp)

    def test_every_game(self):
        for rules in GAMES:
            with self.subTest(rules.stem):
                self.play(rules, self.tmp / rules.stem)
