"""Calls a ruleset's shared library, with the JSON requests and answers that `serve` uses."""

from __future__ import annotations

import ctypes
import dataclasses
import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypedDict

from ._values import Converter, Record, Table

# Stands for the default that the rules give a parameter.
DEFAULT: Any = type("Default", (), {"__repr__": lambda _: "DEFAULT"})()


class RulesError(Exception):
    """A fault in the rules as they ran. `status` is its kind: "out_of_range", "too_many_steps" and so on."""

    def __init__(self, message: str, status: str, file: str | None = None, line: int = 0, column: int = 0) -> None:
        super().__init__(message, status, file, line, column)
        self.message, self.status, self.file, self.line, self.column = message, status, file, line, column

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}" if self.file else self.message


class RefusedError(RulesError):
    """A `require` failed: the action is illegal."""


class ArgumentError(RulesError, ValueError):
    """An argument or option is outside its type."""


ERRORS = {"refused": RefusedError, "bad_argument": ArgumentError, "bad_request": ArgumentError}


@dataclasses.dataclass(frozen=True)
class Question:
    """A `choose` in the rules. Its options are as `run --json` prints values."""

    prompt: str
    options: Sequence[Any]
    default: Any
    by: str | None = None
    secret: bool = False


class BestOptions(TypedDict, total=False):
    best: str
    as_: str
    against: str
    without: str | Sequence[str]
    playouts: int


class RunOptions(BestOptions, total=False):
    seed: int | None
    dice: Sequence[int | str] | None
    choices: Sequence[Any]
    choose: Callable[[Question], Any] | None
    explain: bool
    depth: int
    step_limit: int


class OddsOptions(BestOptions, total=False):
    of: str | Sequence[str]
    given: str
    memory_limit: int


class SimOptions(OddsOptions, total=False):
    trials: int
    seed: int | None
    threads: int
    plain: bool
    step_limit: int


@dataclasses.dataclass(frozen=True)
class Log:
    """How an outcome came about: enough to play it again."""

    seed: int | None
    dice: Sequence[int]
    choices: Sequence[Any]
    notes: Sequence[str]
    explanation: str | None
    faces: Sequence[int | str] = ()
    """What each die showed: its number, or the label of a symbol or card."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Outcome(Record):
    """The `result` of a call, and each `var` parameter as it stands afterwards."""

    log: Log = dataclasses.field(repr=False, compare=False)


class Odds(Table[Any, float]):
    """The probability of each outcome that can happen. With several `fields`, a key is a tuple of their values."""

    def __init__(self, answer: Mapping[str, Any], rows: Sequence[tuple[Any, ...]]) -> None:
        self.fields: tuple[str, ...] = tuple(answer["fields"])
        self.left_out: float = answer.get("left_out", 0.0)
        self._rows = rows
        keys = (row[0] if len(row) == 1 else row for row in rows)
        super().__init__(zip(keys, (float(outcome["probability"]) for outcome in answer["outcomes"]), strict=True))

    def of(self, field: str | None = None) -> dict[Any, float]:
        """The probability of each value of one field, which need not be named if there is no other."""
        if field not in self.fields and (field is not None or len(self.fields) != 1):
            raise KeyError(f"name one of {', '.join(self.fields)}")
        column = self.fields.index(field or self.fields[0])
        spread: dict[Any, float] = {}
        for row, probability in zip(self._rows, self.values(), strict=True):
            spread[row[column]] = spread.get(row[column], 0.0) + probability
        return spread

    def mean(self, field: str | None = None) -> float:
        return float(sum(value * probability for value, probability in self.of(field).items()))


class Simulation(Odds):
    """The share of trials that gave each outcome, with its count and a 95% interval."""

    def __init__(self, answer: Mapping[str, Any], rows: Sequence[tuple[Any, ...]]) -> None:
        super().__init__(answer, rows)
        self.trials, self.seed = int(answer["trials"]), int(answer["seed"])
        outcomes = dict(zip(self, answer["outcomes"], strict=True))
        self.counts: dict[Any, int] = {key: row["count"] for key, row in outcomes.items()}
        self.intervals: dict[Any, tuple[float, float]] = {
            key: (row["low"], row["high"]) for key, row in outcomes.items()
        }


class Host(ctypes.Structure):
    """A rulec_host."""

    _fields_ = (("ruleset", ctypes.c_void_p), ("odds", ctypes.c_void_p), ("hooks", ctypes.c_void_p))


class Library:
    """Calls share nothing and release the interpreter's lock, so threads may run them side by side."""

    def __init__(self, path: Path, prefix: str) -> None:
        self._c = ctypes.CDLL(str(path.resolve()))
        self._c.rulec_answer.argtypes = (ctypes.POINTER(Host), ctypes.c_char_p)
        self._c.rulec_answer.restype = ctypes.c_void_p
        self._c.rulec_answer_free.argtypes = (ctypes.c_void_p,)
        self._c.rulec_answer_free.restype = None
        getter = ctypes.CFUNCTYPE(ctypes.c_void_p)
        self._host = Host(getter((f"{prefix}_ruleset", self._c))(), getter((f"{prefix}_odds", self._c))(), None)
        self.description = self.answer({"command": "describe"})
        self.entries = {entry["name"]: entry for entry in self.description["entries"]}
        self.converter = Converter(self.description["types"])

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        text = self._c.rulec_answer(self._host, json.dumps(request, default=str).encode())
        if not text:
            raise MemoryError
        try:
            answer: dict[str, Any] = json.loads(ctypes.string_at(text))
        finally:
            self._c.rulec_answer_free(text)
        if not answer["ok"]:
            fault = answer["error"]
            message = "; ".join(filter(None, [fault["message"], fault.get("hint")]))
            place = {key: fault[key] for key in ("file", "line", "column") if key in fault}
            raise ERRORS.get(fault["status"], RulesError)(message, fault["status"], **place)
        return answer

    def default(self, type_name: str, name: str) -> Any:
        """The default of a record's field."""
        field = next(field for field in self.converter.types[type_name]["fields"] if field["name"] == name)
        return dataclasses.field(default_factory=lambda: self.converter.from_json(field["type"], field["default"]))

    def bind(self, classes: Mapping[str, type], rosters: Mapping[str, Sequence[str]]) -> None:
        """Learns the class of each type, and gives each unit's class its rows under the names given."""
        self.converter.classes.update(classes)
        for type_name, names in rosters.items():
            unit = self.converter.types[type_name]
            rows = [self.converter.from_json(unit, row) for row in unit["rows"]]
            roster = Table((row.name, row) for row in rows)
            for name, value in [*zip(names, rows, strict=True), ("ROSTER", roster)]:
                setattr(classes[type_name], name, value)

    def bind_attributes(self, type_name: str, names: Mapping[str, str]) -> None:
        """Gives each value of an enum its attributes, under their names in Python."""
        declared = self.converter.types[type_name]
        for value, row in zip(self.converter.classes[type_name], declared["rows"], strict=True):
            for field in declared["attributes"]:
                setattr(value, names[field["name"]], self.converter.from_json(field["type"], row[field["name"]]))


