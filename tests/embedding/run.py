"""Runs the tests in this folder, or those with a given word in their names. `make test-embedding` starts it."""

import sys
import unittest
from pathlib import Path

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None
result = unittest.TestResult()
loader.discover(str(Path(__file__).parent)).run(result)

failures = result.failures + result.errors
for test, report in failures:
    print(f"FAIL {test}\n{report}")
print(f"embedding: {max(result.testsRun - len(failures), 0)} passed, {len(failures)} failed")
sys.exit(1 if failures or not result.testsRun else 0)
