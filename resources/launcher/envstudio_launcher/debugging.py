"""debugpy in a worker, and what breakpoint() does without it.

debugpy has a Python environment of its own, and nothing else of that becomes importable. The studio pins its
version, which is why this file may rely on the methods of pydevd's PyDB.
"""

from __future__ import annotations

import glob
import importlib.util
import json
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.machinery import PathFinder
from typing import Any

from . import sources
from .channel import Message
from .gateway import App, Send

ROUTE = "/envstudio/debugger"
SECONDS_BETWEEN_REPORTS = 0.1


def refuse_breakpoints() -> None:
    """pdb has no terminal here, and under uvicorn it would end the step too."""

    def refuse(*_arguments: Any, **_keywords: Any) -> None:
        raise RuntimeError(
            "breakpoint() was called, and no debugger is attached. Remove it, or debug the step in EnvStudio."
        )

    sys.breakpointhook = refuse


def report_breakpoints(report: Callable[[], None]) -> None:
    """The step goes on, and the studio plays it again under its debugger."""
    last = 0.0

    def note(*_arguments: Any, **_keywords: Any) -> None:
        nonlocal last
        if time.monotonic() - last > SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            report()

    sys.breakpointhook = note


class Debugger:
    def __init__(self, settings: Message) -> None:
        """Call it before the project is imported. Nothing is traced until a client attaches."""
        self._address = ("127.0.0.1", settings["port"])
        self.waits_for_studio = not settings["listens"]
        self._debugpy = _import_debugpy(settings["environment"])
        self._debugpy.configure(subProcess=False)
        pydb = sys.modules["pydevd"].PyDB
        _stop_clock_while_paused(pydb)
        if self.waits_for_studio:
            _adapt_to_studio(pydb)
        else:
            self._debugpy.listen(self._address)

    def attach(self) -> None:
        """Returns once the studio has configured the debugger, and every thread is traced."""
        self._debugpy.connect(self._address)


@dataclass
class WithDebugger:
    """Attaches when the studio asks, so that the steps before the chosen one run at full speed."""

    app: App
    debugger: Debugger
    routes: list[Any]

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != ROUTE:
            return await self.app(scope, receive, send)
        self.debugger.attach()
        await send({"type": "http.response.start", "status": 200, "headers": []})
        await send({"type": "http.response.body", "body": json.dumps(self._handlers()).encode()})

    def _handlers(self) -> dict[str, str]:
        """The name of the function behind each route, by the last word of its path."""
        return {
            route.path.rstrip("/").rpartition("/")[2]: getattr(route.endpoint, "__name__", "")
            for route in self.routes
            if hasattr(route, "endpoint")
        }


def _import_debugpy(environment: str) -> Any:
    folders = glob.glob(os.path.join(glob.escape(environment), "lib", "python*", "site-packages"))
    spec = PathFinder.find_spec("debugpy", folders)
    if not spec or not spec.loader or not spec.origin:
        raise ImportError(f"{environment} has no debugpy.")
    sources.add_library_folder(os.path.dirname(spec.origin))
    # pydevd never stops in these, and would otherwise take the launcher for the user's code.
    os.environ["LIBRARY_ROOTS"] = os.pathsep.join(sources.library_folders())
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
    module = sys.modules["debugpy"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    importlib.import_module("debugpy.server")
    return module


def _adapt_to_studio(pydb: Any) -> None:
    initialize_network = pydb.initialize_network

    # pydevd sends a message in two pieces, and Nagle's algorithm would hold the second back for 40 ms.
    def without_delay(self: Any, connection: socket.socket, *arguments: Any, **keywords: Any) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        initialize_network(self, connection, *arguments, **keywords)

    pydb.initialize_network = without_delay
    # When the studio hangs up, the rest of a paused step must not run.
    pydb.dispose_and_kill_all_pydevd_threads = lambda *_, **__: os._exit(0)


def _stop_clock_while_paused(pydb: Any) -> None:
    """asyncio's timeouts, such as OpenEnv's 30 s for a tool, follow time.monotonic()."""
    monotonic, wait = time.monotonic, pydb.do_wait_suspend
    lock = threading.Lock()
    paused_threads = 0
    # The reading at which the clock stands still, if it does, and how far it is behind.
    state: tuple[float | None, float] = (None, 0.0)

    def now() -> float:
        stopped_at, behind = state
        return monotonic() - behind if stopped_at is None else stopped_at

    def waiting(*arguments: Any, **keywords: Any) -> Any:
        nonlocal paused_threads, state
        with lock:
            paused_threads += 1
            state = (now(), 0.0)
        try:
            return wait(*arguments, **keywords)
        finally:
            with lock:
                paused_threads -= 1
                if not paused_threads:
                    state = (None, monotonic() - now())

    time.monotonic = now
    pydb.do_wait_suspend = waiting
