#!/usr/bin/env python3
"""Run the rules and commands that Markdown pages show.

Each page runs from top to bottom in a new folder, with `rulec` on the path and links to the project's own folders.
The words after a block's opening fence say what is done with it:

  rules                 must pass `rulec test` with no warning; with a `ruleset` line it is saved as RULESET.rules
  rules fragment        is not whole, and is skipped
  csv file=NAME         in any language, is saved as NAME; `append=NAME` adds to that file
  rules file=NAME       likewise, and the file must then pass; with `wrong` it must not, and with `fragment` it need not
  console               each `$ command` must print what follows it, where a line `...` stands for any lines;
                        if nothing follows, it must just succeed
  sh                    each line that starts with `rulec` or `build/rulec` must succeed
  console skip          in any language, is skipped
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(?P<words>.*)\n(?P<text>(?:.*\n)*?)```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)


@dataclass
class Page:
    path: Path
    folder: Path
    passed: int = 0
    failed: int = 0

    def run(self, command: str) -> tuple[int, str]:
        """Give the exit status, and the output as a terminal would show it."""
        environment = {
            **os.environ,
            "PATH": f"{self.folder / 'build'}{os.pathsep}{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.folder / "build" / "cache"),
            "MAKEFLAGS": "",
            "MAKELEVEL": "",
        }
        done = subprocess.run(
            ["sh", "-c", command],
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=300,
            check=False,
        )
        return done.returncode, "".join(f"{line.rstrip()}\n" for line in done.stdout.decode().splitlines())

    def judge(self, line: int, what: str, good: bool, detail: str) -> None:
        self.passed += good
        self.failed += not good
        if not good:
            print(f"{self.path}:{line}: {what}\n{detail}")


def matches(shown: str, output: str) -> bool:
    lines = (r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + "\n" for line in shown.splitlines())
    return re.fullmatch("".join(lines).rstrip("\n") + "\n*", output) is not None


def run_console(page: Page, line: int, text: str, refresh: bool) -> str:
    def run_one(found: re.Match[str]) -> str:
        command, shown = found["command"], found["shown"].rstrip("\n")
        status, output = page.run(command)
        good = matches(shown, output) if shown else status == 0
        if refresh and shown and not good:
            return f"$ {command}\n{output}"
        difference = difflib.unified_diff(shown.splitlines(), output.splitlines(), "shown", "printed", lineterm="")
        page.judge(line + text.count("\n", 0, found.start()) + 1, command, good, "\n".join(difference))
        return found[0]

    return COMMAND.sub(run_one, text)


def save(page: Page, words: list[str], text: str) -> str | None:
    """Write a block to the file that it names or implies, and give that name."""
    options = dict(word.split("=", 1) for word in words if "=" in word)
    name = options.get("file") or options.get("append")
    if not name and words[0] == "rules" and "fragment" not in words:
        ruleset = re.search(r"^ruleset (\w+)", text, re.MULTILINE)
        name, text = (f"{ruleset[1]}.rules", text) if ruleset else ("page.rules", f"ruleset page\n{text}")
    if name:
        path = page.folder / name
        if not path.resolve().is_relative_to(page.folder):
            sys.exit(f"{page.path}: {name} is outside the page's own folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{path.read_text()}\n{text}" if "append" in options else text)
    return name


def shell_commands(text: str) -> Iterator[str]:
    for command in text.replace("\\\n", " ").splitlines():
        if re.match(r"(build/)?rulec ", command):
            yield command


def run_block(page: Page, line: int, words: list[str], text: str, refresh: bool) -> str:
    """Give the block's text, which refreshing may change."""
    if not words or "skip" in words:
        return text
    name = save(page, words, text)
    if words[0] == "rules" and name and "fragment" not in words:
        status, output = page.run(f"rulec test '{name}'")
        clean = status == 0 and "warning:" not in output
        page.judge(line, name, clean != ("wrong" in words), output)
    elif words[0] == "sh" and not name:
        for command in shell_commands(text):
            status, output = page.run(command)
            page.judge(line, command, status == 0, output)
    elif words[0] == "console":
        return run_console(page, line, text, refresh)
    return text


def run_page(rulec: Path, path: Path, folder: Path, refresh: bool) -> Page:
    page = Page(path, folder)
    (folder / "build").mkdir()
    (folder / "build" / "rulec").symlink_to(rulec.resolve())
    for name in ("docs", "rulesdefs", "tests"):
        (folder / name).symlink_to(ROOT / name)

    before = path.read_text()

    def run_one(block: re.Match[str]) -> str:
        line = before.count("\n", 0, block.start()) + 1
        return f"```{block['words']}\n{run_block(page, line, block['words'].split(), block['text'], refresh)}```"

    after = BLOCK.sub(run_one, before)
    if after != before:
        path.write_text(after)
    return page


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--refresh", action="store_true", help="write in the output of commands, where it differs")
    parser.add_argument("rulec", type=Path)
    parser.add_argument("pages", type=Path, nargs="+")
    arguments = parser.parse_args()

    passed = failed = 0
    for path in arguments.pages:
        with tempfile.TemporaryDirectory() as folder:
            page = run_page(arguments.rulec, path, Path(folder).resolve(), arguments.refresh)
        passed += page.passed
        failed += page.failed
    print(f"docs: {passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
