"""The values of a ruleset in Python."""

from __future__ import annotations

import dataclasses
import enum
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, TypeVar

K = TypeVar("K")
V = TypeVar("V")
R = TypeVar("R", bound="Record")


class Hex(NamedTuple):
    """Axial coordinates."""

    q: int
    r: int


def fold(label: str) -> str:
    """Labels match whatever their case, with inner spaces, hyphens and underscores alike."""
    return re.sub(r"(?<=[^\W_])[ _-]+(?=[^\W_])", "_", unicodedata.normalize("NFC", label).casefold().strip())


class Label(str, enum.Enum):
    """A value of an enum. It equals its label as written, and is ordered as declared."""

    @classmethod
    def _missing_(cls, value: object) -> Label | None:
        wanted = fold(value) if isinstance(value, str) else None
        return next((member for member in cls if fold(member.value) == wanted), None)

    def _after(self, other: str) -> int:
        members = list(type(self))
        return members.index(self) - members.index(type(self)(other))

    def __lt__(self, other: str) -> bool:
        return self._after(other) < 0

    def __le__(self, other: str) -> bool:
        return self._after(other) <= 0

    def __gt__(self, other: str) -> bool:
        return self._after(other) > 0

    def __ge__(self, other: str) -> bool:
        return self._after(other) >= 0

    def __str__(self) -> str:
        return str(self.value)


class Table(Mapping[K, V]):
    """A mapping that cannot change: a `per`, the edges of a board, or tags with their values."""

    def __init__(self, items: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        self._items = dict(items)

    def __getitem__(self, key: K) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


@dataclasses.dataclass(frozen=True)
class Record:
    """A record or unit. As in rules, calling one gives a copy with some fields changed."""

    # Gives a record, or a text of JSON, as both.
    _convert: ClassVar[Callable[[Any], tuple[Any, str]]]

    def __call__(_record: R, /, **changes: Any) -> R:  # noqa: N805 (a field may be named `self`)
        return dataclasses.replace(_record, **changes)

    def to_json(self) -> str:
        """As `run --json` prints it."""
        return type(self)._convert(self)[1]

    @classmethod
    def from_json(cls: type[R], text: str) -> R:
        """From what `run --json` prints. A field that is left out comes from the unit's row, or from its default."""
        made: R = cls._convert(text)[0]
        return made