class Entry:
    """A resolver, formula, modifier or table."""

    _name: ClassVar[str]
    _outcome: ClassVar[type[Outcome]]

    def __init__(self, library: Library) -> None:
        self._library = library
        entry = library.entries[self._name]
        self._parameters = entry["parameters"]
        self._fields = {"result": entry["result"]} if entry["result"] else {}
        self._fields |= {parameter["name"]: parameter["type"] for parameter in self._parameters if parameter["var"]}

    def _request(self, command: str, values: Sequence[Any], options: Mapping[str, Any], known: type) -> dict[str, Any]:
        spellings = {*known.__annotations__, *(f"{name}_" for name in BestOptions.__annotations__)}
        if unknown := options.keys() - spellings:
            raise TypeError(f"{self._name}() has no parameter or option {min(unknown)!r}")
        request = {key.rstrip("_"): value for key, value in options.items() if value is not None}
        for key in request.keys() & {"of", "without"}:
            request[key] = [request[key]] if isinstance(request[key], str) else list(request[key])
        for key in request.keys() & {"dice", "choices"}:
            request[key] = list(request[key])
        if command != "odds" and "dice" not in request:
            request.setdefault("seed", secrets.randbits(64))
        arguments = {
            parameter["name"]: self._argument(parameter, value)
            for parameter, value in zip(self._parameters, values, strict=True)
            if value is not DEFAULT
        }
        return request | {"command": command, "name": self._name, "arguments": arguments}

    def _argument(self, parameter: Mapping[str, Any], value: Any) -> Any:
        try:
            return self._library.converter.to_json(parameter["type"], value)
        except (TypeError, ValueError) as why:
            raise ArgumentError(f"`{parameter['name']}`: {why}", "bad_argument") from None

    def _run(self, values: Sequence[Any], options: RunOptions) -> Any:
        request = self._request("run", values, options, RunOptions)
        choose = request.pop("choose", None)
        request["ask"] = choose is not None
        # A choice is answered by playing the same dice again, with one more answer scripted.
        while question := (answer := self._library.answer(request)).get("question"):
            offered = question["options"]
            standing, by, secret = offered[question["default"]], question.get("by"), question.get("secret", False)
            chosen = choose(Question(question["prompt"], offered, standing, by, secret))
            request["choices"] = [*answer["choices"], chosen]
        seed = None if answer["seed"] is None else int(answer["seed"])
        faces = answer.get("faces", answer["dice"])
        log = Log(seed, answer["dice"], answer["choices"], answer["notes"], answer.get("explanation"), faces)
        convert, names = self._library.converter.from_json, self._outcome._names
        parts = {names[name]: convert(kind, answer["outcome"][name]) for name, kind in self._fields.items()}
        return self._outcome(log=log, **parts)

    def _spread(self, request: Mapping[str, Any]) -> tuple[dict[str, Any], list[tuple[Any, ...]]]:
        answer, converter = self._library.answer(request), self._library.converter
        kinds = [converter.part(self._fields, field) for field in answer["fields"]]
        return answer, [tuple(map(converter.from_json, kinds, outcome["values"])) for outcome in answer["outcomes"]]

    def _odds(self, values: Sequence[Any], options: OddsOptions) -> Odds:
        return Odds(*self._spread(self._request("odds", values, options, OddsOptions)))

    def _sim(self, values: Sequence[Any], options: SimOptions) -> Simulation:
        return Simulation(*self._spread(self._request("sim", values, options, SimOptions)))
