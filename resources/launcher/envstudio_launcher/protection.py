"""Keeps code that runs on a private copy from changing the originals by a path that leads to them."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Sequence
from typing import Any

# By audit event: the positions of the arguments whose entry in a folder is changed.
ENTRY_CHANGES = {
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "shutil.rmtree": (0,),
}
# These follow a link.
CONTENT_CHANGES = ("os.chmod", "os.truncate")
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def protect(project: str, outside: list[str], exceptions: list[str]) -> None:
    """Until the process ends. Programs that it starts are out of reach."""
    advice = "This run plays on a private copy. Use a path relative to __file__, or --in-place, to change"

    def refuse(path: str, protected: Sequence[str] = (project, *outside)) -> None:
        if _is_in(path, protected) and not _is_in(path, exceptions):
            raise PermissionError(errno.EACCES, advice, path)

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ENTRY_CHANGES:
            for name in filter(None, (_path_in(arguments[index]) for index in ENTRY_CHANGES[event])):
                parent, entry = os.path.split(os.path.abspath(name))
                refuse(os.path.join(os.path.realpath(parent), entry))
        elif _changes_content(event, arguments) and (name := _path_in(arguments[0])):
            refuse(os.path.realpath(name))
        elif event == "sqlite3.connect" and (name := _path_in(arguments[0])):
            # A database outside the project must stay readable, and this event does not tell reading apart.
            refuse(os.path.realpath(name), (project,))

    sys.addaudithook(hear)


def _changes_content(event: str, arguments: tuple[Any, ...]) -> bool:
    if event == "open":
        return bool(arguments[2] & WRITING)
    return event in CONTENT_CHANGES


def _is_in(path: str, folders: Sequence[str]) -> bool:
    return any((path + os.sep).startswith(folder + os.sep) for folder in folders)


def _path_in(argument: Any) -> str:
    """Empty for a descriptor, and for a name that the call itself will reject."""
    name = os.fsdecode(argument) if isinstance(argument, (str, bytes, os.PathLike)) else ""
    return "" if "\0" in name else name
