"""Packages for every platform, made here with zig. `make test-cross` runs this; it takes some minutes.

A C client calls the packed library for Linux natively, for Arm Linux under qemu, and for Windows under wine. Those for
macOS and for Windows on Arm are only linked.
"""

import os
import zipfile

from support import BUILD, CLIENTS, JAVA, RISK, TEN_AGAINST_TEN, Scratch, battles, built, run, unpacked

ZIG = os.environ["ZIG"]
TAGS = ["macosx_11_0_arm64", "macosx_11_0_x86_64", "manylinux_2_17_aarch64", "manylinux_2_17_x86_64"]
TAGS += ["win_amd64", "win_arm64"]


def folder():
    return built(RISK, "python", "csharp", "java", "PLATFORMS=all", f"ZIG={ZIG}", variant="-cross")


class Cross(Scratch):
    def client(self, tag, target):
        wheel = unpacked(folder() / f"dist/risk-0.1.0-py3-none-{tag}.whl", self.tmp)
        library = next(wheel.glob("risk/*risk_native.*"))
        program = library.with_name("client.exe")
        run(ZIG, "cc", "-O2", "-target", target, f"-I{folder()}", CLIENTS / "exchange.c", library, "-o", program)
        return program

    def test_each_package_has_each_library(self):
        self.assertEqual(sorted(path.stem.split("-")[-1] for path in folder().glob("dist/*.whl")), TAGS)
        for pattern, notices in (("*.jar", "META-INF/NOTICES.txt"), ("*.nupkg", "NOTICES.txt")):
            with zipfile.ZipFile(next(folder().glob(f"dist/{pattern}"))) as package:
                endings = sorted(name.split(".")[-1] for name in package.namelist() if "risk_native" in name)
                self.assertEqual(endings, ["dll", "dll", "dylib", "dylib", "so", "so"])
                self.assertIn(b"Zope Public License", package.read(notices))

    def test_linux(self):
        wheel = unpacked(next(folder().glob("dist/*manylinux*x86_64.whl")), self.tmp)
        self.assertEqual(run("python3", CLIENTS / "battle.py", PYTHONPATH=wheel), battles() + TEN_AGAINST_TEN)
        jar = next(folder().glob("dist/*.jar"))
        self.assertEqual(run(*JAVA, "-cp", jar, CLIENTS / "Battle.java"), battles() + TEN_AGAINST_TEN)

    def test_arm_linux(self):
        program = self.client("manylinux_2_17_aarch64", "aarch64-linux-gnu.2.17")
        qemu = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", f"LD_LIBRARY_PATH={program.parent}")
        self.assertEqual(run(*qemu, program), battles())

    def test_windows(self):
        program = self.client("win_amd64", "x86_64-windows-gnu")
        wine = {"WINEPREFIX": BUILD / "wine", "WINEDLLOVERRIDES": "mscoree,mshtml=", "WINEDEBUG": "-all"}
        self.assertEqual(run("wine", program, **wine), battles())
