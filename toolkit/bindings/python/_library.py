"""Loads a ruleset's shared library, and exchanges words with it as runtime/rulec_exchange.h describes."""

from __future__ import annotations

import ctypes
import dataclasses
import json
import struct
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _codecs
from ._codecs import Codec
from ._values import Label, Record, Table

CALL, RUN, ODDS, SIM, RESUME, STOCK, CONVERT, DESCRIBE = range(8)

REPLY = ctypes.POINTER(ctypes.c_int32)
ASK = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, REPLY)
GOES_ON = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)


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
    """A `choose` in the rules, whose options are as `run --json` prints values; or a die, which is to show a face."""

    prompt: str
    options: Sequence[Any]
    default: Any
    by: str | None = None
    secret: bool = False
    labels: Sequence[str] = dataclasses.field(default=(), compare=False)
    """The options as a person would read them."""
    faces: range = range(0)
    """Those of a die, as numbers. A symbol die has the label of each among its options too."""


def question_of(asked: Mapping[str, Any]) -> Question:
    options, labels = asked["options"], asked["labels"]
    if "low" in asked:
        return Question(asked["prompt"], options, None, labels=labels, faces=range(asked["low"], asked["high"] + 1))
    return Question(asked["prompt"], options, options[asked["default"]], asked.get("by"), "secret" in asked, labels)


def as_json(value: Any) -> str:
    """An option, or the answer to a question."""
    return json.dumps(
        value, default=lambda other: json.loads(Record.to_json(other)) if isinstance(other, Record) else str(other)
    )


def packed(words: Sequence[int]) -> bytes:
    return struct.pack(f"{len(words)}i", *words)


def request_for(verb: int, subject: int, text: str = "", seed: int = 0) -> list[int]:
    words = [verb, subject, *_codecs.halves(seed)]
    _codecs.put_text(words, text)
    return words


def json_in(reply: Any) -> str:
    start = ctypes.addressof(reply.contents) + 4 * (3 + reply[1])
    return ctypes.string_at(start, reply[2]).decode(errors="replace")


def watch(cancel: Callable[[], object] | None, raised: list[BaseException]) -> Generator[int, None, None]:
    """Says whether to go on. Unlike a function, a generator is inside its `try` at once, so it never loses a Ctrl-C."""
    try:
        yield 1
        while cancel is None or not cancel():
            yield 1
    except GeneratorExit:
        raise
    except BaseException as error:
        raised.append(error)
    yield 0


class Library:
    """Calls share nothing and release the interpreter's lock, so threads may run them side by side."""

    def __init__(self, folder: Path, prefix: str) -> None:
        form = {"win32": "{}_native.dll", "darwin": "lib{}_native.dylib"}.get(sys.platform, "lib{}_native.so")
        library = ctypes.CDLL(str(folder.resolve() / form.format(prefix)))
        self._exchange, self._free, self._tell = (
            library[name] for name in (f"rulec_exchange_{prefix}", "rulec_reply_free", "rulec_tell")
        )
        self._exchange.restype, self._free.restype, self._tell.restype = REPLY, None, None
        self._tell.argtypes = (ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int32)

    def exchange(self, words: Sequence[int], ask: Any = None, goes_on: Any = None) -> tuple[_codecs.Words, str]:
        """The values and the JSON of the reply."""
        reply = self._exchange(packed(words), len(words), ask, goes_on, None)
        if not reply:
            raise MemoryError
        try:
            failed, count, size = reply[:3]
            values, text = iter(reply[3 : 3 + count]), json_in(reply) if size else ""
        finally:
            self._free(reply)
        if failed:
            fault = json.loads(text)
            message = "; ".join(filter(None, [fault["message"], fault.get("hint")]))
            place = {key: fault[key] for key in ("file", "line", "column") if key in fault}
            raise ERRORS.get(fault["status"], RulesError)(message, fault["status"], **place)
        return values, text

    def converse(
        self,
        words: Sequence[int],
        answer: Callable[[Question], Any] | None = None,
        cancel: Callable[[], object] | None = None,
    ) -> tuple[_codecs.Words, dict[str, Any]]:
        """With callbacks. What they raise stops the call, and is raised again when the library has returned."""
        raised: list[BaseException] = []

        def ask(_user: int, asking: int, question: Any) -> None:
            try:
                told: list[int] = []
                _codecs.put_text(told, as_json(answer and answer(question_of(json.loads(json_in(question))))))
                self._tell(asking, packed(told), len(told))
            except BaseException as error:
                raised.append(error)

        watcher = watch(cancel, raised)
        next(watcher)
        try:
            values, text = self.exchange(words, answer and ASK(ask), GOES_ON(watcher.send))
        except RulesError:
            if not raised:
                raise
        if raised:
            raise raised[0]
        return values, json.loads(text)

    def describe(self) -> dict[str, Any]:
        return self.converse(request_for(DESCRIBE, 0))[1]

    def stock(self, number: int, codec: Codec) -> Any:
        return codec.read(self.exchange(request_for(STOCK, number))[0])

    def record(self, kind: type[Record], name: str, fields: _codecs.Fields, entry: int = 0) -> Codec:
        """The codec of a record; or, with no name, of an entry's outcome."""
        codec = _codecs.record(kind, fields)

        def convert(value: Any) -> tuple[Any, str]:
            words = request_for(CONVERT, entry, name)
            write_argument(words, kind.__name__, _codecs.put_json if isinstance(value, str) else codec.write, value)
            values, text = self.exchange(words)
            return codec.read(values), text

        kind._convert = convert
        return codec

    def add_rows(self, unit: type[Record], codec: Codec, number: int, names: Sequence[str]) -> None:
        rows = self.stock(number, _codecs.list_of(codec))
        for name, value in [*zip(names, rows, strict=True), ("ROSTER", Table((row.name, row) for row in rows))]:
            setattr(unit, name, value)

    def add_attribute(self, kind: type[Label], name: str, codec: Codec, number: int) -> None:
        for label, value in zip(kind, self.stock(number, _codecs.list_of(codec)), strict=True):
            setattr(label, name, value)


def write_argument(words: list[int], name: str, write: Callable[[list[int], Any], None], value: Any) -> None:
    try:
        write(words, value)
    except (TypeError, ValueError) as why:
        raise ArgumentError(f"`{name}`: {why}", "bad_argument") from None
