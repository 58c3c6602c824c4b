"""uvicorn, started and stopped without the tenths of a second that it sleeps for each."""

from __future__ import annotations

import asyncio
import os
import signal
import socket
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from .gateway import App
from .hosting import Hosting

CLOSING_SECONDS = 1.0
# The host decides when a client has been idle for too long.
KEEP_ALIVE_SECONDS = 30 * 24 * 3600


@dataclass
class Listeners:
    """The supervisor holds them, so that clients wait for a worker that is still starting."""

    http: socket.socket | None
    links: list[socket.socket]


def new_event_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


def behind_proxies(app: App) -> App:
    """What uvicorn does with X-Forwarded-For. It belongs inside the Gateway, which knows the real client."""
    from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

    middleware: Any = ProxyHeadersMiddleware
    return cast(App, middleware(app, os.environ.get("FORWARDED_ALLOW_IPS", "127.0.0.1")))


async def serve(app: App, hosting: Hosting, listeners: Listeners, started: Callable[[], None]) -> bool:
    """Until SIGTERM. False if the app's own start-up fails."""
    import uvicorn

    config = uvicorn.Config(
        app,
        interface="asgi3",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
    )
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = config.lifespan_class(config)
    try:
        await server.startup(sockets=[listeners.http] if listeners.http else [])
    except SystemExit:
        return False
    if not server.started:
        return False
    address = listeners.http.getsockname() if listeners.http else None
    hosting.start(app, listeners.links, {"server": address, "state": getattr(server.lifespan, "state", {})})
    ticking = asyncio.ensure_future(server.main_loop())
    stopping = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    started()
    await stopping.wait()

    # Ending each session lets the framework call the environment's close().
    ticking.cancel()
    for each in server.servers:
        each.close()
    for connection in list(server.server_state.connections):
        connection.shutdown()
    if unfinished := server.server_state.tasks | hosting.stop():
        await asyncio.wait(unfinished, timeout=CLOSING_SECONDS)
    await server.lifespan.shutdown()
    return True
