"""Writes the typed face of a ruleset's Python package, from the description that its library gives."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._library import BestOptions, RunOptions, SimOptions
from ._values import Label, Type, is_tags

PUBLIC = ["ArgumentError", "Hex", "Log", "Odds", "Question", "RefusedError", "RulesError", "Simulation", "Table"]
# A parameter is renamed if an option has its name, except that those of best play give way to it.
OPTIONS = {*RunOptions.__annotations__, *SimOptions.__annotations__} - {*BestOptions.__annotations__}
# Names that the module uses, which the rules' own must not hide.
RESERVED = {*PUBLIC, "DEFAULT", "DESCRIPTION", "HASH", "Fraction", "annotations", "bool", "int", "str"}

SIGNS = str.maketrans({"+": " plus ", "*": " star ", "%": " percent ", "<": " below ", ">": " above "})

HEADING = """
from __future__ import annotations

import collections.abc as _abc
import dataclasses as _dataclasses
import pathlib as _pathlib
import typing as _typing
from fractions import Fraction

from . import _library, _values
from ._library import DEFAULT, ArgumentError, Log, Odds, Question, RefusedError, RulesError, Simulation
from ._values import Hex, Table

if _typing.TYPE_CHECKING:
    from typing_extensions import Unpack as _Unpack

_rules = _library.Library(_pathlib.Path(__file__).with_name({library!r}), {prefix!r})

# Changes whenever the rules or their data do.
HASH: str = _rules.description["hash"]
# The types and entry points, as `describe --json` prints them.
DESCRIPTION: _abc.Mapping[str, _typing.Any] = _rules.description
"""


class Scope:
    """Hands out names that Python allows, each once. One that is taken, or a keyword, gains an underscore."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(taken)

    def claim(self, wanted: str, lead: str = "x") -> str:
        name = "".join(c if f"x{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", wanted))
        if not name.isidentifier() or name.startswith("_"):
            name = lead + name
        while name in self.taken or keyword.iskeyword(name):
            name += "_"
        self.taken.add(name)
        return name

    def constant(self, label: str) -> str:
        """Signs are spelt out as in the C header, since they tell labels apart: `+1` and `-1`, `A` and `A*`."""
        spelt = re.sub(r"^\W*?-", " minus ", label.translate(SIGNS))
        return self.claim(re.sub(r"[\W_]+", "_", spelt).strip("_").upper() or "VALUE", lead="VALUE_")


def docstring(text: str | None, indent: str = "    ") -> list[str]:
    if not text:
        return []
    safe = "".join(c if (c.isprintable() or c == "\n") and c not in '\\"' else ascii(c + "'")[1:-2] for c in text)
    return [indent + '"""' + safe.replace('"', '\\"').replace("\n", "\n" + indent) + '"""']


