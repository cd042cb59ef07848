"""The libraries, from C and C++, with each compiler."""

import json
import re
import shlex

from support import CLIENTS, HERE, MINGW, RISK, ROOT, RULEC, STRICT, STRICT_FLAGS, ZOO, Scratch, battles, built, run


class Clients(Scratch):
    def compile(self, compiler, source, *folders):
        program = self.tmp / "client"
        includes = [f"-I{folder}" for folder in folders]
        libraries = [next(folder.glob("lib*.a")) for folder in folders]
        run(*compiler, *STRICT, *includes, source, *libraries, "-lm", "-pthread", "-o", program)
        return program

    def test_gcc(self):
        program = self.compile(["gcc", "-std=c99"], CLIENTS / "battle.c", built(RISK))
        self.assertEqual(run(program), battles())
        self.assertNotRegex(run("nm", program), "rulec_odds|rulec_simulate|rulec_answer")

    def test_cpp_on_threads(self):
        self.assertEqual(run(self.compile(["g++", "-std=c++11"], CLIENTS / "battle.cpp", built(RISK))), battles())

    def test_awkward_names_in_cpp(self):
        (self.tmp / "client.cpp").write_text('#include "zoo.h"\n')
        for compiler in ("g++", "clang++"):
            run(compiler, "-fsyntax-only", *STRICT, f"-I{built(ZOO)}", self.tmp / "client.cpp")

    def test_other_compilers(self):
        for compiler in ("clang", "tcc"):
            with self.subTest(compiler):
                folder = built(RISK, f"CC={compiler}", STRICT_FLAGS, variant=f"-{compiler}")
                self.assertEqual(run(self.compile([compiler], CLIENTS / "battle.c", folder)), battles())
                for question in (["odds"], ["sim", "-n", "50000", "--seed", "1"]):
                    arguments = [question[0], "battle", *question[1:], "--csv"]
                    self.assertEqual(run(folder / "risk", *arguments), run(built(RISK) / "risk", *arguments))

    def test_mingw(self):
        folder = built(RISK, f"CC={MINGW}", STRICT_FLAGS, variant="-mingw")
        run(MINGW, *STRICT, f"-I{folder}", CLIENTS / "battle.c", folder / "risk.dll", "-o", self.tmp / "battle.exe")
        for file in ("risk.exe", "risk.dll"):
            needs = re.findall(r"DLL Name: (\S+)", run("x86_64-w64-mingw32-objdump", "-p", folder / file))
            self.assertLessEqual(set(needs), {"KERNEL32.dll", "msvcrt.dll"})

    def test_callbacks(self):
        faces = "".join(f"a die shows {face}\n" for face in (3, 6, 5, 5, 5))
        program = self.compile(["gcc"], CLIENTS / "callbacks.c", built(RISK))
        self.assertEqual(run(program), faces + "the attacker loses 1, and the defender 1\n")

    def test_the_flat_interface(self):
        self.assertEqual(run(self.compile(["gcc"], CLIENTS / "exchange.c", built(RISK))), battles())

    def test_odds(self):
        answer = json.loads(run(self.compile(["gcc"], CLIENTS / "odds.c", built(RISK))))
        self.assertAlmostEqual(answer["outcomes"][0]["probability"], 15 / 36)

    def test_two_rulesets_in_one_program(self):
        run(self.compile(["gcc"], HERE / "two_rulesets.c", built(RISK), built(ZOO)))
        shared = [built(RISK) / "librisk.so", built(ZOO) / "libzoo.so"]
        includes = [f"-I{library.parent}" for library in shared]
        run("gcc", *includes, HERE / "two_rulesets.c", *shared, "-o", self.tmp / "shared")
        run(self.tmp / "shared", LD_LIBRARY_PATH=f"{built(RISK)}:{built(ZOO)}")

    def test_pipe(self):
        self.assertEqual(run("python3", CLIENTS / "pipe.py", built(RISK) / "risk"), battles())

    def test_the_static_library_keeps_to_its_prefixes(self):
        names = run("nm", "--extern-only", "--defined-only", "--just-symbols", built(RISK) / "librisk.a").split()
        self.assertEqual([name for name in names if not name.startswith(("risk_", "rulec_"))], [])

    def test_only_public_names_are_exported(self):
        folder = built(ZOO)
        exported = set(run("nm", "-D", "--defined-only", "--just-symbols", folder / "libzoo.so").split())
        runtime_headers = "".join(path.read_text() for path in folder.glob("runtime/rulec*.h"))
        declared = set(re.findall(r"^(?!static|typedef)\w.*\b(rulec_\w+)\(", runtime_headers, re.MULTILINE))
        self.assertEqual({name for name in exported if "zoo" not in name}, declared)
        self.assertLessEqual(
            exported - declared - {"rulec_exchange_zoo"}, set(re.findall(r"\w+", (folder / "zoo.h").read_text()))
        )
        needs = re.findall(r"NEEDED +lib(\w+)", run("objdump", "-p", folder / "libzoo.so", folder / "zoo"))
        self.assertLessEqual(set(needs), {"c", "m", "pthread"})

    def test_version_guard(self):
        run(RULEC, "build", RISK, "-o", self.tmp)
        header = self.tmp / "runtime/rulec.h"
        header.write_text(re.sub(r"define RULEC_INTERFACE \d+", "define RULEC_INTERFACE 999", header.read_text()))
        self.assertIn("#error", run("gcc", "-fsyntax-only", self.tmp / "risk.h", status=1))

    def test_install_with_pkg_config(self):
        prefix = self.tmp / "my games"
        run("make", "-C", built(RISK), "install", f"PREFIX={prefix}")
        flags = run("pkg-config", "--cflags", "--libs", "risk", PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
        for client in ("odds.c", "battle.c"):
            run("gcc", CLIENTS / client, *shlex.split(flags), "-o", self.tmp / "client")
        self.assertEqual(run(self.tmp / "client", LD_LIBRARY_PATH=prefix / "lib"), battles())
        run("make", "-C", built(RISK), "uninstall", f"PREFIX={prefix}")
        self.assertEqual([path for path in prefix.rglob("*") if path.is_file()], [])

    def test_cmake(self):
        for shared in ("OFF", "ON"):
            options = [f"-DRISK={built(RISK)}", f"-DBUILD_SHARED_LIBS={shared}"]
            run("cmake", "-G", "Ninja", "-S", CLIENTS, "-B", self.tmp, *options)
            run("cmake", "--build", self.tmp)
            self.assertEqual(run(self.tmp / "battle"), battles())
        names = ("nm", "-D", "--defined-only", "--just-symbols")
        self.assertEqual(run(*names, self.tmp / "risk/librisk.so"), run(*names, built(RISK) / "librisk.so"))

    def test_the_manual_quotes_these_clients(self):
        clients = [" ".join(path.read_text().split()) for path in CLIENTS.iterdir() if path.is_file()]
        manual = "".join((ROOT / "docs" / page).read_text() for page in ("embedding.md", "packages.md", "bindings.md"))
        blocks = re.findall(r"^```(?:c|python|js|csharp|java|cmake)\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
        self.assertGreater(len(blocks), 4)
        for block in blocks:
            self.assertTrue(any(" ".join(block.split()) in client for client in clients), block)


class TwoFiles(Scratch):
    def pair(self, rules):
        folder = self.tmp / rules.stem
        run(RULEC, "build", rules, "-o", folder, "--only", "c")
        self.assertEqual({path.name for path in folder.glob("[!.]*")}, {f"{rules.stem}.h", f"{rules.stem}.c"})
        return folder / f"{rules.stem}.c"

    def test_two_pairs_are_freestanding_and_link_together(self):
        sources = [self.pair(RISK), self.pair(ZOO)]
        for compiler in ("gcc", "clang"):
            for source in sources:
                self.assertNotIn("#pragma", source.read_text())
                run(compiler, "-std=c99", "-O2", "-ffreestanding", *STRICT, "-c", source, cwd=self.tmp)
                needs = run("nm", "--undefined-only", "--just-symbols", self.tmp / f"{source.stem}.o").split()
                self.assertLessEqual(set(needs), {"memcpy", "memmove", "memset", "memcmp"})
            both = ["-include", sources[1].with_suffix(".h"), f"-I{sources[0].parent}", "risk.o", "zoo.o"]
            run(compiler, *STRICT, CLIENTS / "battle.c", *both, "-o", "client", cwd=self.tmp)
            self.assertEqual(run(self.tmp / "client"), battles())

    def test_a_small_game_stays_small(self):
        source = self.pair(RISK)
        self.assertLessEqual(sum(path.read_text().count("\n") for path in source.parent.glob("risk.*")), 2500)
        run(RULEC, "build", RISK, "-o", self.tmp / "whole")
        files = [path for path in (self.tmp / "whole").rglob("*") if path.is_file() and path.parent.name != "tables"]
        self.assertLessEqual(len([path for path in files if "bindings" not in path.parts]), 25)
