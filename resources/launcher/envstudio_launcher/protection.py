"""Keeps code that runs on a private copy from changing the user's own folder through an absolute path."""

from __future__ import annotations

import errno
import os
import sys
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


def protect(folder: str, exceptions: list[str]) -> None:
    """Until the process ends. Programs that it starts are out of reach."""
    allowed = tuple(each + os.sep for each in exceptions)

    def refuse(path: str) -> None:
        if (path + os.sep).startswith(folder + os.sep) and not (path + os.sep).startswith(allowed):
            advice = "This run plays on a private copy. Use a path relative to __file__ instead of"
            raise PermissionError(errno.EACCES, advice, path)

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ENTRY_CHANGES:
            for name in filter(None, (_path_in(arguments[index]) for index in ENTRY_CHANGES[event])):
                parent, entry = os.path.split(os.path.abspath(name))
                refuse(os.path.join(os.path.realpath(parent), entry))
        elif _changes_content(event, arguments) and (name := _path_in(arguments[0])):
            refuse(os.path.realpath(name))

    sys.addaudithook(hear)


def _changes_content(event: str, arguments: tuple[Any, ...]) -> bool:
    if event == "open":
        return bool(arguments[2] & WRITING)
    return event in CONTENT_CHANGES or event == "sqlite3.connect"


def _path_in(argument: Any) -> str:
    """Empty for a descriptor, and for a name that the call itself will reject."""
    name = os.fsdecode(argument) if isinstance(argument, (str, bytes, os.PathLike)) else ""
    return "" if "\0" in name else name
