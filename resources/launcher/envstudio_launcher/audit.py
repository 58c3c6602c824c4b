"""Notes which files the project opens, which folders it lists, and which variables it sets."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any
from urllib.parse import unquote, urlsplit

from . import sources

MOST_FILES = 2000
# Outside the project these are the machine's, and a hidden folder holds a cache or a tool's settings.
NOT_DATA = re.compile(r"^/(dev|etc|proc|run|sys|usr)/|/\.[^/]+/")
# A table that is made only if it is missing, or only for the connection, leaves the file as it was.
WRITING_SQL = re.compile(
    r"(?is)\s*(with\b.*\)\s*)?(insert|update|delete|replace|drop|alter|vacuum"
    r"|create(?!\s+temp|.{0,20}if\s+not\s+exists))\b"
)


class Audit:
    def __init__(self, root: str, report_file: Callable[[str, bool], None]) -> None:
        self.variables: dict[str, str | None] = {}
        self._root = os.path.realpath(root) + os.sep
        self._report_file = report_file
        self._seen: set[tuple[str, bool]] = set()
        sys.addaudithook(self._hear)
        with contextlib.suppress(ImportError):
            self._follow_sqlite()

    def _follow_sqlite(self) -> None:
        """SQLite opens its files itself, and for writing even if it only reads."""
        import sqlite3

        connect = sqlite3.connect

        @functools.wraps(connect)
        def connecting(database: Any, *arguments: Any, **options: Any) -> Any:
            connection = connect(database, *arguments, **options)
            name = os.fsdecode(database)
            address = urlsplit(name if name.startswith("file:") else "")
            path = os.path.abspath(unquote(address.path) or name)
            if os.path.isfile(path):
                self._note_file(path, False)
                if "mode=ro" not in address.query:
                    connection.set_trace_callback(
                        lambda statement: (
                            self._note_file(path, True) if WRITING_SQL.match(statement) else None
                        )
                    )
            return connection

        for module in (sqlite3, sqlite3.dbapi2):
            setattr(module, "connect", connecting)  # noqa: B010

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note_file(arguments[0], bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
        elif event == "os.rename":
            self._note_file(arguments[1], True)
        elif event in ("os.listdir", "os.scandir") and not _is_importing():
            self._note_file(arguments[0] or ".", False)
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
        if path.startswith(self._root) or path.endswith(".py") or not NOT_DATA.search(path):
            self._report_file(path, written)


def _is_importing() -> bool:
    """The import system lists every folder on its path, and so does the launcher."""
    caller = sys._getframe(1).f_back
    path = caller.f_code.co_filename if caller else sources.LAUNCHER
    return "importlib" in path or path.startswith(sources.LAUNCHER) or _library_is_being_imported()


def _library_is_being_imported() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    path = frame.f_code.co_filename if frame else sources.LAUNCHER
    return not sources.is_users(path) and not path.startswith(sources.LAUNCHER)
