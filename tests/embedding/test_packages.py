"""The packages for C# and Java, as their tools take them; and what makes any package fit to publish."""

import json
import re
import shutil
import tarfile
import zipfile

from support import (
    CLIENTS,
    HERE,
    JAVA,
    JAVAC_FLAGS,
    MCS,
    MINGW,
    RISK,
    RULEC,
    STRICT_FLAGS,
    TEN_AGAINST_TEN,
    ZOO,
    Scratch,
    battles,
    built,
    packed,
    run,
    unpacked,
)
from test_python import installed


class Clients(Scratch):
    def resume(self, *command, **environment):
        """Hands a paused run from Python to a client in another process, and takes it back a step later."""
        second_try = installed("zoo").second_try
        play = second_try.start(ask_dice=True)
        play.answer(2)
        play = second_try.resume(run(*command, play.save(), **environment))
        play.answer(3)
        self.assertEqual((play.outcome.result, play.log.dice, play.log.choices), (3, [2, 3], [False]))

    def test_csharp_beside_another_ruleset(self):
        nuget, unity = (
            unpacked(packed(RISK, "*.nupkg"), self.tmp / "a"),
            unpacked(packed(ZOO, "unity/*"), self.tmp / "b"),
        )
        clients = (CLIENTS / "Battle.cs", HERE / "csharp/ZooTest.cs")
        libraries = ":".join(str(library.parent) for library in self.tmp.rglob("*.so"))
        for main in ("Program", "ZooTest"):
            sources = (*nuget.rglob("*.cs"), *unity.rglob("*.cs"))
            run(*MCS, *clients, *sources, f"-main:{main}", f"-out:{main}.exe", "-doc:manual.xml", cwd=self.tmp)
        self.assertEqual(run("mono", self.tmp / "Program.exe", LD_LIBRARY_PATH=libraries), battles() + TEN_AGAINST_TEN)
        self.resume("mono", self.tmp / "ZooTest.exe", LD_LIBRARY_PATH=libraries)

    def test_java_beside_another_ruleset(self):
        path = f"{packed(RISK, '*.jar')}:{packed(ZOO, '*.jar')}:{self.tmp}"
        clients = (CLIENTS / "Battle.java", HERE / "java/ZooTest.java")
        run(
            "javac",
            "--release",
            "11",
            "-encoding",
            "UTF-8",
            "-Xlint:all",
            "-Werror",
            "-cp",
            path,
            "-d",
            self.tmp,
            *clients,
        )
        self.assertEqual(run(*JAVA, "-cp", path, "Battle"), battles() + TEN_AGAINST_TEN)
        self.resume(*JAVA, "-cp", path, "ZooTest")

    def test_unity_has_a_meta_file_for_everything(self):
        folder = unpacked(packed(RISK, "unity/*"), self.tmp) / "package"
        assets = [path for path in folder.rglob("*") if path.suffix != ".meta"]
        identities = {
            re.search(r"guid: (\w{32})\n", path.with_name(f"{path.name}.meta").read_text())[1] for path in assets
        }
        self.assertEqual(len(identities), len(assets))


class Publishing(Scratch):
    def setUp(self):
        super().setUp()
        self.folder = self.tmp / "risk"
        built(RISK, "web")
        shutil.copytree(packed(RISK, "*.whl").parent.parent, self.folder)

    def make(self, *arguments, status=0):
        said = run("make", "-s", "-C", self.folder, JAVAC_FLAGS, *arguments, status=status)
        return said if status else self.packages()

    def packages(self):
        return {path.name: path.read_bytes() for path in (self.folder / "dist").rglob("*.*")}

    def test_versions(self):
        for version, for_python, for_others in (("1.0.0-beta.1", "1.0.0b1", "1.0.0-beta.1"), ("1.2", "1.2", "1.2.0")):
            names = self.make("python", "csharp", "java", "web", f"VERSION={version}")
            forms = ("risk-{}.tgz", "risk-{}.jar", "RiskRules.{}.nupkg", "rules.risk-{}.tgz")
            wheel = next(name for name in names if name.startswith(f"risk-{for_python}-py3-none-"))
            self.assertEqual(names.keys(), {wheel, *(form.format(for_others) for form in forms)})
        before = self.packages()
        for goal, setting in (("python", "VERSION=1.0-gamma"), ("web", "VERSION=1.02"), ("web", "NPM_NAME=My Rules")):
            self.assertIn(setting.partition("=")[0], self.make(goal, setting, status=2))
        self.assertIn("linux-arm64", self.make("python", "PLATFORMS=amiga", status=2))
        self.assertEqual(self.packages(), before)

    def test_the_same_rules_give_the_same_bytes(self):
        before = self.packages()
        shutil.rmtree(self.folder / "dist")
        shutil.rmtree(self.folder / ".objects/java")
        run(RULEC, "build", RISK, "-o", self.folder)
        self.assertEqual(self.make("python", "csharp", "java", "web"), before)
        with tarfile.open(next(self.folder.glob("dist/*.tgz"))) as archive:
            self.assertEqual({(member.uname, member.gname, member.uid) for member in archive}, {("", "", 0)})

    def test_a_wheel_names_the_glibc_that_it_needs(self):
        needs = run("objdump", "-p", next(self.folder.glob(".objects/native/*.so")))
        newest = max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs)))
        self.assertRegex(packed(RISK, "*.whl").name, rf"-py3-none-manylinux_2_{max(newest, 17)}_")

    def test_notices(self):
        (self.folder / "LICENSE").write_text("Mine.\n")
        self.make("web")
        package = unpacked(next(self.folder.glob("dist/*.tgz")), self.tmp / "npm") / "package"
        self.assertEqual((package / "LICENSE").read_text(), "Mine.\n")
        self.assertNotIn("license", json.loads((package / "package.json").read_text()))
        for holder in (package / "NOTICES.txt", self.folder / "web/index.html"):
            self.assertIn("Redistribution and use in source and binary forms", holder.read_text())

    def test_a_wheel_for_windows(self):
        folder = built(RISK, f"CC={MINGW}", STRICT_FLAGS, "python", variant="-mingw")
        with zipfile.ZipFile(folder / "dist/risk-0.1.0-py3-none-win_amd64.whl") as wheel:
            self.assertEqual(wheel.read("risk/risk_native.dll")[:2], b"MZ")
            self.assertIn(b"MinGW", wheel.read("risk-0.1.0.dist-info/licenses/NOTICES.txt"))
