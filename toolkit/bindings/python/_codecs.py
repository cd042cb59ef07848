"""Values to and from the library's words. What is not in its usual form goes as JSON, which it reads or refuses."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import json
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._values import Hex, Label, Record, Table

Words = Iterator[int]

JSON_FOLLOWS, LEFT_OUT, LARGEST = -(2**31), 1 - 2**31, 2**31 - 1

# Stands for the default that the rules give a parameter.
DEFAULT: Any = type("Default", (), {"__repr__": lambda _: "DEFAULT"})()


@dataclasses.dataclass(frozen=True, slots=True)
class Codec:
    """The passage of one type. Writing raises TypeError or ValueError for what cannot be of that type."""

    read: Callable[[Words], Any]
    write: Callable[[list[int], Any], None]
    parts: Sequence[Codec] = ()
    labels: Sequence[Label] = ()


def halves(wide: int) -> tuple[int, int]:
    """The low and high words of 64 bits."""
    return (wide + 2**31) % 2**32 - 2**31, ((wide >> 32) + 2**31) % 2**32 - 2**31


def put_text(out: list[int], text: str) -> None:
    out.append(len(text))
    out += map(ord, text)


def put_json(out: list[int], text: str) -> None:
    out.append(JSON_FOLLOWS)
    put_text(out, text)


def put_other(out: list[int], value: Any, kind: str) -> None:
    if hasattr(value, "__index__") and not isinstance(value, bool):
        value = operator.index(value)
    elif isinstance(value, (Fraction, Decimal, float)):
        value = str(Fraction(str(value)))
    elif not (value is None or isinstance(value, (str, bool))):
        raise TypeError(f"{value!r} is no {kind}")
    put_json(out, json.dumps(value))


def is_collection(value: Any) -> bool:
    return isinstance(value, (tuple, list, frozenset)) or (
        isinstance(value, Iterable) and not isinstance(value, (str, bytes, bytearray, Mapping))
    )


# ---- Single values ----


def write_bool(out: list[int], value: Any) -> None:
    if value is True or value is False:
        out.append(value)
    else:
        put_other(out, value, "bool")


def write_int(out: list[int], value: Any) -> None:
    if type(value) is int and LEFT_OUT < value <= LARGEST:
        out.append(value)
    else:
        put_other(out, value, "int")


def read_number(words: Words) -> Fraction:
    _, low, high, low_below, high_below = itertools.islice(words, 5)
    return Fraction(high << 32 | low & 0xFFFFFFFF, high_below << 32 | low_below & 0xFFFFFFFF)


def write_number(out: list[int], value: Any) -> None:
    if type(value) in (int, Fraction) and abs(value.numerator) < 2**63 and value.denominator < 2**63:
        out += (4, *halves(value.numerator), *halves(value.denominator))
    else:
        put_other(out, value, "number")


@functools.lru_cache(maxsize=256)
def text_of(codes: tuple[int, ...]) -> str:
    return "".join(map(chr, codes))


def write_text(out: list[int], value: Any) -> None:
    if isinstance(value, str):
        put_text(out, value)
    else:
        put_other(out, value, "text or dice")


def read_hex(words: Words) -> Hex:
    next(words)
    return Hex(next(words), next(words))


def write_hex(out: list[int], value: Any) -> None:
    if isinstance(value, (tuple, list)) and len(value) == 2:
        out.append(2)
        write_int(out, value[0])
        write_int(out, value[1])
    else:
        put_other(out, value, "hex")


BOOL = Codec(lambda words: next(words) != 0, write_bool)
INT = Codec(next, write_int)
NUMBER = Codec(read_number, write_number)
TEXT = Codec(lambda words: text_of(tuple(itertools.islice(words, next(words)))), write_text)
HEX = Codec(read_hex, write_hex)


def enum(kind: type[Label]) -> Codec:
    labels = tuple(kind)
    places: dict[str, int] = {label: place for place, label in enumerate(labels)}

    def write(out: list[int], value: Any) -> None:
        if isinstance(value, str) and value in places:
            out.append(places[value])
        else:
            put_other(out, value, kind.__name__)

    return Codec(lambda words: labels[next(words)], write, labels=labels)


# ---- Values with parts ----

# The name in rules, the name in Python, and the codec.
Fields = Sequence[tuple[str, str, Codec]]


def record(kind: type[Record], fields: Fields) -> Codec:
    readers = [(own, codec.read) for _, own, codec in fields]
    writers = [(own, codec.write) for _, own, codec in fields]
    count, names = len(fields), {name for name, _, _ in fields}

    # A frozen dataclass's own constructor takes several times as long.
    def read(words: Words) -> Record:
        next(words)
        made = object.__new__(kind)
        values = made.__dict__
        for own, read_field in readers:
            values[own] = read_field(words)
        return made

    def write(out: list[int], value: Any) -> None:
        if isinstance(value, kind):
            out.append(count)
            values = value.__dict__
            for own, write_field in writers:
                write_field(out, values[own])
        elif isinstance(value, Mapping):
            if unknown := value.keys() - names:
                raise ValueError(f"a `{kind.__name__}` has no field named `{unknown.pop()}`")
            out.append(count)
            for name, _, codec in fields:
                if name in value:
                    codec.write(out, value[name])
                else:
                    out.append(LEFT_OUT)
        else:
            put_other(out, value, kind.__name__)

    return Codec(read, write, [codec for _, _, codec in fields])


def optional(item: Codec) -> Codec:
    read_item, write_item = item.read, item.write

    def write(out: list[int], value: Any) -> None:
        if value is None:
            out.append(0)
        elif type(value) is str:  # It may say `nothing`.
            put_json(out, json.dumps(value))
        else:
            out.append(1)
            write_item(out, value)

    return Codec(lambda words: read_item(words) if next(words) else None, write, [item])


def list_of(item: Codec, kind: str = "list") -> Codec:
    read_item, write_item = item.read, item.write

    def write(out: list[int], value: Any) -> None:
        if not is_collection(value):
            return put_other(out, value, kind)
        items = tuple(value)
        out.append(len(items))
        for each in items:
            write_item(out, each)
        return None

    return Codec(lambda words: tuple(map(read_item, itertools.repeat(words, next(words)))), write, [item])


def set_of(key: Codec) -> Codec:
    members = list_of(key, "set")
    return Codec(lambda words: frozenset(members.read(words)), members.write)


def place_of(key: Codec, label: Any) -> int:
    """Labels match loosely."""
    return key.labels.index(type(key.labels[0])(label)) if key.labels else key.labels.index(label)


def per(key: Codec, item: Codec) -> Codec:
    items = list_of(item, "per")

    def write(out: list[int], value: Any) -> None:
        if isinstance(value, Table) and tuple(value._items) == key.labels:
            value = tuple(value._items.values())
        elif isinstance(value, Mapping):
            placed = {place_of(key, str(label)): each for label, each in value.items()}
            if not len(placed) == len(value) == len(key.labels):
                raise ValueError(f"give just one value for each of {', '.join(key.labels)}")
            value = [placed[place] for place in range(len(placed))]
        items.write(out, value)

    return Codec(lambda words: Table(zip(key.labels, items.read(words), strict=True)), write, [item])


def tags(key: Codec, valued: Mapping[int, Codec]) -> Codec:
    """A tag has None, its one int, or a tuple with a record of its values for each time that it is borne."""
    labels, none = key.labels, Table[Label, Any]()
    places: dict[str, int] = {label: place for place, label in enumerate(labels)}

    def read(words: Words) -> Table[Label, Any]:
        count = next(words)
        if not count:
            return none
        borne: dict[Label, Any] = {}
        for _ in range(count):
            tag = next(words)
            label, codec = labels[tag], valued.get(tag)
            if codec is None or codec is INT:
                borne[label] = codec and next(words)
            else:
                borne[label] = (*borne.get(label, ()), codec.read(words))
        return Table(borne)

    def write_tag(out: list[int], label: Any, values: Any) -> int:
        """Gives the number of members that it wrote."""
        is_list = isinstance(values, (list, tuple))
        tag = places.get(label) if label in places or not is_list else place_of(key, label)
        codec = None if tag is None else valued.get(tag)
        if tag is not None and codec is None and values is None:
            out.append(tag)
        elif tag is not None and codec is not None and (type(values) is int if codec is INT else is_list):
            for each in values if is_list else (values,):
                out.append(tag)
                codec.write(out, each)
            return len(values) if is_list else 1
        else:
            put_other(out, label if values is None else f"{label} {values}", "tag")
        return 1

    def write(out: list[int], value: Any) -> None:
        if isinstance(value, Table):
            pairs: Iterable[tuple[Any, Any]] = value._items.items()
        elif isinstance(value, Mapping):
            pairs = value.items()
        elif is_collection(value):
            pairs = [(label, None) for label in value]
        else:
            return put_other(out, value, "set of tags")
        start = len(out)
        out.append(0)
        for label, values in pairs:
            out[start] += write_tag(out, label, values)
        return None

    return Codec(read, write)


def board(item: Codec) -> Codec:
    def write_cell(out: list[int], value: Any) -> None:
        out.append(value is not None)
        if value is not None:
            item.write(out, value)

    return list_of(list_of(Codec(optional(item).read, write_cell), "row"), "map")


def edges(item: Codec) -> Codec:
    def read_side(words: Words) -> tuple[tuple[Hex, Hex], Any]:
        next(words)
        return (read_hex(words), read_hex(words)), item.read(words)

    def write(out: list[int], value: Any) -> None:
        if not isinstance(value, Mapping):
            return put_other(out, value, "mapping from pairs of hexes")
        out.append(len(value))
        for (a, b), each in value.items():
            out.append(3)
            write_hex(out, a)
            write_hex(out, b)
            item.write(out, each)
        return None

    return Codec(lambda words: Table(read_side(words) for _ in range(next(words))), write)
