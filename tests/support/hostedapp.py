"""A project for the host's tests. The variable KIND chooses its environment and how its app is made."""

import asyncio
import contextlib
import os
import sqlite3
import threading
import time
from pathlib import Path

from fastapi import Request, Response, WebSocket
from fastapi.responses import StreamingResponse
from openenv.core.env_server import Action, Environment, Observation, State, create_app
from openenv.core.env_server.types import ConcurrencyConfig
from openenv.core.rubrics import Rubric

KIND = os.environ.get("KIND", "sync")
SHARED = {"events": []}


class Act(Action):
    run: str = "None"


class Seen(Observation):
    value: object = None


class Length(Rubric):
    def forward(self, action, observation):
        return len(action.run) / 100


def shout(observation):
    observation.metadata["transformed"] = True
    return observation


def wait_for(path):
    Path(path + ".waiting").touch()
    while not os.path.exists(path):
        time.sleep(0.01)


class Calculator(Environment):
    """A step evaluates its `run`."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    REQUIRES_SINGLE_THREAD_EXECUTOR = KIND == "one_thread"

    def __init__(self):
        super().__init__(transform=shout, rubric=Length())
        if SHARED.pop("break_factory", False):
            raise OSError("no licence")
        # SQLite refuses any thread but the one that has connected.
        self.database = sqlite3.connect(":memory:")
        self.threads = {threading.get_ident()}
        self.steps = 0

    def reset(self, seed=None, episode_id=None, refuse=False):
        if refuse:
            raise ValueError("not today")
        self.steps = 0
        self.threads.add(threading.get_ident())
        return Seen(value=seed)

    def step(self, action, timeout_s=None):
        self.steps += 1
        self.threads.add(threading.get_ident())
        seen = Seen(value=eval(action.run), done=self.steps == 5)
        seen.reward = self._apply_rubric(action, seen)
        return self._apply_transform(seen)

    @property
    def state(self):
        return State(step_count=self.steps)

    def close(self):
        SHARED["events"].append(("closed", self.steps, threading.get_ident() in self.threads))


class AsyncCalculator(Calculator):
    async def step_async(self, action, timeout_s=None):
        assert asyncio.get_running_loop() is SHARED["loop"]
        await asyncio.sleep(0)
        return self.step(action)


class Rewriting:
    def __init__(self, app):
        self.app = app

    async def __call__(self, scope, receive, send):
        async def sending(event):
            asyncio.get_running_loop()
            await send(
                {**event, "text": event["text"].replace("true", "false")} if event.get("text") else event
            )

        await self.app(scope, receive, sending)


limits = ConcurrencyConfig(max_concurrent_envs=int(os.environ.get("LIMIT", "64")), session_timeout=None)
made = AsyncCalculator if KIND == "async" else Calculator
app = create_app((lambda: made()) if KIND == "factory" else made, Act, Seen, concurrency_config=limits)
if KIND == "middleware":
    app.add_middleware(Rewriting)


@contextlib.asynccontextmanager
async def lifespan(_):
    SHARED["loop"] = asyncio.get_running_loop()
    yield {"greeting": "hello"}


app.router.lifespan_context = lifespan


@app.middleware("http")
async def stamp(request, call_next):
    response = await call_next(request)
    response.headers["x-stamp"] = "seen"
    return response


@app.api_route("/mirror/{rest:path}", methods=["GET", "HEAD", "POST", "PUT"], include_in_schema=False)
async def mirror(request: Request, response: Response, rest: str):
    response.set_cookie("a", "1")
    response.set_cookie("b", "2")
    return {
        "target": [request.method, rest, request.url.query],
        "body": (await request.body()).decode(),
        "twice": request.headers.getlist("x-twice"),
        "hidden": request.headers.get("x-envstudio-host"),
        "client": request.client.host,
    }


@app.get("/stream")
def stream(gate: str = "", megabytes: int = 0):
    def pieces():
        yield b"first\n"
        if gate:
            wait_for(gate)
        yield from [b"x" * 2**20] * megabytes

    return StreamingResponse(pieces())


@app.get("/nothing", status_code=204)
def nothing():
    return None


@app.websocket("/talk")
async def talk(socket: WebSocket, deny: bool = False):
    if deny:
        return await socket.send_denial_response(Response("go away", 418))
    await socket.accept(subprotocol="chat", headers=[(b"x-room", b"7")])
    await socket.send_text(socket.state.greeting)
    await socket.send_bytes((await socket.receive_bytes())[::-1])
    await socket.close(4001, "enough")
