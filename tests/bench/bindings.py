"""usage: bindings.py RULEC FOLDER

Times Tarrochi's `skirmish`, given two units and a terrain, from each language's package. Each client in calls/ prints
the microseconds that a call took in its best round, and the sum of the wounds, which must be the same in all.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
CALLS = HERE / "calls"
RULES = HERE.parent.parent / "rulesdefs/tarrochi/tarrochi.rules"
ALLOWED = {"Python": 25, "JavaScript": 10, "C#": 10, "Java": 10}


def main() -> None:
    rulec, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    kept = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "CFLAGS")}

    def run(*command: str | Path) -> str:
        environment = kept | {"PYTHONPATH": "wheel", "LD_LIBRARY_PATH": "rules/.objects/native"}
        return subprocess.run(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    run(rulec, "build", RULES, "-o", "rules")
    run("make", "-C", "rules", "libtarrochi.a", "python", "csharp", "java", "web")
    dist = folder / "rules/dist"
    shutil.unpack_archive(next(dist.glob("*.whl")), folder / "wheel", "zip")
    shutil.unpack_archive(next(dist.glob("*.tgz")), folder)
    shutil.copy(CALLS / "calls.mjs", folder)
    run("cc", "-O2", "-Irules", CALLS / "calls.c", "rules/libtarrochi.a", "-o", "calls")
    run("mcs", "-optimize", CALLS / "Calls.cs", *folder.glob("rules/bindings/csharp/*.cs"), "-out:calls.exe")
    clients: dict[str, list[str | Path]] = {
        "C": ["./calls"],
        "Python": [sys.executable, CALLS / "calls.py"],
        "JavaScript": ["node", "calls.mjs"],
        "C#": ["mono", "calls.exe"],
        "Java": ["java", "-cp", next(dist.glob("*.jar")), CALLS / "Calls.java"],
    }
    figures = {language: run(*command).split() for language, command in clients.items()}
    base, wounds = figures["C"]
    print(f"{'A call of skirmish':<20}{'µs':>8}{'over C':>8}{'aim':>6}")
    for language, (time, total) in figures.items():
        if total != wounds:
            sys.exit(f"{language} counted {total} wounds, and C {wounds}")
        print(f"{language:<20}{float(time):>8.1f}{float(time) - float(base):>8.1f}{ALLOWED.get(language, ''):>6}")


if __name__ == "__main__":
    main()
