"""Makes the clean projects, and copies of them with something changed."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from support.programs import envctl, succeeded
from support.projects import new_project, replace_in, write_files

SOURCES = Path(__file__).with_name("clean")
KINDS = ("python", "tools", "grid", "openapp", "plain")

GAME = "server/game.py"
APP = "server/app.py"
MANIFEST = "openenv.yaml"
KEPT_FILE = "tests/episodes/win.jsonl"

SEED = 7
WORD = "fjord"
MOVES = [{"kind": "dig"}, {"kind": "guess", "word": WORD}]
SOLUTIONS = {
    "python": MOVES,
    "plain": MOVES,
    "tools": [
        {"type": "call_tool", "tool_name": "dig", "arguments": {}},
        {"type": "call_tool", "tool_name": "guess", "arguments": {"word": WORD}},
    ],
}


@dataclass(frozen=True)
class Edit:
    """Without `old` it writes a whole file, and without `new` too it deletes one."""

    file: str
    old: str | None = None
    new: str | None = None

    def apply(self, project):
        if self.old is not None:
            assert (project / self.file).read_text().count(self.old) == 1, self
            replace_in(project / self.file, self.old, self.new)
        elif self.new is not None:
            write_files(project, {self.file: self.new})
        else:
            (project / self.file).unlink()


def before(file, anchor, *lines):
    """Adds lines above `anchor`, which starts a line and brings its indentation."""
    indent = anchor[: len(anchor) - len(anchor.lstrip())]
    return Edit(file, anchor, "".join(f"{indent}{line}\n" for line in lines) + anchor)


def in_game(*lines):
    """Adds to the top level of the game's module."""
    return before(GAME, "GUESSES = 4", *lines)


def in_step(*lines):
    return before(GAME, "        return self._observe(self._reward_for(action))", *lines)


def declaring_tools(names):
    return before(MANIFEST, "    verifier:", f"declared_tools: [{names}]")


def make_clean(kind, parent):
    if kind in ("grid", "openapp"):
        return new_project(parent, kind, name="vault")
    project = parent / "vault"
    for layer in ("shared", kind):
        shutil.copytree(SOURCES / layer, project, dirs_exist_ok=True)
    if kind == "tools":
        declaring_tools("dig, guess").apply(project)
    if kind == "plain":
        replace_in(project / "pyproject.toml", '"openenv>=0.10.0"', '"fastapi", "uvicorn"')
        replace_in(project / "uv.lock", '"openenv"', '"fastapi"\n\n[[package]]\nname = "uvicorn"')
    actions = [word for action in SOLUTIONS[kind] for word in ("--action", json.dumps(action))]
    succeeded(envctl("play", project, "--seed", SEED, *actions, "--keep", "win"))
    return project


def make_twin(clean, edits, parent):
    project = shutil.copytree(clean, parent / clean.name)
    for edit in edits:
        edit.apply(project)
    return project
