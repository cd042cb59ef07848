"""The answers of `rulec lsp` and `rulec fmt`, on a small game in a folder with an awkward name."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import Client, RefusedError, edited, position_of, text_in

RULEC = os.environ.get("RULEC", str(Path("build/rulec").resolve()))
GAME = Path(__file__).parent / "game"


class Session(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "Île de #1 & 100%"
        shutil.copytree(GAME, self.folder)
        self.client = Client(RULEC)
        self.client.start(
            self.folder, {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
        )
        self.addCleanup(lambda: self.assertEqual(self.client.stop(), 0))
        self.texts = {}

    def uri(self, name):
        return (self.folder / name).as_uri()

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()

    def put(self, name, text=None):
        self.texts[name] = self.text(name) if text is None else text
        self.client.put(self.uri(name), self.texts[name])

    def replace(self, name, old, new):
        self.assertIn(old, self.text(name))
        self.put(name, self.text(name).replace(old, new, 1))

    def problems(self, name):
        """As the words that are marked, and the first line of the message."""
        found = self.client.diagnostics.get(self.uri(name), [])
        if name in self.texts:
            found = self.client.problems(self.uri(name))
        return [(text_in(self.text(name), each["range"]), each["message"].split("\n")[0]) for each in found]

    def at(self, method, name, marked, **params):
        """Asks at the `‸` of some words of a file."""
        offset = self.text(name).index(marked.replace("‸", "")) + marked.index("‸")
        return self.client.about(method, self.uri(name), position=position_of(self.text(name), offset), **params)

    def typing(self, method, text):
        """Asks at the `‸` of text that is typed above the examples."""
        whole = (GAME / "border.rules").read_text().replace("\nexample", f"\n{text}\n\nexample", 1)
        self.put("border.rules", whole.replace("‸", ""))
        return self.client.about(method, self.uri("border.rules"), position=position_of(whole, whole.index("‸")))

    def name_of(self, uri):
        files = (str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))
        return next(name for name in files if self.uri(name) == uri)

    def places(self, locations):
        names = [self.name_of(each["uri"]) for each in locations]
        return sorted(
            (name, each["range"]["start"]["line"] + 1, text_in(self.text(name), each["range"]))
            for name, each in zip(names, locations, strict=True)
        )

    def save(self, edit):
        for uri, edits in edit["changes"].items():
            name = self.name_of(uri)
            (self.folder / name).write_bytes((text := edited(self.text(name), edits)).encode())
            if name in self.texts:
                self.put(name, text)

    def rulec(self, *words, **options):
        return subprocess.run([RULEC, *words], cwd=self.folder, capture_output=True, check=False, **options)


class Diagnostics(Session):
    def test_a_part_is_checked_with_its_ruleset_as_it_is_typed(self):
        self.put("parts/tags.rules")
        self.assertEqual(self.problems("parts/tags.rules"), [])
        self.replace("parts/tags.rules", "shock + 2", '"🐎": shok + 2')
        self.assertEqual(self.problems("parts/tags.rules"), [("shok", "no modifier is named `shok`")])

    def test_sheets_and_settings_that_are_not_open_are_marked_and_cleared(self):
        whole = self.text("border.rules")
        self.put("border.rules", whole.replace("shock: 0..9", "shock: 0..2").replace("Sky", "Weather"))
        self.client.wait_until(lambda: any("`Sky`" in each[1] for each in self.problems("settings/winter.rules")))
        self.assertEqual([each[0] for each in self.problems("troops.csv")], ["3"])
        self.put("border.rules", whole)
        self.client.wait_until(lambda: not self.problems("border.rules") and not any(self.client.diagnostics.values()))

    def test_an_open_sheet_counts_until_it_is_closed(self):
        self.put("border.rules")
        self.replace("troops.csv", "Horse Guard", "Foot Guard")
        self.problems("troops.csv")
        self.assertIn("horse_guard", [each[0] for each in self.problems("border.rules")])
        self.client.tell("textDocument/didClose", {"textDocument": {"uri": self.uri("troops.csv")}})
        self.client.wait_until(lambda: not self.problems("border.rules"))

    def test_a_change_on_the_disk_is_seen(self):
        self.put("border.rules")
        self.problems("border.rules")
        (self.folder / "troops.csv").unlink()
        self.client.tell("workspace/didChangeWatchedFiles", {"changes": []})
        self.client.wait_until(lambda: self.problems("border.rules"))
        shutil.copy(GAME / "troops.csv", self.folder)
        self.assertIn("Horse Guard", self.at("hover", "border.rules", "= horse_‸guard")["contents"]["value"])

    def test_quick_fixes(self):
        for name, right, wrong, fixed in [
            ("border.rules", "self.shock", "self.shok", None),
            ("border.rules", "self.shock", "shock", None),
            ("border.rules", "== rain", "== Sky.rian", "== Sky.rain"),
            ("border.rules", "resolver clash", "resolvr clash", None),
            ("border.rules", "= horse_guard", '= "Horse Gaurd"', '= "horse_guard"'),
            ("border.rules", "d6 + shock", "min(d6, 1,500) + shock", "min(d6, 1500) + shock"),
            ("parts/tags.rules", 'ignore "mud"', 'ignore "mudd"', None),
            ("troops.csv", '"mounted, hardy"', '"mounted, hardi"', None),
        ]:
            with self.subTest(wrong):
                whole = (GAME / name).read_bytes().decode()
                self.put(name, whole.replace(right, wrong, 1))
                problem = self.client.problems(self.uri(name))[0]
                fixes = self.client.about("codeAction", self.uri(name), range=problem["range"], context={})
                mended = edited(self.text(name), fixes[0]["edit"]["changes"][self.uri(name)])
                self.put(name, whole)
                self.assertEqual(mended, whole.replace(right, fixed or right, 1))


class Completion(Session):
    def offered(self, text):
        items = sorted(self.typing("completion", text)["items"], key=lambda item: item["sortText"])
        return [item["textEdit"]["newText"] for item in items]

    def in_resolver(self, line):
        return f"resolver f(var a: Troop, army: list(Troop, 4), sky: Sky) {{\n  let n = 1\n  {line}\n  n2()\n}}"

    def test_fields_in_half_written_lines(self):
        for line in [
            "a.‸",
            "if a.me‸",
            "let x = clamp(a.‸",
            "let x = sum(t.‸ for t in army",
            "let x = highest(army, t => t.‸",
            'note "lost {a.‸',
            "let y =\n  let z = army[1].‸",
            "unknown(1,\n  a.‸",
            "while (n > 0 and a.‸ {\n  }",
            "match sky {\n    rain => a.‸",
            "with var t = lowest(army, u => u.‸",
            "for t in army {\n    if t.‸\n  }",
        ]:
            with self.subTest(line):
                self.assertEqual(self.offered(self.in_resolver(line)), ["name", "shock", "men", "tags"])

    def test_what_is_expected_comes_first(self):
        for line, first, never in [
            ("if sky == ‸", ["clear", "rain", "sky"], "levy"),
            ("if sky in [clear, ‸", ["clear", "rain"], "mounted"),
            ("match sky {\n    ‸\n  }", ["clear", "rain"], "levy"),
            ("let x = Sky.‸", ["clear", "rain"], "sky"),
            ("if a has ‸ {", ["mounted", "hardy"], "rain"),
            ("a.tags += ‸", ["mounted", "hardy"], "rain"),
            ("let x = shock(‸", ["levy", "horse_guard", "a"], "rain"),
            ("let x = shock(a, sky: ‸", ["clear", "rain"], "levy"),
            ("let x = a(men: 1, ‸", ["name: ", "shock: ", "tags: "], "men: "),
            ("clash(b: a, ‸)", ["a: ", "sky: "], "n"),
            ('if a.name == "Ho‸', ["Levy", "Horse Guard"], "a"),
            ("let x: ‸", ["Sky", "Men", "Troop"], "n"),
            ("‸", ["n", "sky", "army", "a"], "expect"),
            ("# a.‸", [], "men"),
        ]:
            with self.subTest(line):
                offered = self.offered(self.in_resolver(line))
                self.assertEqual(offered[: len(first)], first)
                self.assertNotIn(never, offered)

    def test_declarations(self):
        self.assertIn("resolver", self.offered("res‸"))
        self.assertEqual(self.offered('use "parts/tags.rules"‸'), [])
        self.assertEqual(self.offered("extend enum ‸"), ["Sky"])
        self.assertEqual(self.offered("tag brave {\n  ‸\n}"), ["shock"])
        self.assertEqual(self.offered("tag brave on ‸"), ["self"])
        self.assertEqual(self.offered("tag brave { shock + 1 when sky == ‸")[:2], ["clear", "rain"])

    def test_signatures(self):
        shock = "shock(self: Troop, sky: Sky = clear) -> int"
        for line, label, active in [
            ("let x = shock(‸", shock, 0),
            ("let x = shock(a, ‸)", shock, 1),
            ("let x = shock(sky: ‸", shock, 1),
            ("let x = shock(a(men: 2)‸", shock, 0),
            ("let x = clamp(shock(a), max(1, 2), 1‸", "clamp(x, lo, hi)", 2),
            ("let x = clamp(1, shock(a, r‸", shock, 1),
            ("let x = shock(a)‸", None, None),
        ]:
            with self.subTest(line):
                found = self.typing("signatureHelp", self.in_resolver(line))
                self.assertEqual(found and found["signatures"][0]["label"], label)
                self.assertEqual(found and found["activeParameter"], active)


class Hover(Session):
    def shown(self, marked):
        return self.at("hover", "border.rules", marked)["contents"]["value"]

    def test_comment_and_type(self):
        self.assertEqual(self.shown("b.m‸en"), "```rulec\nmen: Men = 10\n```\n\nThose who still stand \\<or\\[so\\].")
        self.assertIn("lost: int", self.shown("{lo‸st}"))

    def test_a_row(self):
        self.assertRegex(
            self.shown("= horse‸_guard"), r"Horse Guard: Troop\s+shock: 3\s+men: +10\s+tags: +\[mounted, hardy"
        )

    def test_every_line_of_a_modifier(self):
        self.assertRegex(
            self.shown("d6 + sh‸ock"),
            r'(?s)"mud": - 1 when sky == rain.*shock \+ 2 +# tag mounted, tags.rules:2.*"snow".*only in winter',
        )

    def test_odds(self):
        shown = self.typing("hover", "const edge = 1\nformula f(n: int) = n > 0 and 2‸d6 + edge >= 8")["contents"][
            "value"
        ]
        self.assertRegex(shown, r"(?s)true +58.33%.*mean 8\n 3 +2.78%.* 8 +16.67%")
        self.assertIn("mean 12.24", self.typing("hover", "formula f(n: int) = n + 4d6‸kh3")["contents"]["value"])

    def test_past_a_syntax_error(self):
        found = self.typing("hover", "resolver f(a: Troop) {\n  let x = a.men\n  let y =\n  if ‸x > (")
        self.assertIn("x: Men", found["contents"]["value"])


class Navigation(Session):
    def test_definitions(self):
        for name, marked, place in [
            ("border.rules", "= horse‸_guard", ("troops.csv", 3, "Horse Guard")),
            ("border.rules", "{lo‸st}", ("border.rules", 30, "lost")),
            ("border.rules", '"tro‸ops.csv"', ("troops.csv", 1, "")),
            ("parts/tags.rules", "‸shock + 2", ("border.rules", 16, "shock")),
            ("troops.csv", "mounted, har‸dy", ("parts/tags.rules", 3, "hardy")),
            ("settings/winter.rules", "ba‸se(", ("border.rules", 27, "half")),
        ]:
            with self.subTest(marked):
                self.assertEqual(self.places(self.at("definition", name, marked)), [place])

    def test_references_reach_sheets_and_settings(self):
        found = self.at("references", "border.rules", "clear, ra‸in", context={"includeDeclaration": False})
        self.assertEqual(
            self.places(found),
            [
                ("border.rules", 18, "rain"),
                ("border.rules", 24, "Rain"),
                ("border.rules", 40, "rain"),
                ("settings/winter.rules", 3, "rain"),
            ],
        )

    def test_the_outline_outlasts_an_error(self):
        self.replace("border.rules", "let lost =", "let lost = (")
        symbols = self.client.about("documentSymbol", self.uri("border.rules"))
        names = [
            "border",
            "Sky",
            "Men",
            "Troop",
            "shock",
            "sight",
            "half",
            "clash",
            "riders hit hard",
            "rain slows them",
        ]
        self.assertEqual([each["name"] for each in symbols], names)
        self.assertEqual([each["name"] for each in symbols[3]["children"]], ["shock", "men"])


class Rename(Session):
    def rename(self, name, marked, new):
        self.save(self.at("rename", name, marked, newName=new))
        for game in ["border.rules", "settings/winter.rules"]:
            done = self.rulec("test", game)
            self.assertEqual((done.returncode, done.stderr), (0, b""))

    def assert_refused(self, name, marked, new, why):
        with self.assertRaisesRegex(RefusedError, why):
            self.at("rename", name, marked, newName=new)

    def test_labels_follow_into_sheets_in_their_style(self):
        self.rename("border.rules", "= horse‸_guard", "iron_riders")
        self.rename("parts/tags.rules", "tag har‸dy", "stout")
        self.rename("border.rules", "clear, ra‸in", "Heavy Rain")
        self.assertIn('Iron Riders,3,,"mounted, stout"\r\n', self.text("troops.csv"))
        self.assertIn('{ clear, "Heavy Rain" }', self.text("border.rules"))
        self.assertIn("after heavy_rain", self.text("settings/winter.rules"))

    def test_fields_and_keys_follow_into_headers(self):
        self.rename("border.rules", "b.m‸en", "still_standing")
        self.rename("border.rules", "sight(sk‸y", "weather")
        self.assertIn("Name,Shock,Still Standing,Tags", self.text("troops.csv"))
        self.assertIn("| weather ", self.text("settings/winter.rules"))

    def test_from_a_setting_to_its_base(self):
        self.put("settings/winter.rules")
        self.rename("settings/winter.rules", "formula ha‸lf", "halved")
        self.assertIn("halved(n: int) = base(n)", self.text("settings/winter.rules"))
        self.assertNotIn("half", self.text("border.rules"))

    def test_refusals(self):
        self.assert_refused("border.rules", "let lo‸st", "if", "cannot be a name")
        self.assert_refused("border.rules", "let lo‸st", "sky", "would be an error")
        self.assert_refused("border.rules", "clear, ra‸in", "snow", "already has")
        self.assert_refused("border.rules", "formula ha‸lf", "max", "something else|error")
        self.assert_refused("parts/tags.rules", "tag har‸dy", "mounted", "something else|error")
        self.replace("border.rules", "formula half", "const limit = 9\nformula part(n: int) = n + limit\nformula half")
        self.assert_refused("border.rules", "const li‸mit", "n", "`limit` at border.rules:28 would mean something else")
        self.assert_refused("border.rules", "fl‸oor", "x", "part of the language")
        self.replace("border.rules", "b.men -=", "b.men -= +")
        self.assert_refused("border.rules", "formula ha‸lf", "halved", "an error may hide")

    def test_a_workbook_is_not_changed(self):
        shutil.copy("tests/cases/sheets/army.xlsx", self.folder)
        shutil.copy("tests/cases/sheets/workbook_sheet.rules", self.folder)
        self.assert_refused("workbook_sheet.rules", "tag pole‸arms", "pikes", r"at army.xlsx:\d+: .* workbook")
        self.replace("workbook_sheet.rules", "tag polearms", "tag pikes")
        self.assertEqual(self.problems("workbook_sheet.rules")[0][0], '"army.xlsx"')


class Lenses(Session):
    def lenses(self):
        return [each["command"] for each in self.client.about("codeLens", self.uri("border.rules"))]

    def titles(self):
        return [each["title"] for each in self.lenses()]

    def test_examples_follow_the_text(self):
        self.put("border.rules")
        self.assertEqual(self.titles(), ["run", "odds", "✓ passes", "✓ passes"])
        self.replace("border.rules", '"mud": - 1', '"mud": - 2')
        self.assertEqual(self.titles()[2:], ["✓ passes", "✗ fails"])
        self.client.wait_until(lambda: self.problems("border.rules"))
        self.assertIn("is -1", self.problems("border.rules")[0][1])

    def test_run_and_odds(self):
        run, odds = (self.client.ask("workspace/executeCommand", each) for each in self.lenses()[:2])
        seed = run.split("seed ")[1].split(":")[0]
        self.assertEqual(
            run.split("\n")[1],
            self.rulec("run", "border.rules", "clash", "--seed", seed, text=True).stdout.split("\n")[0],
        )
        self.assertRegex(odds, r"mean 4\n3 +33.33%.*\n4 +33.33%.*\n5 +33.33%")

    def test_slow_rules_do_not_hold_up_answers(self):
        slow = "const big = sum(i mod 2 for i in 1..3000000)\n"
        self.put("border.rules", self.text("border.rules") + slow + 'example "endless" { while true {} }\n')
        self.assertEqual(self.titles()[-1], "running…")
        self.assertIn("Horse Guard", self.at("hover", "border.rules", "= horse‸_guard")["contents"]["value"])
        self.client.wait_until(lambda: self.problems("border.rules"))
        self.assertIn("too many steps", self.problems("border.rules")[0][1])
        self.assertIn("= 1500000", self.at("hover", "border.rules", "const b‸ig")["contents"]["value"])

    def test_a_long_command_can_be_cancelled(self):
        self.put("slow.rules", "ruleset slow\nresolver f() { for i in 1..9000000 { let x = 100d6 } }")
        command = {"command": "rulec.run", "arguments": [self.uri("slow.rules"), "f"]}
        request = self.client.send("workspace/executeCommand", command)
        self.at("hover", "slow.rules", "let ‸x")
        self.client.tell("$/cancelRequest", {"id": request})
        with self.assertRaisesRegex(RefusedError, "cancelled"):
            self.client.result(request)


class Layout(Session):
    def test_the_editor_gets_the_edit(self):
        whole = self.text("border.rules").replace("\n", "\r\n")
        self.put("border.rules", whole.replace(" + ", "+").replace("  | ", "|"))
        self.assertEqual(
            edited(self.text("border.rules"), self.client.about("formatting", self.uri("border.rules"))), whole
        )
        self.put("border.rules", "const  x = (")
        self.assertIsNone(self.client.about("formatting", self.uri("border.rules")))

    def test_files_keep_their_encoding_mode_and_links(self):
        path = self.folder / "a.rules"
        (self.folder / "link.rules").symlink_to(path)
        for mark, encoding in [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]:
            path.write_bytes(f"{mark}const  é=1\r\n".encode(encoding))
            path.chmod(0o640)
            self.assertEqual(self.rulec("fmt", "--check", ".").returncode, 1)
            self.assertEqual(self.rulec("fmt", "link.rules").returncode, 0)
            self.assertEqual(path.read_bytes(), f"{mark}const é = 1\r\n".encode(encoding))
            self.assertEqual(path.stat().st_mode & 0o777, 0o640)
            self.assertEqual(self.rulec("fmt", "--check", ".").returncode, 0)

    def test_a_broken_file_is_left_and_the_rest_are_done(self):
        (self.folder / "a.rules").write_text("const  a = (\n")
        (self.folder / "b.rules").write_text("const  b=1")
        done = self.rulec("fmt", "a.rules", "missing.rules", "troops.csv", "b.rules", text=True)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"(?s)a.rules:1:12: error.*no file `missing.rules`.*is a spreadsheet")
        self.assertEqual((self.text("a.rules"), self.text("b.rules")), ("const  a = (\n", "const b = 1\n"))

    def test_a_pipe(self):
        self.assertEqual(self.rulec("fmt", "-", input=b"const  b=1").stdout, b"const b = 1\n")


class Protocol(unittest.TestCase):
    def setUp(self):
        self.client = Client(RULEC)
        self.addCleanup(lambda: self.client.process.returncode is None and self.client.close())

    def code_of(self, request):
        with self.assertRaises(RefusedError) as caught:
            self.client.result(request)
        return caught.exception.code

    def test_the_order_of_life(self):
        self.assertEqual(self.code_of(self.client.send("shutdown", None)), -32002)
        self.client.start()
        self.assertEqual(self.code_of(self.client.send("initialize", {})), -32600)
        self.client.ask("shutdown", None)
        self.assertEqual(self.code_of(self.client.send("textDocument/hover", {})), -32600)
        self.client.tell("exit", None)
        self.assertEqual(self.client.close(), 0)

    def test_an_exit_with_no_shutdown(self):
        self.client.start()
        self.client.write(b"Content-Length: 90\r\n\r\n{")
        self.assertEqual(self.client.close(), 1)

    def test_broken_messages(self):
        self.client.start()
        framed = self.client.framed
        for data, request, code in [
            (framed(b'{"id": 1, "method"'), None, -32700),
            (framed(b'{"id": 1, "method": "\xff"}'), None, -32700),
            (framed(b"[" * 100000), None, -32700),
            (framed(b"{}\0"), None, -32700),
            (framed(b""), None, -32700),
            (b"Content-Length: -1\r\n\r\n", None, -32700),
            (b"Content-Length: 99999999999999999999\r\n\r\n", None, -32700),
            (b"hello\r\n\r\n", None, -32700),
            (b'content-length: 3\r\nContent-Type: x\r\n\r\n{"id": 1}', None, -32700),
            (framed(b"[1]"), None, -32600),
            (framed({"id": {}, "method": "shutdown"}), None, -32600),
            (framed({"id": "é", "method": 7}), "é", -32600),
            (framed({"id": 0, "method": "$/nothing"}), 0, -32601),
            (framed({"id": 0, "method": "textDocument/hover", "params": [1]}), 0, -32602),
            (framed({"id": 0, "method": "textDocument/hover", "params": {"textDocument": {"uri": "a:"}}}), 0, -32602),
            (framed({"id": 0, "method": "workspace/executeCommand", "params": {"arguments": 1}}), 0, -32602),
            (
                framed({"id": 0, "method": "shutdown"}) + framed({"method": "$/cancelRequest", "params": {"id": 0}}),
                0,
                -32800,
            ),
        ]:
            with self.subTest(data[:60]):
                self.client.write(data)
                self.assertEqual(self.code_of(request), code)
        for method in ["didOpen", "didChange", "didClose"]:
            self.client.tell(f"textDocument/{method}", {"textDocument": 3})
        self.assertEqual(self.client.stop(), 0)

    def test_positions_in_each_encoding(self):
        line = 'const a = ["🐎é", nope]'
        for name, codec, size in [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)]:
            with self.subTest(name):
                client = Client(RULEC)
                agreed = client.start(None, {"general": {"positionEncodings": ["ebcdic", name]}})["positionEncoding"]
                self.assertEqual(agreed, name)
                client.put("untitled:1", f"\ufeffruleset a\r{line}\r\n")
                column = len(line[: line.index("nope")].encode(codec)) // size
                span = {"start": {"line": 1, "character": column}, "end": {"line": 1, "character": column + 4}}
                self.assertEqual([each["range"] for each in client.problems("untitled:1")], [span])
                beyond = {"start": {"line": 1, "character": 999}, "end": {"line": 99, "character": 0}}
                client.change("untitled:1", {"range": span, "text": '"\ud83d\0"'}, {"range": beyond, "text": " # end"})
                self.assertEqual(client.problems("untitled:1"), [])
                self.assertEqual(client.stop(), 0)

    def test_drive_letters(self):
        self.client.start()
        part, main = "file:///C:/My%20Games/caf%C3%A9/p.rules", "file:///c%3A/My Games/café/x/main.rules"
        self.client.put(part, "const a = 1\n")
        self.client.put(main, 'ruleset m\nuse "..\\p.rules"\nconst b = a\n')
        self.assertEqual(self.client.problems(main) + self.client.problems(part), [])
        found = self.client.about("definition", main, position={"line": 2, "character": 10})
        self.assertEqual(found[0]["uri"], part)
