"""What is Windows' own: drives, backslashes, names beyond its code page, files held open, and the console."""

import json
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import quote

WINE, EXE = shlex.split(sys.argv.pop(1))
NATIVE = sys.argv.pop(1)
DRIVE = Path(os.environ["WINEPREFIX"]) / "drive_c"
MINGW = "x86_64-w64-mingw32-"

RULES = """\
ruleset duel

use "parts/troops.rules"

resolver strike(a: Troop, var wounds: int = 0) -> int {
  wounds += a.attack
  return 1d6 + a.attack
}
"""
TROOPS = 'unit Troop {\n  attack: int\n  from "tropas ñ.csv"\n}\n'
SHEET = "name,attack\nJäger,2\n侍,3\n"
ODDS = b"result,probability\n" + b"".join(b"%d,1/6\n" % total for total in range(4, 10))

# Holds a file as a spreadsheet does, until its input ends.
HOLDER = """
#include <stdio.h>
#include <windows.h>
int main(int argc, char **argv) {
    HANDLE file = CreateFileA(argv[1], GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    putchar(file == INVALID_HANDLE_VALUE ? 'n' : 'y');
    fflush(stdout);
    getchar();
}
"""


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Windows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="Jeux d'été 戦 ", dir=DRIVE))
        self.addCleanup(shutil.rmtree, self.folder)
        self.whole = f"C:\\{self.folder.name}"
        (self.folder / "game/parts").mkdir(parents=True)
        for name, text in {"duel.rules": RULES, "parts/troops.rules": TROOPS, "parts/tropas ñ.csv": SHEET}.items():
            (self.folder / "game" / name).write_text(text, encoding="utf-8")

    def call(self, *words, status=0, program=EXE, stdin=b""):
        done = subprocess.run(
            [WINE, program, *words], cwd=self.folder, input=stdin, capture_output=True, timeout=60, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr.decode())
        return done.stderr if status else done.stdout

    def native(self, *words):
        return subprocess.run([NATIVE, *words], cwd=self.folder, capture_output=True, check=True).stdout

    def test_it_needs_only_the_dlls_of_windows(self):
        headers = subprocess.check_output([MINGW + "objdump", "-p", EXE], text=True)
        self.assertEqual(set(re.findall(r"DLL Name: (.*)", headers)), {"KERNEL32.dll", "msvcrt.dll"})

    def test_every_way_to_write_a_path(self):
        whole = self.whole + "\\game\\duel.rules"
        relative = ["game\\duel.rules", ".\\game/parts\\..\\duel.rules", "C:game\\duel.rules", "GAME\\Duel.RULES"]
        for path in [*relative, whole, whole.replace("\\", "/"), whole[2:], "\\\\?\\" + whole]:
            with self.subTest(path):
                self.assertEqual(
                    self.call("odds", path, "strike", "a=侍", "--of", "result", "--fractions", "--csv"), ODDS
                )

    def test_an_error_names_its_file_in_utf8(self):
        (self.folder / "game/parts/tropas ñ.csv").write_text("name,attack\nJäger,süß\n", encoding="utf-8")
        error = self.call("check", self.whole + "\\game\\duel.rules", status=1).decode()
        self.assertIn(self.whole + "\\game\\parts/tropas ñ.csv:2:", error)
        self.assertIn("süß", error)
        self.assertNotIn("\r", error)

    def test_a_build_has_the_native_bytes_wherever_it_goes(self):
        self.native("build", "game/duel.rules", "-o", "native")
        for out in ["出力\\é\\", "long" + ("\\" + "ü" * 100) * 3]:
            self.call("build", self.whole + "\\game\\duel.rules", "-o", f"{self.whole}\\{out}")
            self.assertEqual(files_in(self.folder / out.replace("\\", "/")), files_in(self.folder / "native"))

    def test_a_build_keeps_edits_and_removes_what_is_stale(self):
        build, out = ("build", "game\\duel.rules", "-o", "out"), self.folder / "out"
        self.call(*build)
        (out / "duel.c").write_text("mine")
        self.assertIn(b"edited by hand", self.call(*build, status=1))
        (out / "duel.c").chmod(0o444)
        self.call(*build, "--only", "c", "--force")
        self.assertEqual({path.name for path in out.iterdir()}, {".rulec-files", "duel.c", "duel.h"})

    def test_a_manifest_cannot_lead_out_of_its_folder(self):
        build, out = ("build", "game\\duel.rules", "-o", "out", "--only", "c"), self.folder / "out"
        self.call(*build)
        kept = Path(shutil.copy(out / "duel.h", self.folder))
        manifest = out / ".rulec-files"
        manifest.write_text(manifest.read_text().replace(" duel.h", " ..\\duel.h"))
        self.call(*build)
        self.assertTrue(kept.exists())

    def test_builds_into_one_folder_take_turns(self):
        build = [WINE, EXE, "build", "game\\duel.rules", "-o", "out"]
        builds = [subprocess.Popen(build, cwd=self.folder) for _ in range(4)]
        self.assertEqual([each.wait(60) for each in builds], [0] * 4)

    def test_a_file_that_is_held_open_is_read_and_not_replaced(self):
        subprocess.run([MINGW + "gcc", "-xc", "-", "-o", self.folder / "hold.exe"], input=HOLDER.encode(), check=True)
        self.call("build", "game\\duel.rules", "-o", "out", "--only", "c")
        before = files_in(self.folder / "out")
        (self.folder / "game/duel.rules").write_text(RULES.replace("strike", "blow"))
        (self.folder / "turn.json").write_text('{"wounds": 1}')

        def hold(path):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            holder = self.enterContext(subprocess.Popen([WINE, "hold.exe", path], cwd=self.folder, **pipes))
            self.assertEqual(holder.stdout.read(1), b"y")

        for path in ["out\\duel.c", "game\\duel.rules", "turn.json"]:
            hold(path)
        error = self.call("build", "game\\duel.rules", "-o", "out", "--only", "c", status=1)
        self.assertIn(b"`out/duel.c`: another program has it open", error)
        self.assertEqual(files_in(self.folder / "out"), before)
        error = self.call(
            "run", "game\\duel.rules", "blow", "a=侍", "--state", "turn.json", "--save", "turn.json", status=1
        )
        self.assertIn(b"another program has it open", error)
        self.assertEqual([path.read_text() for path in self.folder.glob("turn*")], ['{"wounds": 1}'])

    def test_a_depfile_has_slashes_and_plain_drives(self):
        self.call("build", self.whole + "\\game\\duel.rules", "-o", "out\\c", "--only", "c", "--depfile", "out\\d")
        folder = self.folder.name.replace(" ", "\\ ")
        lines = (self.folder / "out/d").read_text(encoding="utf-8").split(" \\\n  ")
        self.assertEqual(lines[:2], ["out/c/duel.c:", f"C:/{folder}/game/duel.rules"])

    def test_new_names_the_game_after_its_folder(self):
        said = self.call("new", self.whole + "\\siege\\").decode()
        self.assertIn(f'cd "{self.whole}\\siege"', said)
        self.call("test", "siege\\siege.rules")

    def test_fmt_takes_folders_and_wildcards(self):
        path = self.folder / "game/parts/騎兵.rules"
        for operand in ["game\\", "game\\parts\\*.rules"]:
            path.write_text("enum   Side {red,blue}  # 😀\n", encoding="utf-16")
            self.call("fmt", operand)
            self.assertRegex(path.read_text(encoding="utf-16"), r"^enum Side \{ red, blue \} +# 😀\n$")

    def test_named_encodings(self):
        names = {"windows-1252": "Jäger", "latin1": "Œuf", "windows-1250": "Łucznik", "windows-1251": "Казак"}
        names |= {"mac-roman": "Jäger", "shift_jis": "侍ソ", "gbk": "骑兵", "big5": "騎兵", "euc-kr": "기병"}
        names |= {"iso-8859-2": "Łucznik", "koi8-r": "Казак", "cp850": "Jäger", "euc-jp": "侍", "utf-16be": "𠮷"}
        for encoding, name in names.items():
            with self.subTest(encoding):
                parts = self.folder / "game/parts"
                (parts / "troops.rules").write_text(TROOPS.replace('csv"', f'csv" encoding "{encoding}"'), "utf-8")
                (parts / "tropas ñ.csv").write_text(f"name,attack\n{name},2\n", encoding.replace("latin1", "cp1252"))
                words = ("run", "game/duel.rules", "strike", f"a={name}", "--dice", "4", "--explain")
                self.assertEqual(self.call(*words), self.native(*words))

    def test_threads_give_the_native_counts(self):
        words = (
            "sim",
            "game/duel.rules",
            "strike",
            "--for",
            "a=Troop",
            "-n",
            "1e6",
            "--seed",
            "7",
            "--threads",
            "3",
            "--csv",
        )
        self.assertEqual(self.call(*words), self.native(*words))

    def test_a_console_shows_utf8(self):
        screen, terminal = pty.openpty()
        words = [WINE, EXE, "odds", "game\\duel.rules", "strike", "--for", "a=Troop", "--mean"]
        subprocess.run(words, cwd=self.folder, stdin=terminal, stdout=terminal, stderr=terminal, timeout=60, check=True)
        shown = b""
        while "侍".encode() not in shown and select.select([screen], [], [], 10)[0]:
            shown += os.read(screen, 4096)
        os.close(terminal)
        os.close(screen)
        self.assertIn("Jäger", shown.decode())
        self.assertIn("侍", shown.decode())

    def test_the_language_server_follows_a_drive(self):
        def send(**message):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        game = f"file:///c%3A/{quote(self.folder.name)}/game"
        document = {"uri": game + "/duel.rules", "languageId": "rulec", "version": 1, "text": RULES}
        with subprocess.Popen([WINE, EXE, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            send(id=1, method="initialize", params={"capabilities": {}, "rootUri": game})
            send(method="textDocument/didOpen", params={"textDocument": document})
            place = {"textDocument": document, "position": {"line": 4, "character": 20}}
            send(id=2, method="textDocument/definition", params=place)
            answer = {}
            while answer.get("id") != 2:
                length = int(server.stdout.readline().split(b":")[1])
                answer = json.loads(server.stdout.read(length + 2))
        self.assertIn(f'"{game}/parts/troops.rules"', json.dumps(answer["result"]))

    def test_a_turn_is_saved_over_its_state_by_rulec_and_by_a_shipped_program(self):
        self.call("build", "game\\duel.rules", "-o", "out")
        make = [
            "make",
            "-s",
            "-C",
            self.folder / "out",
            f"CC={MINGW}gcc",
            "OPTIMISE=",
            "CFLAGS=-Wall -Werror",
            "duel.exe",
        ]
        subprocess.run(make, env={**os.environ, "MAKEFLAGS": "-j2"}, check=True)
        state, path = self.folder / "tour ½ 回.json", self.whole + "\\tour ½ 回.json"
        state.write_text('{"wounds": 1}')
        words = ("strike", "a=侍", "--seed", "1", "--explain", "--state")
        for program, start, wounds in [(EXE, ["game\\duel.rules"], 4), ("out/duel.exe", [], 7)]:
            want = self.native("run", "game/duel.rules", *words, state.name, "--save", "native.json")
            self.assertEqual(self.call("run", *start, *words, path, "--save", path, program=program), want)
            self.assertEqual(json.loads(state.read_bytes())["wounds"], wounds)
            self.assertEqual(state.read_bytes(), (self.folder / "native.json").read_bytes())


if __name__ == "__main__":
    unittest.main()
