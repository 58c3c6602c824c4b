"""Fails on an #include that goes against the layers of docs/architecture.md."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each layer stands on directly. It may also use whatever those stand on.
STANDS_ON: dict[str, set[str]] = {
    "envs/sdk": set(),
    "envs/echo": {"envs/sdk"},
    "envs/grid": {"envs/sdk"},
    "envs/number_guessing": {"envs/sdk"},
    "core/base": set(),
    "envs/openapp": {"core/base", "envs/sdk"},
    "core/schema": {"core/base", "envs/sdk"},
    "core/server": {"core/schema"},
    "core/apphost": {"core/server"},
    "core/client": {"core/server"},
    "core/project": {"core/server", "envs/grid", "envs/openapp"},
    "core/episode": {"core/client"},
    "core/shapes": {"core/episode", "envs/grid"},
    "core/tasks": {"core/episode", "core/project"},
    "core/hub": {"core/client", "core/project"},
    "core/runner": {"core/episode", "core/apphost", "core/hub"},
    "core/devtools": {"core/runner"},
    "core/scaffold": {"core/runner"},
    "core/edit": {"core/project"},
    "core/contents": {"core/edit", "core/runner"},
    "core/grid": {"core/project"},
    "core/policy": {"core/grid", "core/shapes"},
    "core/eval": {"core/contents", "core/policy", "core/tasks"},
    "core/check": {"core/eval"},
    "core/inspect": {"core/eval"},
    "core/trainer": {"core/eval"},
    "core/ship": {"core/check"},
    "core/deploy": {"core/ship"},
    "core/doctor": {"core/runner"},
    "core/operations": {"core/deploy", "core/inspect", "core/scaffold", "core/trainer"},
    "core/agent": {"core/operations"},
    "core/studio": {"core/devtools", "core/doctor", "core/operations"},
    "widgets": {"core/studio"},
    "app/host": {"core/apphost", "core/project", "envs/echo", "envs/number_guessing"},
    "app/ctl": {"app/host", "core/agent", "core/devtools", "core/doctor"},
    "app/desktop": {"app/host", "widgets"},
}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
NOT_FOR_ENVIRONMENTS = re.compile(r"Q|nlohmann/|yaml-cpp/|tl/")


def layer_of(path: str) -> str | None:
    return next((layer for layer in STANDS_ON if path.startswith(layer + "/")), None)


def usable_from(layer: str) -> set[str]:
    return {layer}.union(*(usable_from(below) for below in STANDS_ON[layer]))


def is_allowed(root: Path, source: Path, layer: str, bracket: str, header: str) -> bool:
    if header.startswith("envstudio/"):
        return "envs/sdk" in usable_from(layer)
    if bracket == "<" and not (root / header).exists():
        return "core/base" in usable_from(layer) or not NOT_FOR_ENVIRONMENTS.match(header)
    beside = source.parent / header
    return layer_of(os.path.relpath(beside if beside.exists() else root / header, root)) in usable_from(layer)


def problems(root: Path) -> Iterator[str]:
    for top in ("envs", "core", "widgets", "app"):
        for source in sorted([*(root / top).rglob("*.h"), *(root / top).rglob("*.cpp")]):
            name = source.relative_to(root).as_posix()
            layer = layer_of(name)
            if layer is None:
                yield f"{name}: is in no layer; add its folder to {Path(__file__).name}"
                continue
            for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
                match = INCLUDE.match(line)
                if match and not is_allowed(root, source, layer, match[1], match[2]):
                    yield f"{name}:{number}: {layer} may not include {match[2]}"


if __name__ == "__main__":
    found = list(problems(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]))
    sys.exit("\n".join(found) or 0)
