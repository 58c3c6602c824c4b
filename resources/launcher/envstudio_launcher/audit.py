"""Notes which files the project opens, and which variables it sets."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from . import sources

MOST_FILES = 2000


class Audit:
    def __init__(self, root: str, report_file: Callable[[str, bool], None]) -> None:
        self.variables: dict[str, str | None] = {}
        self._root = os.path.realpath(root) + os.sep
        self._report_file = report_file
        self._seen: set[tuple[str, bool]] = set()
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note_file(arguments[0], bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
        elif event == "os.rename":
            self._note_file(arguments[1], True)
        elif event in ("os.putenv", "os.unsetenv") and not _library_is_being_imported():
            self.variables[os.fsdecode(arguments[0])] = os.fsdecode(arguments[1]) if arguments[1:] else None

    def _note_file(self, name: Any, written: bool) -> None:
        if isinstance(name, int) or len(self._seen) >= MOST_FILES:
            return
        try:
            path = os.path.abspath(os.fsdecode(name))
            if (path, written) in self._seen or not sources.is_users(path):
                return
            self._seen.add((path, written))
            path = os.path.realpath(path)
        except (OSError, ValueError):
            # An error in a hook would take the place of the one that the call itself gives.
            return
        if path.startswith(self._root) or path.endswith(".py"):
            self._report_file(path, written)


def _library_is_being_imported() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    path = frame.f_code.co_filename if frame else sources.LAUNCHER
    return not sources.is_users(path) and not path.startswith(sources.LAUNCHER)
