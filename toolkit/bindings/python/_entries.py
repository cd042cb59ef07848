"""Runs, pauses, solves and simulates the entry points of a ruleset."""

from __future__ import annotations

import dataclasses
import os
import struct
import types
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypedDict, TypeVar

from . import _codecs, _library
from ._codecs import DEFAULT, Codec, Words
from ._library import Library, Question, write_argument
from ._values import Record, Table

O = TypeVar("O", bound="Outcome")  # noqa: E741


class Options(TypedDict, total=False):
    """Where a parameter has the name of one of these, or of `roll`, `events` or `ask_dice`, add `_` to the option's."""

    state: str | Mapping[str, Any]
    cancel: Callable[[], object] | None
    best: str
    as_: str
    against: str
    without: str | Sequence[str]
    playouts: int


class PlayOptions(Options, total=False):
    seed: int | None
    dice: Sequence[int | str] | None
    choices: Sequence[Any]
    explain: bool
    events: bool
    depth: int
    step_limit: int


class RunOptions(PlayOptions, total=False):
    choose: Callable[[Question], Any] | None
    roll: Callable[[Question], int | str] | None


class StartOptions(PlayOptions, total=False):
    ask_dice: bool


class OddsOptions(Options, total=False):
    of: str | Sequence[str]
    given: str
    memory_limit: int


class SimOptions(OddsOptions, total=False):
    trials: int
    seed: int | None
    threads: int
    plain: bool
    step_limit: int


class TraceEvent(types.SimpleNamespace):
    """A step of a call, whose attributes are the keys that `run --explain --json` gives it."""

    kind: str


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
    events: Sequence[TraceEvent] = ()


