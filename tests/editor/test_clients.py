"""Real clients: Neovim, set up as the manual says, and the extension as it is packed."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RULEC = Path(os.environ["RULEC"])


class Clients(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.game = self.home / "Île de guerre"
        shutil.copytree(HERE / "game", self.game)

    def run_in_game(self, *command):
        places = {name: str(self.home) for name in ["XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]}
        environment = {**os.environ, **places, "PATH": f"{RULEC.parent}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(
            command, cwd=self.game, env=environment, capture_output=True, text=True, timeout=120, check=False
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_neovim(self):
        setup = self.home / "init.lua"
        setup.write_text(re.search(r"```lua\n(.*?)```", Path("docs/editors.md").read_text(), re.DOTALL)[1])
        self.run_in_game("nvim", "--headless", "-n", "-i", "NONE", "-u", setup, "-S", HERE / "neovim.lua")
        self.assertIn("iron_riders", (self.game / "settings/winter.rules").read_text())
        self.assertIn("1 passed, 0 failed", self.run_in_game("rulec", "test", "settings/winter.rules"))

    def test_the_extension(self):
        with zipfile.ZipFile(os.environ["VSIX"]) as archive:
            archive.extractall(self.home)
        folder = self.home / "extension"
        manifest = json.loads((folder / "package.json").read_text())
        self.assertEqual(f"rulec {manifest['version']}\n", self.run_in_game("rulec", "--version"))
        given = manifest["contributes"]
        notices = ["dist/NOTICES.txt", "dist/rulec/NOTICES.txt"]
        for path in [given["grammars"][0]["path"], given["languages"][0]["configuration"], *notices]:
            self.assertTrue((folder / path).is_file(), path)
        self.assertIn("The odds of clash", self.run_in_game("node", HERE / "vscode.cjs", folder / manifest["main"]))
