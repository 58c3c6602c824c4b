"""Fails when two files define a class of one full name: the linker would mix their functions in silence."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Relies on clang-format, which starts each of these at the margin.
SCOPE_OR_TYPE = re.compile(
    r"^(?:namespace (?P<opens>[\w:]*) ?\{$|(?P<closes>\} // namespace)"
    r"|(?:class|struct) (?P<type>[\w:]+)(?: final)?(?: : .*)?$)",
    re.MULTILINE,
)


def linked_types(source: str) -> Iterator[str]:
    scopes: list[str] = []
    for match in SCOPE_OR_TYPE.finditer(source):
        if match["opens"] is not None:
            scopes.append(match["opens"])
        elif match["closes"]:
            scopes.pop()
        elif all(scopes):
            yield "::".join([*scopes, match["type"]])


def problems(root: Path) -> Iterator[str]:
    homes: dict[str, str] = {}
    for top in ("envs", "core", "widgets", "app"):
        for source in sorted([*(root / top).rglob("*.h"), *(root / top).rglob("*.cpp")]):
            file = source.relative_to(root).as_posix()
            for name in linked_types(source.read_text(encoding="utf-8")):
                if homes.setdefault(name, file) != file:
                    yield f"{file}: {name} is also defined in {homes[name]}"


if __name__ == "__main__":
    found = list(problems(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]))
    sys.exit("\n".join(found) or 0)
