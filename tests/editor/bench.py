"""usage: bench.py RULEC

Types in the largest file of each game, and times each request from the edit before it to its answer. Then makes 10,000
edits of a small game, and weighs the server.
"""

import random
import re
import statistics
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from client import Client, RefusedError, position_of

REQUESTS = ["completion", "signatureHelp", "hover", "definition", "references", "rename"]
REQUESTS += ["documentSymbol", "codeLens", "formatting"]
CAPABILITIES = {"workspace": {"codeLens": {"refreshSupport": True}}}
TARGET = 50  # Milliseconds.


def time_requests(rulec: str, path: Path) -> dict[str, list[float]]:
    client = Client(rulec)
    client.start(path.parent, CAPABILITIES)
    uri, text, chance = path.as_uri(), path.read_text(), random.Random(1)
    client.put(uri, text)
    client.problems(uri)
    words = [
        word.end()
        for line in re.finditer(r"(?m)^ +\w.*", text)
        for word in re.compile(r"\w+").finditer(text, *line.span())
    ]
    times = defaultdict(list)
    for lap in range(10):
        for method in ["diagnostics", *REQUESTS]:
            cut = chance.choice(words)
            # Every other time, the rest of the line is yet to be typed.
            typed = text[:cut] + text[text.index("\n", cut) if lap % 2 else cut :] + f"# {method}\n"
            start = time.perf_counter()
            client.put(uri, typed)
            with suppress(RefusedError):
                if method != "diagnostics":
                    client.about(method, uri, position=position_of(typed, cut), newName="quite_new")
                else:
                    client.problems(uri)
            times[method].append(1000 * (time.perf_counter() - start))
            client.problems(uri)
    client.stop()
    return times


def weigh(rulec: str, path: Path) -> None:
    client = Client(rulec)
    client.start(path.parent, CAPABILITIES)
    uri, text, chance = path.as_uri(), path.read_text(), random.Random(1)
    for edit in range(1, 10001):
        cut = chance.randrange(len(text))
        client.put(uri, typed := text[:cut] + text[cut + chance.randrange(9) :])
        client.about(chance.choice(REQUESTS[:5]), uri, position=position_of(typed, cut))
        if edit in (100, 1000, 10000):
            resident = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())
            print(f"{path.name} after {edit:,} edits: {int(resident[0]) / 1024:.1f} MB")
    client.stop()


def main() -> None:
    rulec, games = sys.argv[1], Path("rulesdefs").resolve()
    print(f"Milliseconds from an edit to the answer, as median/worst of 10; the target is {TARGET}")
    names = ["battlefields", "samurai", "momentum", "three_phase"]
    columns = [
        time_requests(rulec, max((games / name).glob("*.rules"), key=lambda path: path.stat().st_size))
        for name in names
    ]
    print(f"{'':16}" + "".join(f"{name:>14}" for name in names))
    for method in columns[0]:
        cells = (f"{statistics.median(times[method]):.0f}/{max(times[method]):.0f}" for times in columns)
        print(f"{method:16}" + "".join(f"{cell:>14}" for cell in cells))
    weigh(rulec, games / "risk/risk.rules")


if __name__ == "__main__":
    main()