def log_of(answer: Mapping[str, Any]) -> Log:
    seed, dice = None if answer["seed"] is None else int(answer["seed"]), answer["dice"]
    events = [TraceEvent(**event) for event in answer.get("events", ())]
    faces = answer.get("faces", dice)
    return Log(seed, dice, answer["choices"], answer["notes"], answer.get("explanation"), faces, events)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Outcome(Record):
    """The `result` of a call, and each `var` parameter as it stands afterwards."""

    log: Log = dataclasses.field(repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """A plain call keeps no log, and is played again when that is first wanted."""
            if name != "log":
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            library, words = self.__dict__.get("_call", (None, None))
            log = log_of(library.converse([_library.RUN, *words[1:]])[1]) if library else Log(None, [], [], [], None)
            return self.__dict__.setdefault("log", log)


class Odds(Table[Any, float]):
    """The probability of each outcome that can happen. With several `fields`, a key is a tuple of their values."""

    def __init__(self, answer: Mapping[str, Any], rows: Sequence[tuple[Any, ...]]) -> None:
        self.fields: tuple[str, ...] = tuple(answer["fields"])
        self.left_out: float = answer.get("left_out", 0.0)
        self.best: Mapping[str, Any] | None = answer.get("best")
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


class Playthrough(Generic[O]):
    """A call that waits at each `question` for an `answer`. When there is no more to ask, it has an `outcome`."""

    question: Question | None
    outcome: O | None
    log: Log
    """All that has happened so far."""

    def __init__(self, entry: Entry[O], words: Sequence[int], cancel: Callable[[], object] | None) -> None:
        self._entry, self._cancel = entry, cancel
        self._play(words)

    def _play(self, words: Sequence[int]) -> None:
        values, answer = self._entry._library.converse(words, cancel=self._cancel)
        self.question = _library.question_of(answer["question"]) if "question" in answer else None
        self.outcome = None if self.question else self._entry._outcome_of(values, answer)
        self.log = log_of(answer)
        self._saved: str = answer["saved"]

    def answer(self, answer: Any) -> None:
        """Plays on with one of the options, or a face. After an error it is as it was."""
        if self.question is None:
            raise _library.ArgumentError("the call has ended, and asks nothing", "bad_request")
        self._play(self._entry._resumption(self._saved, _library.as_json(answer)))

    def save(self) -> str:
        """Text for `resume`, in any language's package of these rules. It holds the seed and any secret choices."""
        return self._saved


def drawn_seed() -> int:
    return int.from_bytes(os.urandom(8), "little")


SEED, HALVES = struct.Struct("<Q"), struct.Struct("<ii")


class Entry(Generic[O]):
    """A resolver, formula, modifier or table."""

    def __init__(
        self,
        library: Library,
        number: int,
        name: str,
        parameters: Sequence[tuple[str, Codec]],
        outcome: type[O],
        fields: _codecs.Fields,
    ) -> None:
        self._library, self._number, self._name = library, number, name
        self._writers = [(name, codec.write) for name, codec in parameters]
        self._codec = library.record(outcome, "", fields, number)

    def resume(self, saved: str, *, cancel: Callable[[], object] | None = None) -> Playthrough[O]:
        """Goes on from what `Playthrough.save` gave."""
        return Playthrough(self, self._resumption(saved, ""), cancel)

    def _resumption(self, saved: str, answer: str) -> list[int]:
        words = _library.request_for(_library.RESUME, self._number, saved)
        _codecs.put_text(words, answer)
        return words

    def _with_arguments(self, words: list[int], values: Sequence[Any]) -> list[int]:
        for (name, write), value in zip(self._writers, values):  # noqa: B905 (`strict` is slow)
            if value is DEFAULT:
                words.append(_codecs.LEFT_OUT)
            else:
                write_argument(words, name, write, value)
        return words

    def _options(self, options: Mapping[str, Any], known: type) -> dict[str, Any]:
        if unknown := {key for key in options if not {key, key.removesuffix("_")} & known.__annotations__.keys()}:
            raise TypeError(f"{self._name}() has no parameter or option {min(unknown)!r}")
        given = {key.rstrip("_"): value for key, value in options.items() if value is not None}
        for key in given.keys() & {"of", "without"}:
            given[key] = [given[key]] if isinstance(given[key], str) else list(given[key])
        for key in given.keys() & {"dice", "choices"}:
            given[key] = list(given[key])
        return given

    def _request(self, verb: int, values: Sequence[Any], given: Mapping[str, Any]) -> list[int]:
        text = _library.as_json({key: value for key, value in given.items() if key not in ("choose", "roll", "cancel")})
        return self._with_arguments(_library.request_for(verb, self._number, text, drawn_seed()), values)

    def _outcome_of(self, values: Words, answer: Mapping[str, Any]) -> O:
        outcome: O = self._codec.read(values)
        outcome.__dict__["log"] = log_of(answer)
        return outcome

    def _run(self, values: Sequence[Any], options: RunOptions) -> O:
        seed = options.get("seed") if options else drawn_seed()
        if len(options) <= 1 and type(seed) is int and 0 <= seed < 2**64:
            words = self._with_arguments([_library.CALL, self._number, *HALVES.unpack(SEED.pack(seed)), 0], values)
            outcome: O = self._codec.read(self._library.exchange(words)[0])
            outcome.__dict__["_call"] = self._library, words
            return outcome
        given = self._options(options, RunOptions)
        given |= {"ask": "choose" in given, "ask_dice": "roll" in given}

        def answer(question: Question) -> Any:
            return given["roll" if question.faces else "choose"](question)

        request = self._request(_library.RUN, values, given)
        return self._outcome_of(*self._library.converse(request, answer, given.get("cancel")))

    def _start(self, values: Sequence[Any], options: StartOptions) -> Playthrough[O]:
        given = self._options(options, StartOptions) | {"ask": True}
        return Playthrough(self, self._request(_library.RUN, values, given), given.get("cancel"))

    def _column(self, words: Words, answer: Mapping[str, Any], column: int) -> Sequence[Any]:
        codec, steps = self._codec, _codecs.list_of(_codecs.INT).read(words)
        if not steps:
            return [outcome["values"][column] for outcome in answer["outcomes"]]
        for step in steps:
            codec = codec.parts[step]
        levels = _codecs.list_of(_codecs.optional(codec)).read(words)
        return [levels[place] for place in _codecs.list_of(_codecs.INT).read(words)]

    def _spread(self, verb: int, values: Sequence[Any], given: Mapping[str, Any]) -> tuple[Any, list[Any]]:
        words, answer = self._library.converse(self._request(verb, values, given), cancel=given.get("cancel"))
        columns = [self._column(words, answer, column) for column in range(len(answer["fields"]))]
        return answer, list(zip(*columns, strict=True)) if columns else [() for _ in answer["outcomes"]]

    def _odds(self, values: Sequence[Any], options: OddsOptions) -> Odds:
        return Odds(*self._spread(_library.ODDS, values, self._options(options, OddsOptions)))

    def _sim(self, values: Sequence[Any], options: SimOptions) -> Simulation:
        return Simulation(*self._spread(_library.SIM, values, self._options(options, SimOptions)))
