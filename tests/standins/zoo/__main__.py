"""Serves every test environment under /NAME, prints the port, and ends when stdin closes.

Usage: python -m standins.zoo [CERTIFICATE KEY]
"""

import logging
import os
import socket
import sys
import threading

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

# No app here serves OpenEnv's web page, and importing Gradio for it would be most of the start.
sys.modules["gradio"] = None

from standins.zoo import actions, games, heavy, plain, troubles, views, worlds  # noqa: E402, F401 (adds to views.APPS)


def end_with_stdin():
    sys.stdin.read()
    os._exit(0)


logging.disable()
apps = {**actions.APPS, **views.APPS, **plain.APPS, **troubles.APPS, **heavy.APPS, **games.APPS}
certificate, key = sys.argv[1:] or (None, None)
config = uvicorn.Config(
    Starlette(routes=[Mount(f"/{name}", app) for name, app in apps.items()]),
    ws="websockets-sansio",
    log_level="critical",
    ssl_certfile=certificate,
    ssl_keyfile=key,
)
listener = socket.create_server(("127.0.0.1", 0))
threading.Thread(target=end_with_stdin, daemon=True).start()
print(listener.getsockname()[1], flush=True)
uvicorn.Server(config).run([listener])
