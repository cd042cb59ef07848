"""Checks that each folder of the product includes only itself and those that come before it."""

import re
import sys
from pathlib import Path

LAYERS = [
    "runtime",
    *(f"toolkit/{name}" for name in ["support", "text", "sheet", "solver", "sim", "service"]),
    *(f"toolkit/{name}" for name in ["exchange", "plot", "cli"]),
    *(f"compiler/{name}" for name in ["base", "syntax", "ir", "data", "eval", "names", "check", "optimise", "odds"]),
    *(f"compiler/{name}" for name in ["host", "emit_c", "emit_csv", "emit_doc", "dump", "ship", "format", "lsp"]),
    "compiler/tune",
    "compiler/compiler.c",
    "compiler/commands",
]

# Public headers lie at the top of the toolkit and the compiler, and only declare.
PUBLIC = re.compile(r"toolkit/rulec_\w+\.h")


def layer_of(path: str) -> int:
    if PUBLIC.fullmatch(path):
        return LAYERS.index("toolkit/support")
    if path == "compiler/compiler.h":
        return LAYERS.index("compiler/base")
    if path.startswith("grammar/"):
        return LAYERS.index("compiler/syntax")
    for place, layer in enumerate(LAYERS):
        if path == layer or path.startswith(f"{layer}/"):
            return place
    sys.exit(f"{path} is in no layer: add its folder to {__file__}")


def main() -> None:
    files = [path for top in ["runtime", "toolkit", "compiler", "grammar"] for path in Path(top).rglob("*.[chly]")]
    files = [path for path in files if "node_modules" not in path.parts]
    failed = 0
    for path in files:
        includes = re.findall(r'^#include "(.*)"', path.read_text(encoding="utf-8"), re.MULTILINE)
        wrong = [name for name in includes if layer_of(name) > layer_of(path.as_posix())]
        if wrong:
            print(f"FAIL {path} includes {', '.join(wrong)}, against the order of the layers")
            failed += 1
    print(f"layers: {len(files) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
