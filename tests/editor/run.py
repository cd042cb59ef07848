"""usage: run.py NAME

Runs test_NAME.py, and counts as the other suites do.
"""

import io
import sys
import unittest

report = io.StringIO()
result = unittest.TextTestRunner(report).run(unittest.defaultTestLoader.loadTestsFromName(f"test_{sys.argv[1]}"))
failed = len(result.failures) + len(result.errors)
if failed:
    print(report.getvalue())
print(f"editor/{sys.argv[1]}: {max(result.testsRun - failed, 0)} passed, {failed} failed")
sys.exit(1 if failed else 0)
