"""Plays a game as test_games.py describes."""

import dataclasses
import importlib
import inspect
import json
import sys

rules = importlib.import_module(sys.argv[1])
for name in sys.argv[2:]:
    entry, values = getattr(rules, f"{name}_", None) or getattr(rules, name), {}
    parameters = {parameter.rstrip("_"): parameter for parameter in inspect.signature(entry).parameters}
    for seed in (1, 2):
        try:
            outcome = entry(**values, seed=seed)
        except rules.RulesError as error:
            print(json.dumps(error.status))
            continue
        print(outcome.to_json())
        fields = [field.name for field in dataclasses.fields(outcome) if field.name not in ("result", "log")]
        values = {parameters[field.rstrip("_")]: getattr(outcome, field) for field in fields}
