"""The npm package, as npm installs it, and the page in real browsers."""

import functools
import shutil

from support import CLIENTS, GAMES, HERE, RISK, ROOT, RULEC, TEN_AGAINST_TEN, WORK, ZOO, Scratch, battles, built, run


@functools.cache
def project():
    folder = WORK / "node"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "package.json").write_text("{}")
    packages = [package for rules in (RISK, ZOO) for package in built(rules, "web").glob("dist/*.tgz")]
    run("npm", "install", "--offline", "--no-audit", "--no-fund", *packages, cwd=folder)
    for script in (CLIENTS / "battle.mjs", HERE / "package.test.mjs", HERE / "types.mts"):
        shutil.copy(script, folder)
    return folder


class Web(Scratch):
    def test_client(self):
        self.assertEqual(run("node", "battle.mjs", cwd=project()), battles() + TEN_AGAINST_TEN)

    def test_package(self):
        run("node", "package.test.mjs", cwd=project(), RULEC=RULEC, RISK=RISK, ZOO=ZOO)

    def test_types(self):
        options = ["--strict", "--noEmit", "--allowJs", "--checkJs", "--module", "node16", "--target", "es2022"]
        run(ROOT / ".ci/node_modules/.bin/tsc", *options, "types.mts", "battle.mjs", cwd=project())

    def test_page(self):
        """Leaves screenshots of each game in build/embedding/screenshots."""
        pages = [built(rules, "web") / "web/index.html" for rules in [ZOO, HERE / "old_links.rules", *GAMES]]
        run("node", HERE / "page.test.mjs", *pages, RULEC=RULEC, SCREENSHOTS=WORK / "screenshots")
        for browser in ("chromium", "firefox"):
            run("node", HERE / "page_flows.test.mjs", *pages, RULEC=RULEC, BROWSER=browser)