class ModuleWriter:
    def __init__(self, description: Mapping[str, Any]) -> None:
        self.description = description
        self.scope = Scope(RESERVED)
        self.entry_names = {entry["name"]: self.scope.claim(entry["name"]) for entry in description["entries"]}
        self.types = sorted(description["types"], key=lambda declared: declared["kind"] != "enum")
        self.classes = {
            declared["name"]: self.scope.claim(declared["name"].replace(".name", "Name"))
            for declared in self.types
            if declared["kind"] != "int"
        }
        self.public = [*self.classes.values(), *self.entry_names.values()]
        self.rosters: dict[str, list[str]] = {}
        self.attributes: dict[str, dict[str, str]] = {}

    def spell(self, kind: Type, loose: bool = False) -> str:
        """An annotation. An argument is `loose`: it may also be text, as on the command line."""
        text = " | str" if loose else ""
        item = self.spell(kind["item"], loose) if "item" in kind else ""
        match kind["kind"]:
            case "bool" | "int":
                return str(kind["kind"])
            case "number":
                return "Fraction | int | str" if loose else "Fraction"
            case "dice":
                return "str | int" if loose else "str"
            case "text":
                return "str"
            case "hex":
                return f"Hex{text}"
            case "optional":
                return f"{item} | None"
            case "set" if loose:
                return f"_abc.Iterable[{self.spell(kind['key'], loose)}]"
            case "set":
                key = self.spell(kind["key"])
                instances = "".join(f"{self.spell(field['type'])} | " for field in kind.get("fields", ()))
                return f"Table[{key}, {instances}int | None]" if is_tags(kind) else f"_abc.Set[{key}]"
            case "list":
                return f"_abc.Sequence[{item}]{text}"
            case "per":
                return f"_abc.Mapping[{self.spell(kind['key'])}, {item}]" + (
                    f" | _abc.Sequence[{item}]" if loose else ""
                )
            case "map":
                return f"_abc.Sequence[_abc.Sequence[{item} | None]]"
            case "edges":
                return f"_abc.Mapping[_typing.Tuple[Hex, Hex], {item}]"
        return self.classes[kind["name"]] + text

    def enum(self, declared: Type) -> Iterator[str]:
        yield f"\n\nclass {self.classes[declared['name']]}(_values.Label):"
        yield from docstring(declared.get("doc"))
        scope = Scope(())
        yield from [f"    {scope.constant(label)} = {label!r}" for label in declared["labels"]] or ["    pass"]
        scope = self.inner_scope(*scope.taken, *dir(str), *dir(Label), "name", "value")
        for field in declared.get("attributes", ()):
            own = self.attributes.setdefault(declared["name"], {})[field["name"]] = scope.claim(field["name"])
            yield f"    {own}: {self.spell(field['type'])}"
            yield from docstring(field.get("doc"))

    def dataclass(self, name: str, base: str, declared: Type, scope: Scope) -> Iterator[str]:
        names = {field["name"]: scope.claim(field["name"]) for field in declared["fields"]}
        yield f"\n\n@_dataclasses.dataclass(frozen=True, kw_only=True)\nclass {name}({base}):"
        yield from docstring(declared.get("doc"))
        yield f"    _names = {names!r}\n"
        for field in declared["fields"]:
            default = f" = _rules.default({declared['name']!r}, {field['name']!r})" if "default" in field else ""
            yield f"    {names[field['name']]}: {self.spell(field['type'])}{default}"
            yield from docstring(field.get("doc"))

    def inner_scope(self, *taken: str) -> Scope:
        """A name in a class would hide a type from the annotations that follow it."""
        return Scope([*RESERVED, *self.classes.values(), *taken])

    def record(self, declared: Type) -> Iterator[str]:
        name, scope = self.classes[declared["name"]], self.inner_scope("ROSTER")
        yield from self.dataclass(name, "_values.Record", declared, scope)
        if declared["kind"] == "unit":
            rows = self.rosters[declared["name"]] = [scope.constant(label) for label in declared["labels"]]
            yield f"\n    ROSTER: _typing.ClassVar[Table[{self.spell(declared['fields'][0]['type'])}, {name}]]"
            yield from (f"    {row}: _typing.ClassVar[{name}]" for row in rows)

    def parameters(self, entry: Mapping[str, Any], names: list[str]) -> Iterator[str]:
        has_default = by_keyword = False
        for name, parameter in zip(names, entry["parameters"], strict=True):
            if has_default and not by_keyword and "default" not in parameter:
                by_keyword = True
                yield "*"
            default = ""
            if "default" in parameter:
                has_default = True
                is_plain = parameter["type"]["kind"] in ("bool", "int") or parameter["default"] is None
                default = f" = {parameter['default']!r}" if is_plain else " = DEFAULT"
            yield f"{name}: {self.spell(parameter['type'], loose=True)}{default}"

    def entry(self, entry: Mapping[str, Any]) -> Iterator[str]:
        name = self.entry_names[entry["name"]]
        outcome = self.scope.claim(name.title().replace("_", "") + "Outcome")
        self.public.append(outcome)
        fields = [{"name": "result", "type": entry["result"]}] if entry["result"] else []
        fields += [{"name": p["name"], "type": p["type"]} for p in entry["parameters"] if p["var"]]
        yield from self.dataclass(outcome, "_library.Outcome", {"fields": fields}, self.inner_scope("log"))

        scope = Scope([*OPTIONS, "DEFAULT"])
        names = [scope.claim(parameter["name"]) for parameter in entry["parameters"]]
        notes = [f"{n}: {p['doc']}" for n, p in zip(names, entry["parameters"], strict=True) if p.get("doc")]
        doc = "\n\n".join(filter(None, [entry.get("doc"), "\n".join(notes)]))
        yield f"\n\nclass _{outcome}Entry(_library.Entry):"
        yield from docstring(doc)
        yield f"    _name = {entry['name']!r}\n    _outcome = {outcome}"
        for method, command, result in (
            ("__call__", "run", outcome),
            ("odds", "odds", "Odds"),
            ("sim", "sim", "Simulation"),
        ):
            yield f"\n    def {method}(\n        _self,\n        /,"
            yield from (f"        {parameter}," for parameter in self.parameters(entry, names))
            yield f"        **_options: _Unpack[_library.{command.title()}Options],\n    ) -> {result}:"
            yield from docstring(doc, indent=" " * 8)
            call = f"_self._{command}([{', '.join(names)}], _options)"
            yield f"        return _typing.cast({outcome!r}, {call})" if command == "run" else f"        return {call}"
        yield f"\n\n{name} = _{outcome}Entry(_rules)"

    def lines(self, library: str, prefix: str) -> Iterator[str]:
        yield "# Written by rulec. Change the rules, not this file."
        yield from docstring(self.description.get("doc") or f"The rules of {self.description['name']}.", indent="")
        yield HEADING.format(library=library, prefix=prefix).rstrip()
        for declared in self.types:
            if declared["kind"] != "int":
                yield from self.enum(declared) if declared["kind"] == "enum" else self.record(declared)
        classes = ", ".join(f"{name!r}: {own}" for name, own in self.classes.items())
        yield f"\n\n_rules.bind({{{classes}}}, {self.rosters!r})"
        yield from (f"_rules.bind_attributes({name!r}, {names!r})" for name, names in self.attributes.items())
        for entry in self.description["entries"]:
            yield from self.entry(entry)
        yield f"\n__all__ = {sorted([*PUBLIC, 'DESCRIPTION', 'HASH', *self.public])!r}\n"


def write_module(description: Mapping[str, Any], library: str, prefix: str) -> str:
    return "\n".join(ModuleWriter(description).lines(library, prefix))
