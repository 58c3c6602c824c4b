"""Servers that are private, full, slow, or not what they seem."""

import time
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import HTMLResponse, JSONResponse
from openenv.core.env_server.types import Action
from starlette.responses import RedirectResponse

from standins.zoo import plain
from standins.zoo.actions import Received, tell
from standins.zoo.framework import serve

PAGE = "<!doctype html><title>Space is sleeping</title><script>alert(1)</script>"


def guarded(app):
    async def check(scope, receive, send):
        headers = dict(scope["headers"])
        if (headers.get(b"authorization"), headers.get(b"x-team")) == (b"Bearer open-sesame", b"blue"):
            await app(scope, receive, send)
        else:
            await JSONResponse({"detail": "Who are you?"}, 401)(scope, receive, send)

    return check


def without_socket(app):
    async def check(scope, receive, send):
        await (
            send({"type": "websocket.close"}) if scope["type"] == "websocket" else app(scope, receive, send)
        )

    return check


class Wait(Action):
    gate: str = ""


def wait_for(gate):
    while gate and not Path(gate).exists() and Path(gate).parent.exists():
        time.sleep(0.01)


def slow(actions, arguments):
    wait_for(actions[-1].gate if actions else "")
    return tell(actions, arguments)


def moody():
    app = FastAPI()
    app.post("/reset")(lambda: {})

    @app.post("/step")
    def step(action: dict):
        wait_for(action.get("gate"))
        replies = {"page": HTMLResponse(PAGE, 502), "busy": JSONResponse({"detail": "No free slot"}, 429)}
        return replies.get(action.get("mood"), {"observation": action, "reward": 0, "done": False})

    return app


async def elsewhere(scope, receive, send):
    """The same server under another origin."""
    await RedirectResponse(f"http://localhost:{scope['server'][1]}/private_plain/openapi.json")(
        scope, receive, send
    )


APPS = {
    "private": guarded(serve(Received, tell)),
    "private_plain": guarded(plain.shaped(plain.bare, plain.usual)),
    "single": serve(Received, tell, sessions=1),
    "no_socket": without_socket(serve(Received, tell)),
    "slow": serve(Received, slow, Wait),
    "moody": moody(),
    "page": HTMLResponse(PAGE, 503),
    "elsewhere": elsewhere,
}
