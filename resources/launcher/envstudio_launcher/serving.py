"""uvicorn, started and stopped without the tenths of a second that it sleeps for each."""

from __future__ import annotations

import asyncio
import signal
import socket
from collections.abc import Callable

from .gateway import App

CLOSING_SECONDS = 1.0


def new_event_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


async def serve(app: App, listener: socket.socket, started: Callable[[], None]) -> bool:
    """Until SIGTERM. False if the app's own start-up fails."""
    import uvicorn

    config = uvicorn.Config(app, interface="asgi3", log_level="warning", access_log=False)
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = config.lifespan_class(config)
    try:
        await server.startup(sockets=[listener])
    except SystemExit:
        return False
    if not server.started:
        return False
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
    if server.server_state.tasks:
        await asyncio.wait(server.server_state.tasks, timeout=CLOSING_SECONDS)
    await server.lifespan.shutdown()
    return True
