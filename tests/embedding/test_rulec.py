"""rulec among other tools: in a user's own build, and installed."""

import os
import re
import shutil

from support import BUILD, RISK, ROOT, RULEC, Scratch, built, run

RULES = 'ruleset small\nunit Troop {\n  might: int\n  from "SHEET"\n}\nformula might(t: Troop) = t.might\n'
COMMAND = f"{RULEC} build small.rules -o out --depfile small.d"


class Depfile(Scratch):
    SHEET = "my troops.csv"

    def check(self, *tool):
        """`tool` prints "generating" when it runs rulec."""
        sheet = self.tmp / self.SHEET
        (self.tmp / "small.rules").write_text(RULES.replace("SHEET", self.SHEET))
        sheet.write_text("name,might\nLevy,1\n")

        def runs_after(change):
            change()
            return ["generating" in run(*tool, cwd=self.tmp) for _ in range(2)]

        def touch():
            while sheet.stat().st_mtime_ns <= (self.tmp / "out/small.c").stat().st_mtime_ns:
                os.utime(sheet)

        self.assertEqual(runs_after(lambda: None), [True, False])
        self.assertEqual(runs_after(touch), [True, False])
        self.assertEqual(runs_after(lambda: (sheet.write_text("name,might\nOgres,9\n"), touch())), [True, False])
        self.assertIn("Ogres", (self.tmp / "out/tables/Troop.csv").read_text())

    def test_make(self):
        (self.tmp / "Makefile").write_text(f"out/small.c:\n\t{COMMAND} # generating\n-include small.d\n")
        self.check("make")

    def test_ninja(self):
        rule = f"rule rulec\n  command = {COMMAND}\n  depfile = small.d\n  description = generating\n"
        (self.tmp / "build.ninja").write_text(rule + "build out/small.c: rulec small.rules\n")
        self.check("ninja")

    def test_cmake(self):
        (self.tmp / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\n"
            f"add_custom_command(OUTPUT out/small.c COMMAND {COMMAND} DEPFILE small.d COMMENT generating)\n"
            "add_custom_target(rules ALL DEPENDS out/small.c)\n"
        )
        run("cmake", ".", cwd=self.tmp)
        self.check("cmake", "--build", ".")


class DepfileOfAnAwkwardName(Depfile):
    SHEET = "King's Own [1] & co?*.csv"


class Names(Scratch):
    def test_a_ruleset_may_be_named_as_anything_in_its_folder(self):
        runtime = f"PREBUILT_RUNTIME={built(RISK)}/.objects/runtime"
        for name in ("tables", "runtime", "web", "java", "all", "stdint", "math", "rulec", "m", "épée"):
            with self.subTest(name):
                folder = self.tmp / "it's $a #folder"
                shutil.rmtree(folder, ignore_errors=True)
                (self.tmp / "x.rules").write_text(f"ruleset {name}\nformula double(n: 1..6) = 2 * n\n")
                run(RULEC, "build", self.tmp / "x.rules", "-o", folder)
                run("make", "-C", folder, runtime, "CFLAGS=-O0")
                program = folder / next(folder.glob("lib*.a")).stem.removeprefix("lib")
                self.assertEqual(run(program, "run", "double", "n=4", "--json").replace(" ", ""), '{"result":8}\n')


class Installed(Scratch):
    def test_from_the_archive_with_the_sources_gone(self):
        version = run(RULEC, "--version").split()[1]
        run("make", "-C", ROOT, "dist", f"BUILD={BUILD}")
        run("tar", "-xf", BUILD / f"rulec-{version}.tar.gz", cwd=self.tmp)
        sources, prefix = self.tmp / f"rulec-{version}", self.tmp / "my prefix"
        run("make", "-C", sources, f"-j{os.cpu_count()}", "CFLAGS=-O0", "install", f"PREFIX={prefix}")
        shutil.rmtree(sources)

        # The same bytes as those that every other test here builds on.
        run(prefix / "bin/rulec", "build", RISK, "-o", self.tmp / "out", cwd=self.tmp)
        self.assertEqual((self.tmp / "out/.rulec-files").read_text(), (built(RISK) / ".rulec-files").read_text())
        self.assertIn(f"rulec {version}", (prefix / "share/man/man1/rulec.1").read_text())
        self.assertRegex((prefix / "share/doc/rulec/NOTICES.txt").read_text(), r"(?s)libcsv.*libexpat.*Permission is")
        run("make", "-C", ROOT, "uninstall", f"PREFIX={prefix}")
        self.assertEqual([path for path in prefix.rglob("*") if path.is_file()], [])

    def test_the_man_page_has_every_command_and_option(self):
        manual = run(ROOT / "compiler/make/man-page", RULEC, ROOT / "docs/rulec.1.in").replace("\\-", "-")
        commands = [word for word in self.complete("") if not word.startswith("-")]
        self.assertGreater(len(commands), 8)
        for command in commands:
            self.assertRegex(manual, rf"\.SS rulec {command}\b")
            for option in re.findall(r"^ +(--?[a-z][a-z-]*)", run(RULEC, command, "--help"), re.MULTILINE):
                self.assertRegex(manual, rf"\.B {option}\s")

    def complete(self, *words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _rulec; printf "%s\\n" "${COMPREPLY[@]}"'
        return run("bash", "-c", script, ROOT / "compiler/make/completion.bash", RULEC, *words, cwd=RISK.parent).split()

    def test_completion(self):
        self.assertEqual(self.complete("bu"), ["build"])
        self.assertEqual(self.complete("build", "--depfile-"), ["--depfile-target"])
        self.assertEqual(self.complete("run", "risk.rules", "bat"), ["battle"])
        self.assertEqual(self.complete("odds", "risk.rules", "battle", "att"), ["attackers="])
