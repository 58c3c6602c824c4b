"""Decides whether an app's sessions can be hosted, and serves the WebSockets that the host passes on."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import socket
import sys
from typing import Any

from . import link, threaded, tools
from .channel import Message
from .connection import RESTARTING, Connection, scope_of
from .gateway import App
from .link import Link
from .sessions import OPENENV, server_class

# These leave a WebSocket's messages alone.
HARMLESS_MIDDLEWARE = {
    "BaseHTTPMiddleware",
    "CORSMiddleware",
    "GZipMiddleware",
    "HTTPSRedirectMiddleware",
    "TrustedHostMiddleware",
}
SERVER_MEMBERS = ("_create_session", "_destroy_session", "_run_in_session_executor", "_session_executors")


class Hosting:
    def __init__(self, app: Any = None) -> None:
        """`app` is the project's own, with nothing of ours around it."""
        self._server = _server_behind(app, "websocket", "/ws")
        self._obstacle = _obstacle_to(app, self._server)
        self._has_mcp_socket = self.is_hosted and _server_behind(app, "websocket", "/mcp") is self._server
        self._has_mcp_route = self.is_hosted and _server_behind(app, "http", "/mcp") is self._server
        self._listeners: list[socket.socket] = []
        self._links: dict[asyncio.Task[None], Link] = {}
        self._connections: set[Connection] = set()

    @property
    def is_hosted(self) -> bool:
        return not self._obstacle

    @property
    def description(self) -> Message:
        """`obstacle` says why the app is not hosted. A hosted one has a `limit` of sessions, and `mcp`."""
        if not self.is_hosted:
            return {"obstacle": self._obstacle}
        return {"limit": self._server.max_concurrent_envs, "mcp": self._has_mcp_route}

    def start(self, app: App, listeners: list[socket.socket], shared: Message) -> None:
        """`shared` has the members that every scope gets."""
        if self.is_hosted:
            threaded.prepare(self._server)
            tools.speed_up(self._server.max_concurrent_envs)
        self._listeners = listeners
        for listener in listeners:
            listener.setblocking(False)
            asyncio.get_running_loop().add_reader(listener, self._accept, listener, app, shared)

    def stop(self) -> set[asyncio.Task[None]]:
        """Returns the tasks that have yet to close their environments."""
        for listener in self._listeners:
            asyncio.get_running_loop().remove_reader(listener)
        for connection in self._connections:
            connection.close(RESTARTING)
        for each in self._links.values():
            each.hang_up()
        return set(self._links)

    def _accept(self, listener: socket.socket, app: App, shared: Message) -> None:
        with contextlib.suppress(BlockingIOError):
            to_host = Link(listener.accept()[0])
            task = asyncio.ensure_future(self._serve(to_host, app, shared))
            self._links[task] = to_host
            task.add_done_callback(lambda _: self._links.pop(task).close())

    async def _serve(self, to_host: Link, app: App, shared: Message) -> None:
        kind, head = await to_host.next()
        if kind != link.OPEN:
            return
        scope = {**scope_of(head), **shared, "state": dict(shared["state"])}
        if self.is_hosted and scope["path"] == "/ws":
            connection: Connection = threaded.ThreadedConnection(to_host, self._server)
        else:
            connection = Connection(to_host, answers_each=self._has_mcp_socket and scope["path"] == "/mcp")
        self._connections.add(connection)
        try:
            await connection.serve(app, scope)
        finally:
            self._connections.remove(connection)


def _server_behind(app: Any, kind: str, path: str) -> Any:
    """The HTTPEnvServer whose own handler answers there, or None."""
    scope = {"type": kind, "method": "POST", "path": path, "root_path": "", "headers": []}
    for route in getattr(getattr(app, "router", None), "routes", ()):
        if route.matches(dict(scope))[0].name == "FULL":
            return _server_of(getattr(route, "endpoint", None))
    return None


def _server_of(handler: Any) -> Any:
    # By its code, since a decorator of the project's would copy the name of the module.
    module = sys.modules.get(f"{OPENENV}.http_server")
    if not module or not inspect.isfunction(handler) or handler.__code__.co_filename != module.__file__:
        return None
    names = inspect.getclosurevars(handler).nonlocals
    return names.get("self") or _server_of(names.get("mcp_handler"))


def _obstacle_to(app: Any, server: Any) -> str:
    if server is None:
        return "its /ws is not the route that OpenEnv's create_app makes"
    if type(server) is not server_class() or any(map(inspect.isroutine, _own_methods(server))):
        return "it changes OpenEnv's HTTPEnvServer"
    if not all(hasattr(server, name) for name in SERVER_MEMBERS):
        return "its release of OpenEnv is not known to the host"
    if not type(app).__call__.__module__.startswith(("fastapi.", "starlette.")):
        return f"{type(app).__name__} may change what crosses the socket"
    for middleware in app.user_middleware:
        call = middleware.cls.__call__
        is_harmless = getattr(call, "__qualname__", "").partition(".")[0] in HARMLESS_MIDDLEWARE
        if not is_harmless or not call.__module__.startswith("starlette."):
            name = getattr(middleware.cls, "__name__", "of a function")
            return f"the middleware {name} may change what crosses the socket"
    return ""


def _own_methods(server: Any) -> list[Any]:
    return [value for name, value in vars(server).items() if hasattr(type(server), name)]
