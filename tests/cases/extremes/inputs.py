"""Write an input that is at a limit, past one, or absurd.

usage: python3 inputs.py NAME FOLDER [SIZE]
"""

import os
import struct
import sys
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

Files = dict[str, str | bytes]


def lines(rows: Iterable[object]) -> str:
    return "".join(f"{row}\n" for row in rows)


def rules(*parts: str) -> Files:
    return {"big.rules": lines(["ruleset big", *parts])}


def units(count: int) -> Files:
    rows = lines(f"Regiment {n},{n % 7},{n}" for n in range(1, count + 1))
    return {"troops.csv": "name,shock,cost\n" + rows} | rules(
        'unit Troop {\n  shock: int\n  cost: int\n  from "troops.csv"\n}',
        "formula answer() = sum(troop.shock for troop in Troop)",
    )


def table(count: int) -> Files:
    rows = lines(f"{n // 100},{n % 100 + 1},{n % 997}" for n in range(count))
    return {"loot.csv": "level,roll,gold\n" + rows} | rules(
        f'table loot(level: 0..{(count - 1) // 100}, roll: 1..100) -> int {{ from "loot.csv" }}',
        "formula answer() = loot(9, 100)",
    )


def nested_rows(count: int) -> Files:
    """Each row holds all those before it, so that every row is live at the top."""
    rows = lines(f">={count - n},*,{n}" for n in range(count))
    return {"loot.csv": "level,roll,gold\n" + rows} | rules(
        'table loot(level: int, roll: 1..6) -> int? first { from "loot.csv" }',
        "formula answer() = loot(1, 1)",
    )


def sideways(count: int) -> Files:
    row = ",".join(map(str, range(count)))
    return {"loot.csv": f"level,{row}\ngold,{row}\n"} | rules(
        'table loot(level: int) -> int? { from "loot.csv" }', "formula answer() = loot(77)"
    )


def label_ranges(count: int) -> Files:
    """Most hyphens here are not where a range divides."""
    names = lines(f"fort-{n}" for n in range(count))
    rows = lines(f"fort-{n}-fort-{n + 1},{n}" for n in range(0, count, 2))
    return {"forts.csv": "name\n" + names, "loot.csv": "fort,gold\n" + rows} | rules(
        'enum Fort { from "forts.csv" }',
        'table loot(fort: Fort) -> int { from "loot.csv" }',
        "formula answer() = loot(fort_77)",
    )


def columns(count: int) -> Files:
    header = ",".join(f"f{n}" for n in range(count))
    fields = lines(f"  f{n}: int = 0" for n in range(count))
    return {"troops.csv": f"name,{header},notes\nLevy{',1' * count},\n"} | rules(
        f'unit Troop {{\n{fields}  from "troops.csv"\n}}', "formula answer() = levy.f77"
    )


def heavy_rows(count: int) -> Files:
    return {"troops.csv": "name\n" + lines(f"r{n}" for n in range(count))} | rules(
        'unit Troop {\n  men: list(int, 65535) = []\n  from "troops.csv"\n}'
    )


def board(side: int) -> Files:
    return {"board.csv": lines(",".join(["plain"] * side) for _ in range(side))} | rules(
        "enum Terrain { plain }",
        'const field: map(Terrain) from "board.csv"',
        "formula answer() = count(true for h in field)",
    )


def tags(count: int) -> Files:
    return rules(
        "unit Hero {\n| name | tags |\n| One | t1 |\n}",
        "modifier attack(self: Hero) { }",
        lines(f"tag t{n} {{ attack + {n} }}" for n in range(1, count + 1)),
        "formula answer() = attack(one)",
    )


def flat_sum(count: int) -> Files:
    return rules("formula total(x: int) = " + " + ".join(["x"] * count), "formula answer() = total(1)")


def calls(count: int) -> Files:
    chain = lines(f"formula f{n}(x: int) = f{n + 1}(x) + 1" for n in range(count))
    return rules(chain, f"formula f{count}(x: int) = x", "formula answer() = f0(0)")


def brackets(depth: int) -> Files:
    return rules("formula answer() = " + "(" * depth + "1" + ")" * depth)


def slow_chart(count: int) -> Files:
    return rules(f"formula slow(x: 1..10000) = count(n mod x == 0 for n in 1..{count})")


def large_file(size: int) -> Files:
    """Most of it is a hole, which takes no room on the disk."""
    with Path("troops.csv").open("wb") as file:
        file.truncate(size)
    return rules('enum Troop { from "troops.csv" }')


def zip_bomb(size: int, admits_its_size: bool = True) -> Files:
    with zipfile.ZipFile("book.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("_rels/.rels", b"<a>" + b" " * size)
    packed = Path("book.xlsx").read_bytes()
    if not admits_its_size:
        packed = packed.replace(struct.pack("<I", size + 3), struct.pack("<I", 1000))
    return {"book.xlsx": packed} | rules('enum Troop { from "book.xlsx" }')


MAKERS: dict[str, Callable[[int], Files]] = {
    **{
        maker.__name__: maker
        for maker in (units, table, nested_rows, sideways, columns, heavy_rows, board, tags, flat_sum, calls, brackets)
    },
    "label_ranges": label_ranges,
    "slow_chart": slow_chart,
    "large_file": large_file,
    "zip_bomb": zip_bomb,
    "lying_zip": lambda size: zip_bomb(size, admits_its_size=False),
    "nul_bytes": lambda count: {"big.rules": b"ruleset big\n# " + b"\0" * count},
    "broken_utf8": lambda count: {"big.rules": b"ruleset big\nconst a" + b"\xc3\xff" * count},
    "folder": lambda _: rules('enum Troop { from "." }'),
    "long_list": lambda count: rules(f"record Army {{ men: list(int, {count}) }}", "formula answer() = 1"),
    "large_value": lambda count: rules(f"record Army {{ ranks: list(list(int, 65535), {count}) }}"),
}


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    for name, content in MAKERS[sys.argv[1]](int(sys.argv[3]) if len(sys.argv) > 3 else 0).items():
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
