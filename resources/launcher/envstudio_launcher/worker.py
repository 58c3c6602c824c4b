"""The process that imports the project and serves it."""

from __future__ import annotations

import asyncio
import atexit
import faulthandler
import functools
import importlib
import inspect
import os
import socket
import sys
import threading
from dataclasses import dataclass
from typing import Any

from . import debugging, gateway, problems, processes, serving, sources
from .audit import Audit
from .channel import Channel, Message
from .drawings import WithDrawings
from .hosting import Hosting
from .libraries import Libraries, library_files
from .protection import protect
from .resets import WithResetSchema
from .rubrics import WithRubricScores
from .serving import Listeners
from .shortcuts import quick_imports
from .taskfields import ROUTE_VARIABLE, WithTaskFields
from .tracebacks import Tracebacks

NAMES_IN_A_REPORT = 1000


@dataclass
class WorkerLinks:
    listeners: Listeners
    events: Channel
    # To the warm process, if that is to import what the project does.
    imports: Channel | None
    crash_log: int
    settings: Message


class Worker:
    def __init__(self, order: Message, links: WorkerLinks, libraries: Libraries) -> None:
        self._order = order
        self._links = links
        self._libraries = libraries
        self._reported_imports = set(sys.modules)
        self._module_count = 0
        if order["worker"] or "reason" in order:
            links.imports = None
        self._last_problem = problems.problem("The app's start-up failed.")
        self._tracebacks = Tracebacks(self._report_problem)

    def run(self) -> None:
        self._send("born", pid=os.getpid())
        if self._libraries.are_outdated():
            return self._send("stale")
        self._become_a_new_python()
        self._debugger = self._prepare_debugging()
        if protection := self._order.get("protection"):
            protect(**protection)
        self._audit = Audit(
            self._order["root"], lambda path, written: self._send("file", path=path, written=written)
        )
        self._tracebacks.follow_logging()
        # uvicorn imports an app inside the running loop, and some apps count on that.
        # uvloop has a clock of its own, which would run on while the debugger is paused.
        loop = asyncio.new_event_loop() if self._debugger else serving.new_event_loop()
        asyncio.set_event_loop(loop)
        loop.run_until_complete(self._explain() if "reason" in self._order else self._start())
        atexit._run_exitfuncs()

    def _become_a_new_python(self) -> None:
        paths = self._order["paths"]
        sys.path[:0] = paths
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*paths, os.environ.get("PYTHONPATH")]))
        sys.argv = ["uvicorn"]
        importlib.invalidate_caches()
        sources.compile_users_files_afresh()
        faulthandler.enable(self._links.crash_log)
        faulthandler.register(processes.LOCATE_SIGNAL, self._links.crash_log)
        # Or code that forgets its seed would look repeatable.
        for name in ("numpy.random", "torch.random"):
            if name in sys.modules:
                sys.modules[name].seed()
        if self._order.get("spare"):
            self._links.listeners = Listeners(socket.create_server(("127.0.0.1", 0)), [])
            with open(os.devnull, "wb") as nowhere:
                for stream in (1, 2):
                    os.dup2(nowhere.fileno(), stream)

    def _prepare_debugging(self) -> debugging.Debugger | None:
        settings = None if "reason" in self._order else self._order.get("debugger")
        if settings:
            try:
                return debugging.Debugger(settings)
            except (ImportError, RuntimeError) as error:
                self._send("failed", problem=problems.problem(f"The debugger cannot start. {error}"))
                os._exit(1)
        if self._order.get("reports_breakpoints"):
            debugging.report_breakpoints(functools.partial(self._send, "breakpoint"))
        else:
            debugging.refuse_breakpoints()
        return None

    async def _explain(self) -> None:
        app = self._guarded(gateway.unavailable(self._order["reason"]))
        await serving.serve(app, Hosting(), self._links.listeners, lambda: None)

    async def _start(self) -> None:
        app: Any = None
        try:
            with quick_imports():
                __import__("uvicorn")
                app, failure = self._import_app()
        except (Exception, SystemExit) as error:
            failure = problems.describe_failed_import(error, self._order["root"])
        self._variables = dict(self._audit.variables)
        if not self._libraries.suit(self._variables, is_whole=failure is None):
            return self._send("stale")
        if failure:
            self._send("failed", problem=failure)
            return self._report_imports()

        self._tracebacks.follow_openenv_tools()
        hosting, listeners, number = Hosting(app), self._links.listeners, self._order["worker"]
        assert listeners.http
        port = listeners.http.getsockname()[1]
        if hosting.is_hosted:
            listeners = Listeners(None if number else listeners.http, listeners.links[number : number + 1])
        elif number:
            return self._send("unneeded")
        if self._debugger and self._debugger.waits_for_studio:
            app = debugging.WithDebugger(app, self._debugger, getattr(app, "routes", []))
        if route := os.environ.get(ROUTE_VARIABLE):
            app = WithTaskFields(app, route)
        app = self._guarded(serving.behind_proxies(WithResetSchema(WithRubricScores(WithDrawings(app)))))
        started = functools.partial(self._send, "ready", port=port, app=hosting.description)
        if not await serving.serve(app, hosting, listeners, started):
            self._send("failed", problem=self._last_problem)

    def _guarded(self, app: gateway.App) -> gateway.App:
        settings = self._links.settings
        return gateway.Gateway(
            app, self._tracebacks, settings["key"], settings["admits_others"], self._follow_imports
        )

    def _import_app(self) -> tuple[Any, Message | None]:
        module, _, attribute = self._order["target"].partition(":")
        __import__(module)
        app: Any = sys.modules[module]
        for name in attribute.split("."):
            app = getattr(app, name, None)
        if inspect.isfunction(app) and not inspect.iscoroutinefunction(app):
            app = app()
        if not callable(app):
            file = os.path.realpath(sys.modules[module].__file__ or "")
            return None, {
                **problems.problem(f"{module} has no ASGI app named {attribute}.", file, 1),
                "wrong_guess": True,
            }
        # Flask and its kind.
        if hasattr(app, "wsgi_app"):
            app = importlib.import_module("uvicorn.middleware.wsgi").WSGIMiddleware(app)
        if not self._order.get("any_app") and not _has_reset_and_step(app):
            return None, {**problems.problem("The app has no /reset and /step."), "other_app": True}
        return app, None

    def _follow_imports(self) -> None:
        """Libraries are also imported late, by the first request or the first reset."""
        if self._links.imports and len(sys.modules) != self._module_count:
            self._module_count = len(sys.modules)
            threading.Thread(target=self._report_imports, daemon=True).start()

    def _report_imports(self) -> None:
        if not self._links.imports or self._audit.variables != self._variables:
            return
        names = [name for name in library_files() if name not in self._reported_imports]
        self._reported_imports.update(names)
        for first in range(0, len(names), NAMES_IN_A_REPORT):
            self._links.imports.send(
                {"names": names[first : first + NAMES_IN_A_REPORT], "variables": self._variables}
            )

    def _report_problem(self, problem: Message) -> None:
        self._last_problem = problem
        self._send("problem", problem=problem)

    def _send(self, event: str, **fields: Any) -> None:
        self._links.events.send({"event": event, "attempt": self._order["attempt"], **fields})


def _has_reset_and_step(app: Any) -> bool:
    def has_both(paths: Any) -> bool:
        return {"reset", "step"} <= {str(path).rstrip("/").rpartition("/")[2] for path in paths}

    # The routes are asked first, because making the OpenAPI document takes longer than the rest of a start.
    if has_both(getattr(route, "path", "") for route in getattr(app, "routes", ())):
        return True
    return hasattr(app, "openapi") and has_both(app.openapi().get("paths", ()))
