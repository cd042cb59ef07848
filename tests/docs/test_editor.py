"""The editor extension keeps up with the scanner and with rulec's messages. Its one argument is the path of rulec."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXTENSION = ROOT / "grammar" / "vscode"
CONTRIBUTED = json.loads((EXTENSION / "package.json").read_text())["contributes"]
RULEC = Path(sys.argv.pop()).resolve()


class Editor(unittest.TestCase):
    def test_the_grammar_knows_every_keyword(self):
        keywords = re.findall(r'^"([a-z]+)" +return', (ROOT / "grammar" / "scanner.l").read_text(), re.MULTILINE)
        grammar = json.loads((EXTENSION / CONTRIBUTED["grammars"][0]["path"]).read_text())
        patterns = " ".join(re.findall(r'"match": "(.*)"', json.dumps(grammar, indent=1)))
        self.assertGreater(len(keywords), 50)
        self.assertEqual(set(keywords) - set(re.findall(r"[a-z]+", re.sub(r"\\\\[a-z]", " ", patterns))), set())

    def test_the_problem_matcher_finds_an_error_once(self):
        pattern = CONTRIBUTED["problemMatchers"][0]["pattern"]
        path = "tests/cases/mistakes/single_equals.rules"
        done = subprocess.run([RULEC, "check", path], cwd=ROOT, capture_output=True, text=True, check=False)
        (found,) = re.finditer(pattern["regexp"], done.stderr, re.MULTILINE)
        parts = [found[pattern[part]] for part in ("file", "line", "column", "severity")]
        self.assertEqual(parts, [path, "6", "31", "error"])


if __name__ == "__main__":
    result = unittest.main(exit=False, verbosity=0).result
    failed = len(result.failures) + len(result.errors)
    print(f"editor: {result.testsRun - failed} passed, {failed} failed")
    sys.exit(failed > 0)
